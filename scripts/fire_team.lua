-- A fire team: whoever sees the enemy calls it out, two attack, one flanks, and the rest hold.
-- All of it is Lua. The game only puts the four in one group, and says what each of them sees.
local bt = require "bt"
local move = require "bt.move"

local FLANK = bt.vec(0, 6, 0) -- from the enemy

-- The first to see an enemy puts it on the team's board, and tells the others.
local function look_out(bb, c)
  if bb.sees and not c.shared.enemy then
    c.shared.enemy = bb.sees
    c:broadcast("contact", c.id)
    print("Contact!")
  end
  if c:events("contact")[1] then print("Copy.") end
end

local function has_enemy(_, c) return c.shared.enemy ~= nil end
local function is_hurt(bb) return bb.hurt end

local function aim(offset)
  return function(bb, c) bb.goal = c.shared.enemy + offset end
end

local attack = bt.sequence { name = "attack",
  aim(bt.vec(0, 0, 0)), move.to { "goal", speed = 4, within = 5 }, bt.idle { name = "fire" },
}

local flank = bt.sequence { name = "flank",
  aim(FLANK), move.to { "goal", speed = 6 }, bt.idle { name = "crossfire" },
}

-- A role that falls free goes to a member who has a lesser one.
return bt.tree {
  inputs = { "sees", "hurt" },
  shared = {},

  bt.during { update = look_out,
    bt.priority { name = "soldier",
      bt.when { is_hurt, bt.idle { name = "take_cover" } },
      bt.when { has_enemy, bt.priority { name = "role",
        bt.claim { "attack", slots = 2, attack },
        bt.claim { "flank", flank },
        bt.idle { name = "hold" },
      } },
      bt.idle { name = "watch" },
    },
  },
}
