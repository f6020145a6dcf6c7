local bt = require "bt"
local harness = require "harness"
local move = require "bt.move"
local t = require "bt.test"

local agent, run, near, vec = harness.agent, harness.run, harness.near, bt.vec
local A, B = vec(2, 0, 0), vec(2, 2, 0)

t.case("move.to takes a point, a key or a function", function()
  for _, target in ipairs { A, "goal", function(bb) return bb.goal end } do
    local walker = agent(move.to { target }, { goal = A })
    t.equal(run(walker, 2), bt.SUCCESS)
    t.equal(walker.bb.position, A)
  end
end)

t.case("move.to passes on its options, and the service's failure", function()
  local walker, asked = agent(move.to { A, speed = 3, within = 1 }, {}, bt.FAILURE)
  t.equal(run(walker, 1), bt.FAILURE)
  t.equal(asked, { { to = A, speed = 3, within = 1 } })
end)

t.case("move.to fails without asking if its key is not set", function()
  local walker, asked = agent(move.to { "goal" }, {}, bt.SUCCESS)
  t.equal(run(walker, 1), bt.FAILURE)
  t.equal(asked, {})
end)

t.case("a place that is no vector is an error that names it", function()
  t.contains(select(2, agent(move.to { "goal" }, { goal = "gate" }):tick(0.1)), "bb.goal must be a bt.vec")
  t.contains(select(2, agent(move.to { function(bb) return bb.unset end }):tick(0.1)), "must return a bt.vec")
  t.contains(select(2, t.agent(move.near { A, within = 1 }):tick(0.1)), "bb.position must be a bt.vec")
end)

t.case("such an error names the line that made the node", function()
  t.contains(select(2, agent(move.patrol { "route" }, { route = { 1 } }):tick(0.1)), "move_test.lua:36: point 1")
end)

t.case("move.near is true up to its distance, and false without a target", function()
  t.equal(run(agent(move.near { A, within = 2 }), 1), bt.SUCCESS)
  t.equal(run(agent(move.near { A, within = 1.9 }), 1), bt.FAILURE)
  t.equal(run(agent(move.near { "goal", within = 2 }), 1), bt.FAILURE)
end)

t.case("move.follow keeps up, turns with its target, and fails when that is gone", function()
  local follower = agent(move.follow { "leader", within = 1 }, { leader = vec(20, 0, 0) })
  run(follower, 1)
  follower.bb.leader = vec(2, 5, 0)
  t.equal(run(follower, 4), bt.RUNNING)
  near(follower.bb.position, vec(2, 5, 0), 1)
  follower.bb.leader = nil
  t.equal(run(follower, 1), bt.FAILURE)
end)

t.case("move.follow asks for nothing while its target is near, and fails if there is no way", function()
  local follower, asked = agent(move.follow { "leader" }, { leader = vec(3, 0, 0) }, bt.FAILURE)
  t.equal(run(follower, 1), bt.RUNNING)
  t.equal(asked, {})
  follower.bb.leader = vec(4, 0, 0)
  t.equal(run(follower, 1), bt.FAILURE)
end)

t.case("move.flee runs until it is safe, and turns when the threat moves", function()
  local prey = agent(move.flee { "threat", distance = 6 }, { threat = vec(-1, 0, 0) })
  run(prey, 1)
  t.equal(prey.bb.position.x > 1, true)
  prey.bb.threat = vec(4, 0, 0)
  t.equal(run(prey, 5), bt.SUCCESS)
  near(prey.bb.position, vec(-2, 0, 0), 0.3)
end)

t.case("move.flee gets off a threat that it stands on", function()
  t.equal(run(agent(move.flee { vec(0, 0, 0), distance = 1 }), 2), bt.SUCCESS)
end)

t.case("move.flee succeeds at once if it is safe, and fails if it is cornered", function()
  for _, blackboard in ipairs { {}, { threat = vec(10, 0, 0) } } do
    local prey, asked = agent(move.flee { "threat" }, blackboard, bt.FAILURE)
    t.equal(prey:tick(0.1), bt.SUCCESS)
    t.equal(asked, {})
  end
  t.equal(run(agent(move.flee { A }, {}, bt.FAILURE), 1), bt.FAILURE)
end)

t.case("move.wander picks points on the ground near its center, and skips those with no way", function()
  local center = vec(10, 7, 10)
  local walker, asked = agent(move.wander { center, radius = 2, pause = 0, times = 20, plane = "xz" }, {}, bt.FAILURE)
  t.equal(run(walker, 10), bt.SUCCESS)
  t.equal(#asked, 20)
  for i, point in ipairs(asked) do
    near(point, center, 2)
    t.equal(point.y, 7)
    t.equal(point == asked[i - 1], false)
  end
end)

t.case("move.wander without a center stays near the agent", function()
  local walker, asked = agent(move.wander {}, { position = vec(50, 0, 0) }, bt.SUCCESS)
  t.equal(run(walker, 1), bt.RUNNING)
  near(asked[1], vec(50, 0, 0), 5)
end)

t.case("move.patrol goes round, also past points with no way", function()
  for _, answer in ipairs { bt.SUCCESS, bt.FAILURE } do
    local guard, asked = agent(move.patrol { { A, B } }, {}, answer)
    t.equal(run(guard, 1), bt.RUNNING)
    t.equal({ asked[1], asked[2], asked[3] }, { A, B, A })
  end
end)

t.case("move.patrol heads for the same point after an interruption", function()
  local guard = agent(move.patrol { { A, B }, pause = 0.1, name = "rounds" })
  run(guard, 1.5)
  guard:halt()
  t.equal(guard.bb.rounds_index, 2)
  run(guard, 0.5)
  t.equal(guard.bb.position.y > 0.9, true)
end)

t.case("move.patrol follows a route in the blackboard as that changes", function()
  local guard, asked = agent(move.patrol { "route", index = "next" }, { route = { A, B }, next = 2 }, bt.SUCCESS)
  run(guard, 0.2)
  guard.bb.route = { A }
  run(guard, 0.2)
  t.equal(asked, { B, A })
  guard.bb.route = {}
  t.equal(run(guard, 1), bt.FAILURE)
end)
