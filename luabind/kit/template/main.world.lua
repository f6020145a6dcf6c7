-- Stands in for the game when you run: btlua run main.lua
local bt = require "bt"

---@type bt.World
return {
  dt = 0.1,
  ticks = 60,

  -- What leaves see as c.agent.
  host = function()
    return { say = function(_, text) print(text) end }
  end,

  update = function(dog, tick)
    if tick == 20 then dog:send("whistle", bt.vec(6, 2, 0)) end
    if tick == 50 then dog.bb.tired = true end
  end,
}
