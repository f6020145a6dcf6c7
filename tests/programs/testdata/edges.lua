-- luacheck: read globals bit
-- Gives the libraries the numbers that processors convert to integers in different ways, and keeps
-- the results, with any NaN, for a save.
local bt = require "bt"
local EDGES = { 0 / 0, 1 / 0, -1 / 0, 1e300, 2 ^ 63, -2 ^ 63, 2 ^ 53, 2 ^ 32 + 1, 2 ^ 31, -2 ^ 31 - 1, -1, 2.5, 5e-324 }

local USES = {
  function(x) return x - x, -(x - x), x % 3, 3 % x, x ^ 0.5, (-2) ^ x, bt.vec(x, 1) / x, bt.vec(x):normalized() end,
  function(x) return ("abc"):sub(x), ("abc"):sub(1, x), ("abc"):byte(x), ("abc"):find("b", x) end,
  function(x) return ("%d %x %5.1f %g %s"):format(x, x, x, x - x, x) end,
  function(x) return ("%c"):format(x), string.char(x) end,
  function(x) return #(""):rep(x), (("aa"):gsub("a", "b", x)), #("a"):rep(math.min(x, 3)) end,
  function(x) return select(x, 1, 2) end,
  function(x) return unpack({ 1, 2 }, x, x) end,
  function(x) return table.concat({ 1, 2 }, "", x, 2) end,
  function(x) return table.remove({ 1, 2 }, x) end,
  function(x) return tonumber("11", x) end,
  function(x) return math.random(x), math.random(x, x) end,
  function(x) return math.ldexp(1, x), math.fmod(x, 3), math.min(x, 1), math.max(1, x), math.modf(x) end,
  function(x) return math.floor(x), math.ceil(x), math.sqrt(x), math.abs(x), math.frexp(x) end,
  function(x) return bit.tobit(x), bit.lshift(1, x), bit.bxor(x, 5), bit.tohex(1, x) end,
  function(x) return ({ 1, 2 })[x], { 1, [x] = 2 } end,
  function(x) error("raised", x) end,
  function(x)
    local t = { 1, 2 }
    table.insert(t, math.max(x, 3), true)
    return #t, table.maxn(t), t
  end,
}

return function(bb)
  bb.results = {}
  for _, use in ipairs(USES) do
    for _, x in ipairs(EDGES) do
      local results = { pcall(use, x) }
      bb.results[#bb.results + 1] = results
      print(x, unpack(results, 1, 9))
    end
  end
end
