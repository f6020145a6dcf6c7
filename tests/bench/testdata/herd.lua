-- Each beast hunts the weakest foe that it can see, and else keeps with its herd.
local bt = require "bt"

local function weakest(me, beasts)
  local best, best_score = nil, math.huge
  for _, other in ipairs(beasts) do
    if other.herd ~= me.herd then
      local score = other.health + me:distance_to(other)
      if score < best_score then best, best_score = other, score end
    end
  end
  return best
end

local function choose(bb, c)
  bb.prey = weakest(c.agent, c.agent:neighbours(6))
  return bb.prey ~= nil
end

local function hunt(bb, c)
  local me = c.agent
  if me:distance_to(bb.prey) < 2 then me:bite(bb.prey, 0.5) else me:step_toward(bb.prey.position, 0.25) end
end

local function gather(_, c)
  local friends, sum = c.agent:neighbours(8), c.agent.position
  for i = 1, #friends do sum = sum + friends[i].position end
  c.agent:step_toward(sum / (#friends + 1), 0.125)
end

return bt.selector { bt.sequence { choose, hunt }, gather }
