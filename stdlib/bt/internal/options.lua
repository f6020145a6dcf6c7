-- Checks the table that a node of the standard library is given.
local bt = require "bt"
local library = require "bt.internal.library"

local options = {}

---@class (private) bt.internal.Type
---@field wanted string Completes "... must be ".
---@field accepts fun(value: any): boolean
---@field is_number? boolean A key or a function may stand for it.

---@alias (private) bt.internal.Getter fun(bb: bt.Blackboard, c: bt.Context): number

---@class (private) bt.internal.Param
---@field [1] string Its name.
---@field [2] bt.internal.Type
---@field default? any
---@field required? boolean

local function is_vec(value)
  return type(value) == "userdata" and tostring(value):sub(1, 4) == "vec("
end

local function is_name(value) return type(value) == "string" and value ~= "" end

local function is_finite(value) return type(value) == "number" and math.abs(value) < math.huge end

local function is_route(value)
  if type(value) ~= "table" then return is_name(value) end
  local points = 0
  for _, point in pairs(value) do
    if not is_vec(point) then return false end
    points = points + 1
  end
  return points > 0 and points == #value
end

---@return bt.internal.Type
local function kind(wanted, accepts) return { wanted = wanted, accepts = accepts } end

---@return bt.internal.Type
local function numeric(wanted, accepts) return { wanted = wanted, accepts = accepts, is_number = true } end

options.name = kind("a name in quotes", is_name)
options.key = kind("a blackboard key in quotes", is_name)
options.number = numeric("a number", is_finite)
options.amount = numeric("a number, 0 or more", function(n) return is_finite(n) and n >= 0 end)
options.positive = numeric("a number above 0", function(n) return is_finite(n) and n > 0 end)
options.count = numeric("a whole number, 1 or more", function(n)
  return is_finite(n) and n >= 1 and n < 2 ^ 31 and n % 1 == 0
end)
options.plane = kind('"xy" or "xz"', function(plane) return plane == "xy" or plane == "xz" end)
options.route = kind("a list of bt.vec in its own braces, or a blackboard key", is_route)
options.place = kind("a bt.vec, a blackboard key or a function", function(place)
  return is_vec(place) or is_name(place) or type(place) == "function"
end)

local function describe(value)
  if type(value) == "string" then return string.format("%q", value:sub(1, 80)) end
  if type(value) == "table" or type(value) == "function" then return "a " .. type(value) end
  return tostring(value)
end

local function advice(key, positional, names)
  if type(key) == "number" and positional[1] then
    return "; its " .. positional[1][1] .. " is one item: " .. positional[1][2].wanted
  end
  for _, param in ipairs(positional) do
    if param[1] == key then return "; give the " .. key .. " without a name" end
  end
  local hint = library.hint(key, names)
  return hint ~= "" and hint or "; its options are " .. table.concat(names, ", ")
end

---Returns the key that a value names, if it does. A number in quotes is taken for a mistake.
---@param value any
---@return string?
local function key_in(value)
  if type(value) == "userdata" then return tostring(value):match("^bt%.key: (.*)") end
  return is_name(value) and not is_finite(tonumber(value)) and value or nil
end

---Returns a function that takes a number from the agent and checks it, or nil for any other value.
---@param title string
---@param param bt.internal.Param
---@param given any
---@return bt.internal.Getter?
local function getter_from_agent(title, param, given)
  local key, accepts = key_in(given), param[2].accepts
  if not param[2].is_number or not key and type(given) ~= "function" then return nil end
  local problem = title .. ": its " .. param[1] .. " must be " .. param[2].wanted .. ", but "
  if key then
    return function(bb)
      local value = bb[key]
      if not accepts(value) then error(problem .. "bb." .. key .. " is " .. describe(value)) end
      return value
    end
  end
  return function(bb, c)
    local value = given(bb, c)
    if not accepts(value) then error(problem .. "its function returned " .. describe(value)) end
    return value
  end
end

---Returns the values of `given` by name, with their defaults, or raises at the modder's line.
---Every node takes `name`, which defaults to `default_name`. A number that comes from the agent is
---given as a bt.internal.Getter, and `from_agent` lists the names of those.
---@param title string The function, as the modder wrote it.
---@param default_name string
---@param given any
---@param positional bt.internal.Param[]
---@param named bt.internal.Param[]
---@return table<string, any>
function options.read(title, default_name, given, positional, named)
  local function refuse(code, problem) library.refuse(code, title .. ": " .. problem) end
  if type(given) ~= "table" then refuse("BT207", "it takes one table; write " .. title .. " { ... } with braces") end
  named[#named + 1] = { "name", options.name, default = default_name }
  local values = { from_agent = {} } ---@type table<string, any>
  local params, names = {}, {}
  for i, param in ipairs(positional) do params[i] = param end
  for i, param in ipairs(named) do params[param[1]], names[i] = param, param[1] end
  for key in pairs(given) do
    if not params[key] then
      local problem = type(key) == "number" and "it takes no item " or "there is no option "
      refuse("BT205", problem .. describe(key) .. advice(key, positional, names))
    end
  end
  for key, param in pairs(params) do
    local name, wanted, value = param[1], param[2].wanted, given[key]
    local getter = getter_from_agent(title, param, value)
    if getter then
      value = getter
      table.insert(values.from_agent, name)
    elseif value == nil and param.required then
      refuse("BT206", "its " .. name .. " is missing or nil; it must be " .. wanted)
    elseif value ~= nil and not param[2].accepts(value) then
      refuse("BT207", "its " .. name .. " must be " .. wanted .. ", but is " .. describe(value))
    end
    values[name] = value or param.default
  end
  return values
end

---Returns a function that gives a number of options.read, whether that is constant or not.
---@param number number|bt.internal.Getter|nil
---@return bt.internal.Getter
function options.getter(number)
  if type(number) == "function" then return number end
  return function() return number --[[@as number]] end
end

---Builds a node that has several parts. Numbers from the agent are read once, when it starts, and
---the parts get those. With constant numbers alone it adds nothing to what `build` gives.
---@param o table<string, any> What options.read gave.
---@param build fun(name: string): bt.Node It gets the name for its outermost node.
---@return bt.Node
function options.build(o, build)
  if #o.from_agent == 0 then return build(o.name) end
  local getters = {}
  for _, name in ipairs(o.from_agent) do
    getters[name] = o[name]
    o[name] = function() return library.kept(name) end
  end
  local function keep_numbers(bb, c)
    for name, get in pairs(getters) do c.mem[name] = get(bb, c) end
  end
  return bt.during { name = o.name, start = keep_numbers, build(o.name .. ".run") }
end

return options
