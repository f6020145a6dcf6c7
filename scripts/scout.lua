-- A scout who looks around while walking, and stops doing both on arrival or when told to halt.
local bt = require "bt"
local look = require "bt.look"
local move = require "bt.move"

return bt.tree {
  inputs = { "destination", "halted" },

  bt.selector { name = "scout",
    -- The parallel succeeds with two children: the fact and the walk. It reads the fact in every update.
    bt.parallel { name = "advance", success = 2, failure = "one",
      bt.compare { "halted", "~=", true, name = "may_go_on" },
      move.to { "destination", name = "walk" },
      bt.loop { name = "keep_watch", look.around { pause = 0.8 } },
    },
    bt.wait { 1, name = "stand" },
  },
}
