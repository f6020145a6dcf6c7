-- An archer steps back from an enemy who comes close.
local tactics = require "tactics"

return tactics.soldier("archer", tactics.fight("shoot", function(c, enemy)
  local here, there = c.agent:position(), enemy:position()
  if here:distance(there) < 3 then
    c.agent:move_to(here + (here - there):normalized() * 5)
  else
    c.agent:attack(enemy)
  end
end))
