-- Nodes that move the agent through the game's service "move".
local bt = require "bt"
local library = require "bt.internal.library"
local options = require "bt.internal.options"
local place = require "bt.internal.place"
local steer = require "bt.steer"

---@class bt.move
local move = {}

---A point, a blackboard key that holds one, or a function that returns one.
---@alias bt.Place bt.Vec|string|fun(bb: bt.Blackboard, c: bt.Context): bt.Vec

local TARGET = { "target", options.place, required = true }
local SPEED = { "speed", options.positive }
local WITHIN = { "within", options.amount }
local SLACK = { "slack", options.positive, default = 1 }

-- Walks to `goal`, but succeeds early once `target` is gone or has moved by more than the slack.
local function walk_while_still(target, goal, o)
  local slack = options.getter(o.slack)
  local function note_target(bb, c) c.mem.was = target(bb, c) end
  local function watch_target(bb, c)
    local now = target(bb, c)
    if now and now:distance(c.mem.was) <= slack(bb, c) then return bt.RUNNING end
    return bt.SUCCESS
  end
  return bt.parallel { success = "one", failure = "one",
    place.walk(goal, o, o.name .. ".walk"),
    bt.action { watch_target, start = note_target, name = o.name .. ".watch" },
  }
end

---@class bt.move.To: bt.Named
---@field [1] bt.Place The target.
---@field speed? bt.Number
---@field within? bt.Number How close is close enough.

---Goes to where the target is now. Fails if there is no way, or the target is a key that is not set.
---@param given bt.move.To
---@return bt.Node
function move.to(given)
  local o = options.read("move.to", "move_to", given, { TARGET }, { SPEED, WITHIN })
  return place.visit(o.target, o, o.name)
end

---@class bt.move.Near: bt.Named
---@field [1] bt.Place The target.
---@field within bt.Number

---A condition: the target is within a distance of the agent. False if it is a key that is not set.
---@param given bt.move.Near
---@return bt.Node
function move.near(given)
  local o = options.read("move.near", "near", given, { TARGET }, { { "within", options.amount, required = true } })
  local target, within = place.reader(o.target), options.getter(o.within)
  local function is_near(bb, c)
    local point, most = target(bb, c), within(bb, c)
    return point ~= nil and place.here(bb):distance(point) <= most
  end
  return place.positioned(bt.condition { is_near, name = o.name })
end

local function follow(o, name)
  local target, within, slack = place.reader(o.target), options.getter(o.within), options.getter(o.slack)
  local function stay_while_near(bb, c)
    local point = target(bb, c)
    if not point then return bt.FAILURE end
    if place.here(bb):distance(point) <= within(bb, c) + slack(bb, c) then return bt.RUNNING end
    return bt.SUCCESS
  end
  return bt.loop { name = name, stop_on = bt.FAILURE,
    bt.sequence { bt.action { stay_while_near, name = o.name .. ".stay" }, walk_while_still(target, target, o) },
  }
end

---@class bt.move.Follow: bt.Named
---@field [1] bt.Place The target.
---@field within? bt.Number How close it goes: 2 if left out.
---@field slack? bt.Number How far the target may move before the agent reacts: 1 if left out.
---@field speed? bt.Number

---Keeps close to a moving target. Runs until the target's key is cleared or there is no way, then fails.
---@param given bt.move.Follow
---@return bt.Node
function move.follow(given)
  local o = options.read("move.follow", "follow", given, { TARGET },
    { { "within", options.amount, default = 2 }, SLACK, SPEED })
  return place.positioned(options.build(o, function(name) return follow(o, name) end))
end

local function flee(o, name)
  local threat, distance, slack = place.reader(o.threat), options.getter(o.distance), options.getter(o.slack)
  local function until_safe_is(wanted, part)
    return bt.action { name = o.name .. part, function(bb, c)
      local point = threat(bb, c)
      local safe = point == nil or place.here(bb):distance(point) >= distance(bb, c)
      if safe == wanted then return bt.SUCCESS end
      return bt.RUNNING
    end }
  end
  local function refuge(bb, c)
    local point = threat(bb, c) --[[@as bt.Vec]]
    return point + steer.flee(place.here(bb), point, distance(bb, c) + slack(bb, c))
  end
  return bt.parallel { name = name, success = "one", failure = "one",
    bt.loop { stop_on = bt.FAILURE,
      bt.sequence { until_safe_is(false, ".until_unsafe"), walk_while_still(threat, refuge, o) },
    },
    until_safe_is(true, ".until_safe"),
  }
