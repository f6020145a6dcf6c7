-- Stands in for the game: a coin lands, then the player shows up and slips away.
local bt = require "bt"

-- Each input is written only when it changes, so a value that you set by hand stays.
local story = {
  [1] = function(guard) guard.bb.player = guard.bb.player or bt.vec(20, 3, 0) end,
  [35] = function(guard) guard:send("noise", bt.vec(7, 3, 0)) end,
  [65] = function(guard) guard.bb.player_visible = true end,
  [80] = function(guard) guard.bb.player_visible = false end,
}

return {
  dt = 0.1,
  ticks = 100,
  update = function(guard, tick)
    if story[tick] then story[tick](guard) end
  end,
}
