local bt = require "bt"

local function sees(bb) return bb.seen end
local function count(bb) bb.total = bb.total + bb.amount; return bt.RUNNING end

return bt.tree {
  blackboard = { total = 0, amount = 1, seen = false },
  bt.priority { name = "sentry",
    bt.when { sees, bt.idle { name = "chase" } },
    bt.on { "bell", into = "rung", bt.idle { name = "answer" } },
    bt.action { count, name = "patrol" },
  },
}
