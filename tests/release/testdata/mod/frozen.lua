-- References to frozen tables, by each kind of path that a save names them with.
local bt = require "bt"
local game = require "game"
local steer = require "bt.steer"
local weapons = require "lib.weapons"

-- luacheck: globals GLOBAL
GLOBAL = { inner = { "inner" } }
local LOCAL = { "local" }
local KINDS = { bow = { "field" }, { "item" }, [2.5] = { "fraction" }, [true] = { "boolean" }, ["a b.c"] = { "odd" } }
local KEYED = { [{ "key" }] = 1 }
local OBJECT = setmetatable({}, { __index = { "behind a metatable" } })
local DEEP = { a = { b = { c = { d = { e = { f = { g = { h = { i = { j = { "deep" } } } } } } } } } } }
local hidden
do
  local CAPTURED = { "captured" }
  function hidden() return CAPTURED end
end

local function references(c)
  return {
    GLOBAL, GLOBAL.inner, LOCAL, KINDS.bow, KINDS[1], KINDS[2.5], KINDS[true], KINDS["a b.c"], (next(KEYED)),
    getmetatable(OBJECT), getmetatable(OBJECT).__index, DEEP.a.b.c.d.e.f.g.h.i.j, hidden(),
    weapons, weapons.list[2], weapons.secret(), c.args, c.args.nested, _G, math, string, bt, steer, game,
  }
end

return bt.action { args = { nested = { "argument" } }, function(bb, c)
  bb.held = bb.held or references(c)
  bb.as_key = bb.as_key or { [LOCAL] = "found" }
  local lost = {}
  for i, t in ipairs(references(c)) do
    if not rawequal(bb.held[i], t) then lost[#lost + 1] = i end
  end
  print("lost:", table.concat(lost, " "), bb.as_key[LOCAL])
  return bt.RUNNING
end }
