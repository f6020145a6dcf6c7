-- A scout has no squad. It hunts stragglers and the wounded, and runs from a crowd.
local bt, tactics = require "bt", require "tactics"

local function prowl(bb, c)
  local enemies = c.agent:enemies(16)
  local sum, prey, weakest = bt.vec(0, 0), nil, math.huge
  for _, enemy in ipairs(enemies) do
    sum = sum + enemy:position()
    local health = enemy:health()
    if health < weakest then prey, weakest = enemy, health end
  end
  bb.target = prey
  if not prey then
    c.agent:move_to(c.agent:goal())
  elseif #enemies <= 2 or weakest < 0.3 then
    c.agent:attack(prey)
  else
    local here = c.agent:position()
    c.agent:flee_to(here + (here - sum / #enemies):normalized() * 8)
  end
  return bt.RUNNING
end

return bt.tree { name = "scout", bt.priority { tactics.survive, prowl } }
