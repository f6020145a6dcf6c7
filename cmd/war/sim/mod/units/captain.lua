-- A captain's target counts for more with the whole squad.
local tactics = require "tactics"

return tactics.soldier("captain", tactics.fight("lead", function(c, enemy)
  c.shared.focus = enemy
  c.agent:attack(enemy)
end))
