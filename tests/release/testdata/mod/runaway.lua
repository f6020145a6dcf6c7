-- A leaf on probation, which is tried only now and then.
local bt = require "bt"

return bt.parallel { retick = true, success = "all", failure = "all",
  function(_, c)
    print("tried", c.now)
    while c.now > 0 do c.mem.spin = true end
  end,
  bt.idle {},
}
