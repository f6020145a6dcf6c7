-- Checks the table that a node of the standard library is given.
local library = require "bt.internal.library"

local options = {}

---@class (private) bt.internal.Type
---@field wanted string Completes "... must be ".
---@field accepts fun(value: any): boolean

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

options.name = kind("a name in quotes", is_name)
options.key = kind("a blackboard key in quotes", is_name)
options.number = kind("a number", is_finite)
options.amount = kind("a number, 0 or more", function(n) return is_finite(n) and n >= 0 end)
options.positive = kind("a number above 0", function(n) return is_finite(n) and n > 0 end)
options.count = kind("a whole number, 1 or more", function(n)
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

---Returns the values of `given` by name, with their defaults, or raises at the modder's line.
---Every node takes `name`, which defaults to `default_name`.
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
  local values, params, names = {}, {}, {}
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
    if value == nil and param.required then
      refuse("BT206", "its " .. name .. " is missing or nil; it must be " .. wanted)
    elseif value ~= nil and not param[2].accepts(value) then
      refuse("BT207", "its " .. name .. " must be " .. wanted .. ", but is " .. describe(value))
    end
    values[name] = value or param.default
  end
  return values
end

return options
