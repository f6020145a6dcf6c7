-- Checks the table that a node of the standard library is given.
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
options.route = kind("a list of one bt.vec or more, or a blackboard key", is_route)
options.place = kind("a bt.vec, a blackboard key or a function", function(place)
  return is_vec(place) or is_name(place) or type(place) == "function"
end)

local function describe(value)
  if type(value) == "string" then return string.format("%q", value:sub(1, 80)) end
  if type(value) == "table" or type(value) == "function" then return "a " .. type(value) end
  return tostring(value)
end

-- Two names are alike if little is left of each between their common start and their common end.
local function alike(a, b)
  local shorter, head, tail = math.min(#a, #b), 0, 0
  while head < shorter and a:byte(head + 1) == b:byte(head + 1) do head = head + 1 end
  while head + tail < shorter and a:byte(#a - tail) == b:byte(#b - tail) do tail = tail + 1 end
  return head + tail > 0 and math.max(#a, #b) - head - tail <= 2
end

local function hint(key, positional, names)
  for _, param in ipairs(positional) do
    if param[1] == key then return "give the " .. key .. " without a name" end
  end
  for _, name in ipairs(names) do
    if type(key) == "string" and alike(key:lower(), name) then return 'did you mean "' .. name .. '"?' end
  end
  return "it takes " .. table.concat(names, ", ")
end

---@return table? read, string? problem
local function read(given, positional, named)
  if type(given) ~= "table" then return nil, "it takes one table; write it with braces" end
  local values, params, names = {}, {}, {}
  for i, param in ipairs(positional) do params[i] = param end
  for i, param in ipairs(named) do params[param[1]], names[i] = param, param[1] end
  for key in pairs(given) do
    if not params[key] and type(key) == "number" then
      return nil, "item " .. key .. " is one too many; its options are " .. table.concat(names, ", ")
    elseif not params[key] then
      return nil, "there is no option " .. describe(key) .. "; " .. hint(key, positional, names)
    end
  end
  for key, param in pairs(params) do
    local name, wanted, value = param[1], param[2].wanted, given[key]
    if value == nil and param.required then
      return nil, "its " .. name .. " is missing or nil; it must be " .. wanted
    elseif value ~= nil and not param[2].accepts(value) then
      return nil, "its " .. name .. " must be " .. wanted .. ", but is " .. describe(value)
    end
    values[name] = value or param.default
  end
  return values
end

---Returns the values of `given` by name, with their defaults, or raises at the line that called
---the caller. Every node takes `name`, which defaults to `default_name`.
---@param title string The function, as the modder wrote it.
---@param default_name string
---@param given any
---@param positional bt.internal.Param[]
---@param named bt.internal.Param[]
---@return table<string, any>
function options.read(title, default_name, given, positional, named)
  named[#named + 1] = { "name", options.name, default = default_name }
  local values, problem = read(given, positional, named)
  if not values then error(title .. ": " .. problem, 3) end
  return values
end

return options
