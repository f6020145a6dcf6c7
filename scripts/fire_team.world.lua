-- Stands in for the game: one of four spots an enemy, an attacker is hit, and the enemy falls.
local bt = require "bt"

return {
  dt = 0.5,
  ticks = 14,
  agents = 4,
  group = function() return "alpha" end,
  frame = function(team, tick)
    local first, last = team[1], team[#team]
    if tick == 2 then last.bb.sees = bt.vec(12, 0, 0) end
    if tick == 9 then first.bb.hurt = true end
    if tick == 13 then last.bb.sees, last.shared.enemy = nil, nil end
  end,
}
