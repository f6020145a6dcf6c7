-- What the leaves of the differential tests can use. Each test appends its own tree.
-- luacheck: ignore 211
local bt = require "bt"
local world = require "world"
local floor = math.floor
local NAN, ZERO = 0 / 0, 0
local CONFIG = { speed = 2.5, name = "orc", home = bt.vec(1, 2, 3), key = "n", limits = { low = -1, high = 4 }, [2.5] = 1, [true] = 2 }
local LIST = { 3, 1, 4, 1, 5 }
local KEYS = { "n", "m", "out" }
local HOLES = { 1, 2, nil, 4, x = 5, [1000000] = 6 }
local ROUTE, LONG = {}, {}
for i = 1, 20 do ROUTE[i], LONG["k" .. i] = { at = bt.vec(i, -i, 0), pause = i % 3 }, i end

local function noisy(name, result)
  return function(...) print(name, select("#", ...)) return result end
end
local Magic = {
  __add = noisy("add", 1), __sub = noisy("sub", 2), __mul = noisy("mul", 3), __div = noisy("div", 4),
  __mod = noisy("mod", 5), __pow = noisy("pow", 6), __unm = noisy("unm", 7), __concat = noisy("concat", "c"),
  __eq = noisy("eq", true), __lt = noisy("lt", true), __le = noisy("le", false), __len = noisy("len", 8),
  __index = noisy("index", 9), __newindex = noisy("newindex"), __call = noisy("call", 10),
}
local MAGIC, OTHER = setmetatable({}, Magic), setmetatable({}, Magic)

local Weapon = { range = 3 }
Weapon.__index = Weapon
function Weapon:reaches(d) return d <= self.range end
function Weapon:hit(bb) bb.m = bb.m - self.damage end
local SWORD = setmetatable({ damage = 2 }, Weapon)

local function none() end
local function same(...) return ... end
local function two(a, b) return b, a end
local function clamp(x, low, high)
  if x < low then return low elseif x > high then return high end
  return x
end
local function some(n)
  if n == 0 then return elseif n == 1 then return 1 end
  return 1, 2, 3
end
local function bump(t, key)
  t[key] = (t[key] or 0) + 1
  return t[key]
end
local function find(list, wanted)
  for i, item in ipairs(list) do
    if item == wanted then return i, item end
  end
end
local function adder(n) return function(x) return x + n end end
local function blame(message) error(message, 2) end
local function factorial(n) return n <= 1 and 1 or n * factorial(n - 1) end

local STATES = {
  idle = function(bb) bb.s = "hunt" end,
  hunt = function(bb, c) bb.s = "lost" return bump(c.mem, "hunts"), 2 end,
}
