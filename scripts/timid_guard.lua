-- A mod of guard.lua that leaves that file alone: this guard calls for help, and flees when hurt.
local bt = require "bt"
local move = require "bt.move"
local patch = require "bt.patch"

local function call_for_help(_, c) c.agent:say("Intruder!") end

local guard = require "guard"

guard = patch.before(guard, "chase",
  bt.when { bt.compare { "health", "<", 30, name = "hurt" },
    bt.sequence { move.flee { "player", speed = 5, distance = 15 }, bt.idle { name = "hide" } },
  })

guard = patch.wrap(guard, "chase", function(chase)
  return bt.sequence { call_for_help, chase }
end)

guard = patch.replace(guard, "look_around", bt.wait { 0.5 })

return bt.tree { inputs = { "health" }, guard }
