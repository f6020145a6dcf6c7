-- Nodes that turn the agent. They write a direction to the blackboard, for the game to show.
local bt = require "bt"
local library = require "bt.internal.library"
local options = require "bt.internal.options"
local place = require "bt.internal.place"
local steer = require "bt.steer"

---@class bt.look
local look = {}

local EAST = bt.vec(1, 0, 0)

local INTO = { "into", options.key, default = "facing" }
local GLANCES = { "glances", options.count, default = 4 }
local PAUSE = { "pause", options.amount, default = 0.5 }
local PLANE = { "plane", options.plane, default = "xy" }

local function turn_once_round(o, name)
  local into, glances, plane = o.into, options.getter(o.glances), o.plane
  local facing = place.reader(into)
  local function glance(bb, c) bb[into] = steer.turn(facing(bb, c) or EAST, 360 / glances(bb, c), plane) end
  return bt.loop { name = name, times = o.glances, stop_on = bt.FAILURE,
    bt.sequence { bt.action { glance, name = o.name .. ".glance" }, bt.wait { o.pause, name = o.name .. ".pause" } },
  }
end

---@class bt.look.At: bt.Named
---@field [1] bt.Place The target.
---@field into? string The key for the direction: "facing" if left out.

---Faces a target, at once. Fails if the target is a key that is not set.
---@param given bt.look.At
---@return bt.Node
function look.at(given)
  local o = options.read("look.at", "look_at", given, { { "target", options.place, required = true } }, { INTO })
  local target, into = place.reader(o.target), o.into
  local function face(bb, c)
    local point, here = target(bb, c), place.here(bb)
    if not point then return bt.FAILURE end
    if point ~= here then bb[into] = (point - here):normalized() end
    return bt.SUCCESS
  end
  return place.positioned(bt.action { face, name = o.name })
end

---@class bt.look.Around: bt.Named
---@field glances? bt.Number In how many steps it turns: 4 if left out.
---@field pause? bt.Number Seconds for each glance: 0.5 if left out.
---@field into? string The key for the direction: "facing" if left out.
---@field plane? bt.Plane "xy" if left out.

---Turns once round, a glance at a time, and succeeds facing as it began.
---@param given bt.look.Around
---@return bt.Node
function look.around(given)
  local o = options.read("look.around", "look_around", given, {}, { GLANCES, PAUSE, INTO, PLANE })
  return options.build(o, function(name) return turn_once_round(o, name) end)
end

---@class bt.look.Search: bt.look.Around
---@field [1] bt.Place The center.
---@field spots? bt.Number How many points near the center it tries: 3 if left out.
---@field radius? bt.Number 3 if left out.
---@field speed? bt.Number

---Goes to the center and then to random spots near it, looks around at each, and succeeds. Fails if
---there is no way to the center, or that is a key which is not set.
---@param given bt.look.Search
---@return bt.Node
function look.search(given)
  local o = options.read("look.search", "search", given, { { "center", options.place, required = true } }, {
    { "spots", options.count, default = 3 }, { "radius", options.positive, default = 3 },
    { "speed", options.positive }, GLANCES, PAUSE, INTO, PLANE,
  })
  return place.positioned(options.build(o, function(name)
    local around = turn_once_round(o, o.name .. ".look_around")
    return bt.sequence { name = name,
      place.visit(o.center, o, o.name .. ".approach"),
      around,
      bt.loop { times = o.spots, bt.sequence { place.stray(o), around } },
    }
  end))
end

return library.export("bt.look", look)
