-- What bt.move and bt.look share: where things are, and asking to go there.
local bt = require "bt"
local options = require "bt.internal.options"
local steer = require "bt.steer"

local place = {}

---@alias (private) bt.internal.Reader fun(bb: bt.Blackboard, c: bt.Context): bt.Vec?

---@alias (private) bt.internal.Number number|bt.internal.Getter

---@class (private) bt.internal.Gait
---@field speed? bt.internal.Number
---@field within? bt.internal.Number

---@class (private) bt.internal.Stroll: bt.internal.Gait
---@field name string
---@field center? bt.Place
---@field radius bt.internal.Number
---@field plane bt.Plane

---Returns where the agent is.
---@param bb bt.Blackboard
---@return bt.Vec
function place.here(bb)
  local position = bb.position
  if type(position) ~= "userdata" then
    error("bb.position must be a bt.vec, but is " .. type(position) .. "; the game, the world or the test sets it")
  end
  return position
end

---Returns a function that says where a place is now. Only a key that is not set gives nil.
---@param where bt.Place
---@return bt.internal.Reader
function place.reader(where)
  if type(where) == "string" then
    return function(bb)
      local point = bb[where]
      if point ~= nil and type(point) ~= "userdata" then
        error("bb." .. where .. " must be a bt.vec or nil, but is a " .. type(point))
      end
      return point
    end
  elseif type(where) == "function" then
    return function(bb, c)
      local point = where(bb, c)
      if type(point) ~= "userdata" then
        error("the function for a place must return a bt.vec, but returned " .. type(point))
      end
      return point
    end
  end
  return function() return where end
end

---Returns a request to go to where `goal` says.
---@param goal bt.internal.Reader
---@param how bt.internal.Gait
---@param name string
---@return bt.Node
function place.walk(goal, how, name)
  local has_details, speed, within = how.speed or how.within, options.getter(how.speed), options.getter(how.within)
  local function argument(bb, c)
    if has_details then return { to = goal(bb, c), speed = speed(bb, c), within = within(bb, c) } end
    return goal(bb, c)
  end
  return bt.request { "move", argument, name = name }
end

---Returns a node that goes to a place, and fails if that is a key which is not set.
---@param where bt.Place
---@param how bt.internal.Gait
---@param name string
---@return bt.Node
function place.visit(where, how, name)
  local goal = place.reader(where)
  if type(where) ~= "string" then return place.walk(goal, how, name) end
  local function need_goal(bb, c)
    if goal(bb, c) then return bt.SUCCESS end
    return bt.FAILURE
  end
  return bt.sequence { name = name,
    bt.action { need_goal, name = name .. ".need_target" },
    place.walk(goal, how, name .. ".walk"),
  }
end

---Returns a node that tries to go to a random point near `how.center`, or else near the agent.
---@param how bt.internal.Stroll
---@return bt.Node
function place.stray(how)
  local center, radius, plane = how.center and place.reader(how.center), options.getter(how.radius), how.plane
  local function goal(bb, c)
    return steer.random_point(center and center(bb, c) or place.here(bb), radius(bb, c), plane)
  end
  return bt.force_success { place.walk(goal, how, how.name .. ".stroll") }
end

---Declares that a node reads bb.position, which the game writes.
---@param node bt.Node
---@return bt.Node
function place.positioned(node)
  return bt.tree { inputs = { "position" }, node }
end

return place
