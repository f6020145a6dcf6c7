-- A villager who weighs hunger against work, chats when greeted, and sleeps at night.
-- A task is written top to bottom, and waits where it needs to.
local bt = require "bt"
local curve = require "bt.curve"

local HOME, WELL = bt.vec(0, 0, 0), bt.vec(3, 0, 0)

local function fetch_water(bb, c)
  if c:request("move", WELL) ~= bt.SUCCESS then return false end
  c:wait(1)
  if c:request("move", HOME) ~= bt.SUCCESS then return false end
  bb.buckets = bb.buckets + 1
end

local function get_hungry(bb) bb.hunger = bb.hunger + 1 end

local function appetite(bb) return curve.power(bb.hunger, 0, 20) end

local function eat(bb, c)
  c:request("move", HOME)
  c:wait(1)
  bb.hunger = 0
end

local function chat(bb, c)
  c.agent:say("Good day, " .. (bb.visitor or "stranger") .. ".")
  local topic = c:wait_for("question")
  c.agent:say("I know nothing of " .. (topic or "that") .. ".")
end

-- A stop hook runs however its task ends, also when that is interrupted.
local function take_leave(_, c, why)
  if why == "time_limit" then c.agent:say("Well, I must get on.") end
end

local function sleep(_, c)
  c:request("move", HOME)
  c:wait_for("dawn")
end

return bt.tree {
  blackboard = { buckets = 0, hunger = 0, diligence = 0.55, patience = 3 },

  bt.during { name = "villager", update = get_hungry, every = 1,
    bt.priority {
      bt.on { "dusk", bt.task { sleep } },
      bt.on { "greeting", into = "visitor",
        bt.time_limit { seconds = "patience", bt.task { chat, stop = take_leave } },
      },
      bt.loop {
        bt.utility { name = "needs", inertia = 0.1,
          bt.option { appetite, bt.task { eat } },
          bt.option { "diligence", name = "work", bt.loop { bt.task { fetch_water } } },
        },
      },
    },
  },
}
