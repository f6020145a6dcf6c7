-- A medic heals whoever is worst off and not too far, and else follows the squad.
local bt, tactics = require "bt", require "tactics"

local function tend(_, c)
  local here, best, best_score = c.agent:position(), nil, 0
  for _, ally in ipairs(c.agent:allies(10)) do
    local score = (0.9 - ally:health()) * 40 - here:distance(ally:position())
    if score > best_score then best, best_score = ally, score end
  end
  if best then c.agent:heal(best) else tactics.march(c) end
  return bt.RUNNING
end

return bt.tree { name = "medic", shared = {}, bt.priority { tactics.survive, tend } }
