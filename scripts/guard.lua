-- A guard who patrols, investigates noises, and chases the player on sight.
-- Try it: btlua run scripts/guard.lua
local bt = require "bt"

local GATE, TOWER = bt.vec(4, 0, 0), bt.vec(4, 6, 0)

local function sees_player(bb) return bb.player_visible end
local function to_player(bb) return { to = bb.player, speed = 4 } end
local function to_noise(bb) return bb.noise end

return bt.tree {
  inputs = { "player", "player_visible", "position" }, -- the game writes these

  -- A higher branch interrupts a lower one.
  bt.priority { name = "guard",
    bt.when { sees_player, grace = 1,
      bt.loop { name = "chase", bt.request { "move", to_player, name = "run" } },
    },
    bt.on { "noise", into = "noise",
      bt.sequence { name = "investigate",
        bt.request { "move", to_noise, name = "walk_to_noise" },
        bt.wait { 3, name = "look_around" },
      },
    },
    bt.loop { name = "patrol",
      bt.sequence {
        bt.request { "move", GATE, name = "walk_to_gate" },
        bt.request { "move", TOWER, name = "walk_to_tower" },
      },
    },
  },
}
