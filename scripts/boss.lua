-- A boss with phases. A state machine holds the phase, and cooldowns pace the attacks.
local bt = require "bt"

-- A subtree with parameters is a plain function.
local function attack(name, windup, damage)
  return bt.sequence { name = name,
    bt.wait { windup, name = "wind_up" },
    bt.action { function(_, c) c.agent:strike(name, damage) end, name = "strike" },
  }
end

local swipe = attack("swipe", 1, 5)

-- Cooldowns with one key share a timer, so a heavy attack never follows another at once.
local function heavy(node) return bt.cooldown { seconds = 3, key = "heavy", node } end

local function roar(_, c) c.agent:say("Enough!") end

return bt.states { "phase", name = "boss",
  bt.go { bt.member { "hp", "<=", 0, name = "slain" }, to = "dead" },

  bt.state { name = "calm",
    bt.loop { bt.selector { heavy(attack("slam", 1.5, 20)), swipe } },
    bt.go { bt.member { "hp", "<", 50, name = "is_hurt" }, to = "roaring" },
  },
  bt.state { name = "roaring", roar, next = "enraged" },
  bt.state { name = "enraged",
    bt.loop {
      bt.selector {
        bt.random_selector { weights = { 3, 1 },
          heavy(attack("firestorm", 1.5, 40)),
          heavy(attack("slam", 1, 20)),
        },
        swipe,
      },
    },
  },
  bt.state { name = "dead", bt.idle { name = "lie" } },
}