end

---@class bt.move.Flee: bt.Named
---@field [1] bt.Place The threat.
---@field distance? bt.Number How far is safe: 10 if left out.
---@field slack? bt.Number How far the threat may move before the agent turns: 1 if left out.
---@field speed? bt.Number

---Runs straight away from a threat. Succeeds at a safe distance, or when the threat's key is not
---set. Fails if there is no way.
---@param given bt.move.Flee
---@return bt.Node
function move.flee(given)
  local o = options.read("move.flee", "flee", given, { { "threat", options.place, required = true } },
    { { "distance", options.positive, default = 10 }, SLACK, SPEED })
  return place.positioned(options.build(o, function(name) return flee(o, name) end))
end

local function wander(o, name)
  return bt.loop { name = name, times = o.times,
    bt.sequence { place.stray(o), bt.wait { o.pause, name = o.name .. ".pause" } },
  }
end

---@class bt.move.Wander: bt.Named
---@field [1]? bt.Place The center. Without one, each point is near where the agent then is.
---@field radius? bt.Number 5 if left out.
---@field pause? bt.Number Seconds at each point: 1 if left out.
---@field times? bt.Number How many points. It never ends if left out.
---@field plane? bt.Plane "xy" if left out.
---@field speed? bt.Number

---Strolls between random points near a center. It skips a point that has no way to it.
---@param given bt.move.Wander
---@return bt.Node
function move.wander(given)
  local o = options.read("move.wander", "wander", given, { { "center", options.place } }, {
    { "radius", options.positive, default = 5 }, { "pause", options.amount, default = 1 },
    { "times", options.count }, { "plane", options.plane, default = "xy" }, SPEED,
  })
  return place.positioned(options.build(o, function(name) return wander(o, name) end))
end

local function patrol(o, name)
  local route, index = o.route, o.index or o.name .. "_index"
  if type(route) == "table" then -- a node is immutable, so it keeps a list of its own
    route = {}
    for i, point in ipairs(o.route) do route[i] = point end
  end
  local function points(bb)
    if type(route) == "string" then return bb[route] end
    return route
  end
  local function pick_point(bb)
    local list = points(bb)
    if list ~= nil and type(list) ~= "table" then
      error("bb." .. route .. " must be a list of bt.vec or nil, but is a " .. type(list))
    end
    if list == nil or #list == 0 then return bt.FAILURE end
    if list[bb[index] or 0] == nil then bb[index] = 1 end
    if type(list[bb[index]]) ~= "userdata" then error("point " .. bb[index] .. " of the route is not a bt.vec") end
    return bt.SUCCESS
  end
  local function point(bb) return points(bb)[bb[index]] end
  local function pass_point(bb) bb[index] = (bb[index] or 0) + 1 end
  return bt.loop { name = name, stop_on = bt.FAILURE,
    bt.sequence {
      bt.action { pick_point, name = o.name .. ".pick_point" },
      bt.force_success { place.walk(point, o, o.name .. ".walk") },
      bt.action { pass_point, name = o.name .. ".pass_point" },
      bt.wait { o.pause, name = o.name .. ".pause" },
    },
  }
end

---@class bt.move.Patrol: bt.Named
---@field [1] bt.Vec[]|string The route: a list of points, or a blackboard key that holds one.
---@field pause? bt.Number Seconds at each point: 0 if left out.
---@field index? string The key that keeps the next point: the node's name and "_index" if left out.
---@field speed? bt.Number
---@field within? bt.Number How close is close enough.

---Walks a route round and round. After an interruption it heads for the same point again. It skips
---a point that has no way to it, and fails only if the route's key is not set or its list is empty.
---@param given bt.move.Patrol
---@return bt.Node
function move.patrol(given)
  local o = options.read("move.patrol", "patrol", given, { { "route", options.route, required = true } },
    { { "pause", options.amount, default = 0 }, { "index", options.key }, SPEED, WITHIN })
  return options.build(o, function(name) return patrol(o, name) end)
end

return library.export("bt.move", move)
