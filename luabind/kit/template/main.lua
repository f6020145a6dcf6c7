-- A dog that roams, and runs to its owner's whistle. Change it into what you need.
local bt = require "bt"
local move = require "bt.move"

local KENNEL = bt.vec(0, 0, 0)

local function is_tired(bb) return bb.tired end

-- A leaf gets the agent's blackboard, where state belongs, and the context c.
---@type bt.Leaf
local function bark(bb, c)
  bb.barks = bb.barks + 1
  c.agent:say("Woof!")
end

return bt.tree {
  blackboard = { barks = 0 }, -- defaults
  inputs = { "tired" },       -- only the game writes these

  -- A higher branch interrupts a lower one.
  bt.priority { name = "dog",
    bt.on { "whistle", into = "owner",
      bt.sequence { name = "come", move.to { "owner", speed = 4 }, bark },
    },
    bt.when { is_tired, bt.idle { name = "sleep" } },
    move.wander { KENNEL, radius = 3, name = "roam" },
  },
}
