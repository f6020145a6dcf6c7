-- The small steps that main.lua builds a guard from.
local bt = require "bt"
local museum = require "museum"

local act = {}

-- Sets the state that the game shows and, if that is a change, says one of the lines.
function act.enter(state, lines)
  return function(bb, c)
    if lines and bb.state ~= state then
      c.agent:say(lines[math.random(#lines)])
    end
    bb.state = state
  end
end

-- Walks to the place in a blackboard key. The game finds the path, and stops if this is halted.
function act.go_to(key, speed)
  return bt.request { "move", function(bb) return { to = bb[key], speed = speed } end }
end

local function turn(eighths)
  return function(_, c) c.agent:turn(eighths) end
end

function act.look_around()
  return bt.loop { name = "look_around", times = 8, bt.sequence { turn(1), bt.wait { 0.25 } } }
end

function act.glance()
  local function sweep(way)
    return bt.sequence { turn(way), bt.wait { 0.4, 0.7 }, turn(way), bt.wait { 0.5, 1 } }
  end
  return bt.sequence { bt.wait { 0.4 }, bt.random_selector { sweep(1), sweep(-1) } }
end

function act.pick_next_post(bb, c)
  local route = c.agent.route
  bb.waypoint = bb.waypoint % #route + 1
  bb.post = route[bb.waypoint]
end

function act.pick_spot_near_lead(bb)
  for _ = 1, 10 do
    bb.spot = bb.lead + bt.vec(math.random(-3, 3), math.random(-3, 3))
    if museum.is_floor(bb.spot) then return true end
  end
  return false
end

return act
