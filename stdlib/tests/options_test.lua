---@diagnostic disable: missing-fields, param-type-mismatch, assign-type-mismatch
local board = require "bt.board"
local bt = require "bt"
local look = require "bt.look"
local move = require "bt.move"
local t = require "bt.test"

local function refused(constructor, given, text)
  t.raises(function() constructor(given) end, text)
end

t.case("an unknown option gets a hint", function()
  refused(move.to, { "a", sped = 1 }, 'there is no option "sped"; did you mean "speed"?')
  refused(move.wander, { raduis = 1 }, 'did you mean "radius"?')
  refused(move.to, { "a", Name = "b" }, 'did you mean "name"?')
  refused(move.to, { "a", colour = 1 }, "its options are speed, within, name")
  refused(move.to, { target = "a" }, "give the target without a name")
  refused(move.to, { "a", 4 }, "it takes no item 2; its target is one item")
end)

t.case("so does an unknown function", function()
  t.raises(function() return move["folow"] end, 'did you mean "follow"?')
end)

t.case("a missing or wrong value is refused", function()
  refused(move.to, "a", "it takes one table")
  refused(move.to, {}, "its target is missing or nil")
  refused(move.to, { bt.idle {} }, "its target must be a bt.vec")
  refused(move.to, { "a", speed = 0 / 0 }, "its speed must be a number above 0")
  refused(move.to, { "a", speed = false }, "but is false")
  refused(move.near, { "a" }, "its within is missing")
  refused(move.patrol, { {} }, "its route must be a list")
  refused(move.patrol, { { bt.vec(1), "b" } }, "its route must be a list")
  refused(look.around, { glances = 1.5 }, "a whole number")
  refused(board.add, { "a", min = 2, max = 1 }, "swap them")
end)

t.case("the error names the modder's line, also after return", function()
  refused(look.search, {}, "options_test.lua:9: look.search:")
  t.raises(function()
    return look.search {}
  end, "options_test.lua:41: look.search:")
end)
