-- The game's objects, its module and a node that it wrote in Go.
local bt = require "bt"
local game = require "game"

return bt.node { "every", updates = 3, function(bb, c)
  c.agent.hp = c.agent.hp + game.double(c.id)
  bb.met = bb.met or { bb.foe, c.agent }
  print(c.agent:greet(bb.met[1]), bb.met[2] == c.agent, bb.luck)
end }
