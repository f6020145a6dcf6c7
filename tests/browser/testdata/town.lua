-- A tree of over 500 nodes: a dozen roles, each with five jobs.
local bt = require "bt"

local ROLES = {
  "firefighter", "medic", "soldier", "hunter", "merchant", "smith", "miner", "farmer", "fisher", "cook", "builder", "idler",
}
local JOBS = { "fetch", "repair", "deliver", "trade", "rest" }

local function job(role, name, number)
  return bt.when { bt.compare { "job", "==", number },
    bt.sequence { name = role .. " " .. name,
      bt.set { "goal", name },
      bt.time_limit { seconds = 60, bt.wait { 20, name = "go to " .. name } },
      bt.wait { 3600, name = "do " .. name },
      bt.set { "goal", "none" },
    },
  }
end

local town = { name = "townsfolk" }
for i, role in ipairs(ROLES) do
  local jobs = { name = role }
  for number, name in ipairs(JOBS) do jobs[number] = job(role, name, number) end
  town[i] = bt.when { bt.compare { "role", "==", role }, bt.priority(jobs) }
end

return bt.tree { blackboard = { role = "miner", job = 3 }, bt.priority(town) }
