local bt = require "bt"

local story = {
  [1] = function(guard) guard.bb.player = guard.bb.player or bt.vec(12, 0, 0) end,
  [10] = function(guard) guard.bb.player_visible = true end,
  [25] = function(guard) guard.bb.health = 20 end,
}

return {
  dt = 0.1,
  ticks = 55,
  host = function()
    return { say = function(_, text) print(text) end }
  end,
  update = function(guard, tick)
    if story[tick] then story[tick](guard) end
  end,
}
