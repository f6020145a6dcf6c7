local bt = require "bt"
local harness = require "harness"
local look = require "bt.look"
local t = require "bt.test"

local agent, run, near, vec = harness.agent, harness.run, harness.near, bt.vec

t.case("look.at faces its target, and fails without one", function()
  local watcher = agent(look.at { "goal" }, { goal = vec(0, -5, 0) })
  t.equal(run(watcher, 1), bt.SUCCESS)
  t.equal(watcher.bb.facing, vec(0, -1, 0))
  watcher.bb.goal = watcher.bb.position
  t.equal(run(watcher, 1), bt.SUCCESS)
  watcher.bb.goal = nil
  t.equal(run(watcher, 1), bt.FAILURE)
  t.equal(watcher.bb.facing, vec(0, -1, 0))
end)

t.case("look.around turns once round from where it faced", function()
  local watcher = agent(look.around { glances = 3, into = "gaze" }, { gaze = vec(0, 1, 0) })
  run(watcher, 0.3)
  near(watcher.bb.gaze, vec(-math.sqrt(0.75), -0.5, 0))
  t.equal(run(watcher, 2), bt.SUCCESS)
  near(watcher.bb.gaze, vec(0, 1, 0))
end)

t.case("look.search tries the center, then spots near it", function()
  local center = vec(9, 9, 0)
  local seeker, asked = agent(look.search { "seen", spots = 2, radius = 1 }, { seen = center }, bt.SUCCESS)
  t.equal(run(seeker, 5), bt.RUNNING)
  t.equal(run(seeker, 5), bt.SUCCESS)
  t.equal({ #asked, asked[1] }, { 3, center })
  near(asked[3], center, 1)
end)

t.case("look.search fails if it cannot get to the center", function()
  t.equal(run(agent(look.search { "seen" }), 1), bt.FAILURE)
  t.equal(run(agent(look.search { vec(1, 0, 0) }, {}, bt.FAILURE), 1), bt.FAILURE)
end)

t.case("a search that is moved to a fresh agent in every update goes as it would have", function()
  local search = look.search { vec(1, 0, 0), spots = 2, pause = 0.1 }
  local steady, moved = agent(search, {}, bt.SUCCESS), agent(search, {}, bt.SUCCESS)
  for _ = 1, 40 do
    local saved = moved:save()
    moved = agent(search, {}, bt.SUCCESS)
    moved:restore(saved)
    t.equal(moved:tick(0.1), (steady:tick(0.1)))
    t.equal(moved.bb.facing, steady.bb.facing)
  end
end)
