-- The start of every random program. Its functions and tables are frozen, as a mod's are.
-- luacheck: ignore 211 212 111 131
local floor = math.floor
local LIST = { 3, 1, 4, 1, 5 }
local CONFIG = { speed = 2.5, name = "orc", key = "n", limits = { low = -1, high = 4 }, [2.5] = 1, [1000000] = 2 }
local ROUTE = { { 1, 2 }, { 3, 4, 5 } }
RANGE = 7

local function id(...) return ... end
local function none() end
local function swap(a, b) return b, a end
local function blame(message) error(message, 2) end
local function adder(n) return function(x) return x + n end end
local function sum_to(n) if n <= 0 then return 0 end return n + sum_to(n - 1) end
local function count_down(n, ...) if n <= 0 then return ... end return count_down(n - 1, n, ...) end
function clamp(x, low, high) if x < low then return low elseif x > high then return high end return x end

local function poke(t, key, v) t[key] = v; return v end
local function whole(n) return n > -1e9 and n < 1e9 and floor(n) or 0 end
local function step_of(args) return args.step end
local function args_of(c) return c.args end
local function memory_of(c) return c.mem end
local function fold(list, sum, f) for i = 1, #list do sum = f(sum, list[i]) end return sum end

local odd
local function even(n) if n >= 1 then return odd(n - 1) end return true end
function odd(n) if n >= 1 then return even(n - 1) end return false end

local STATES = {
  idle = function(bb, _, n) return bb.n + n end,
  busy = function(_, c, n) return c.mem.n - n end,
}

local function bump(t, key)
  t[key] = (t[key] or 0) + 1
  return t[key]
end

local function find(list, wanted)
  for i, item in ipairs(list) do
    if item == wanted then return i, item end
  end
end

local function range(last)
  local i = 0
  return function() i = i + 1; if i <= last then return i, i * i end end
end

local function pause(c, ...) c:yield(); return ... end

local function descend(c, depth)
  if depth <= 0 then c:wait(1); return 0 end
  return depth + descend(c, depth - 1)
end

local function show(...)
  local parts = {}
  for i = 1, select("#", ...) do
    local v = select(i, ...)
    parts[i] = (type(v) == "table" or type(v) == "function") and type(v) or v ~= v and "nan" or tostring(v)
  end
  print("> " .. table.concat(parts, " "))
end

local function key_order(a, b)
  if type(a) == type(b) then return a < b end
  return type(a) < type(b)
end

local function dump(t)
  local keys = {}
  for k in pairs(t) do keys[#keys + 1] = k end
  table.sort(keys, key_order)
  for _, k in ipairs(keys) do show(k, t[k]) end
end

-- Cuts an error's text after its place and three words, beyond which btlua words it in its own way.
-- The whole text goes on a line that starts with "!", which is not compared with lua5.1's.
local function caught(ok, ...)
  local message = ...
  if ok or type(message) ~= "string" then return ok, ... end
  print("!" .. message)
  return ok, message:match "^[%w.]+:%d+: %S+ %S+ [^%s;:,]+" or message
end

local function noisy(name, result)
  return function(a, b) show(name, a, name ~= "unm" and b); return result end
end

local Magic = {
  __add = noisy("add", 1), __sub = noisy("sub", 2), __mul = noisy("mul", 3), __div = noisy("div", 4),
  __mod = noisy("mod", 5), __pow = noisy("pow", 6), __unm = noisy("unm", 7), __concat = noisy("concat", "c"),
  __eq = noisy("eq", 1), __lt = noisy("lt", true), __le = noisy("le", nil), __tostring = noisy("tostring", "magic"),
  __index = function(_, k) return type(k) end, __call = function(_, ...) return ... end,
  __newindex = function(t, k, v) show("set", k, v); rawset(t, k, v) end,
}
local MAGIC, OTHER = setmetatable({}, Magic), setmetatable({}, Magic)
local OnlyLess = { __lt = function(a, b) return a[1] < b[1] end, __metatable = "locked" }

local Base = { level = 1 }
Base.__index = Base
function Base:power(n) return self.level + n end
function Base:pass(...) return ... end
function Base:raise() self.level = self.level + 1; return self end
local Heir = setmetatable({ level = 2 }, Base)
Heir.__index = Heir
function Heir:power(n) return Base.power(self, n) * 2 end
local HERO = setmetatable({ level = 5 }, Heir)

-- The textbook class, whose constructor writes to it.
local Pupil = { level = 3, pass = Base.pass, power = Base.power }
function Pupil:new(object) self.__index = self; return setmetatable(object, self) end
local Scholar = Pupil:new { power = Heir.power }

local function prepare(bb, c)
  bb.n, bb.s, bb.t, bb.list = bb.n or 3, bb.s or "b", bb.t or {}, bb.list or {}
  bb.fuel, bb.later, c.mem.n = 60, {}, c.mem.n or 2
end
