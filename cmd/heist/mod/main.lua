-- A museum guard. Higher branches interrupt lower ones.
local bt = require "bt"
local act = require "actions"
local exits = require "exits"

local STROLL, HURRY, SPRINT = 2.5, 4, 7 -- cells a second; the thief sneaks at 6.7 and runs at 10

-- Suspicion fills while the thief is in sight, faster at close range. At 1 the guard is sure.
local function watch(bb, c)
  if bb.sees_thief then
    local distance = math.max(1, bb.position:distance(bb.thief))
    bb.suspicion = math.min(1.5, bb.suspicion + c.dt * 4.5 / distance)
  else
    bb.suspicion = math.max(0, bb.suspicion - c.dt * 0.2)
  end
  return bt.RUNNING
end

local function glimpsed(bb) return bb.sees_thief end
local function spotted(bb) return bb.sees_thief and bb.suspicion >= 1 end
local function in_reach(bb) return spotted(bb) and bb.position:distance(bb.thief) <= 1 end

-- Keeps the torch on the thief, and remembers where to search.
local function stare(bb, c)
  bb.lead = bb.thief
  c.agent:face(bb.thief)
  return bt.RUNNING
end

local catch = bt.sequence { name = "catch",
  act.enter("catch", { "Got you!", "Not so fast." }),
  function(_, c) c.agent:grab() end,
}

-- A shout brings those in earshot. The radio tells all the others which doorways to cover.
local function call_for_help(bb, c)
  c.agent:shout()
  c:broadcast("radio", exits.around(bb.thief))
end

local chase = bt.sequence { name = "chase",
  act.enter("chase", { "Stop, thief!", "Intruder!", "You there!" }),
  bt.force_success { bt.cooldown { seconds = 6, name = "shout", call_for_help } },
  bt.parallel {
    stare,
    -- Drop the path every so often, and plan a new one to where the thief is now.
    bt.loop { bt.time_limit { seconds = 0.4, act.go_to("thief", SPRINT) } },
  },
}

local notice = bt.sequence { name = "notice",
  act.enter("notice", { "Hm?", "Who's there?", "Is that a statue?" }),
  stare,
}

local function investigate(name, speed, lines)
  return bt.sequence { name = name,
    act.enter("investigate", lines),
    function(bb, c) c.agent:face(bb.lead) end,
    bt.wait { 0.4 },
    bt.force_success { act.go_to("lead", speed) },
  }
end

-- Each takes the doorway nearest to the thief that no other guard has claimed.
local function cover(rank)
  local function doorway(bb)
    local at = bb.exits[rank]
    return at and at.x .. "," .. at.y
  end
  return bt.claim { doorway, bt.sequence {
    function(bb) bb.spot = bb.exits[rank] end,
    act.enter("cover", { "I'll take the door.", "Nobody gets past me." }),
    act.go_to("spot", HURRY),
    act.look_around(),
  } }
end

local search = bt.sequence { name = "search",
  act.enter("search", { "I know you're here.", "Come out, come out...", "Must be somewhere." }),
  bt.force_success { act.go_to("lead", HURRY) },
  act.look_around(),
  bt.loop { times = 2, bt.sequence { act.pick_spot_near_lead, act.go_to("spot", STROLL), act.glance() } },
  bt.set { "lead", nil },
}

local go_back = bt.sequence { name = "return",
  act.enter("return", { "Just the wind.", "Mice again.", "I need a holiday." }),
  act.go_to("post", STROLL),
}

local patrol = bt.sequence { name = "patrol",
  act.enter("patrol"),
  bt.loop { bt.sequence { act.pick_next_post, act.go_to("post", STROLL), act.glance() } },
}

local function strayed(bb) return bb.post ~= nil and bb.state ~= "patrol" and bb.position ~= bb.post end

return bt.tree {
  blackboard = { state = "patrol", suspicion = 0, waypoint = 0 },
  inputs = { "position", "sees_thief", "thief" },
  bt.parallel { name = "guard",
    bt.action { name = "watch", watch },
    bt.loop { bt.priority { name = "decide",
      bt.conditional { in_reach, catch },
      bt.when { spotted, grace = 1, chase },
      bt.when { glimpsed, grace = 0.6, notice },
      bt.on { "alarm", into = "lead", investigate("help", SPRINT - 1, { "On my way!", "Where?" }) },
      bt.on { "noise", into = "lead", investigate("investigate", HURRY, { "What was that?", "Hello?" }) },
      bt.on { "radio", into = "exits", bt.selector { name = "cover", cover(1), cover(2), cover(3), cover(4) } },
      bt.conditional { bt.compare { "lead", "~=", nil }, search },
      bt.conditional { strayed, go_back },
      patrol,
    } },
  },
}
