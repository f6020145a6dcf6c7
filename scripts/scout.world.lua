local bt = require "bt"

return {
  dt = 0.1,
  update = function(scout, tick)
    if tick == 1 then scout.bb.destination = scout.bb.destination or bt.vec(8, 0, 0) end
  end,
}
