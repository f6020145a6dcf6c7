local bt, game = require "bt", require "game"

local digs = 0

return bt.selector { name = "miner",
  bt.when { bt.compare { "cheat", "==", true }, function() digs = digs + 1 end },
  bt.sequence { name = "work",
    bt.request { "move", bt.vec(4, 0, 0), name = "walk" },
    bt.action { name = "dig", function(bb, c) bb.gold = game.price(c.agent.ore) end },
  },
}
