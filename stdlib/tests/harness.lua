-- What the tests of the standard library share.
local bt = require "bt"
local t = require "bt.test"

local harness = {}

---Makes an agent at the origin, and returns it with the list of the moves that it asks for.
---The service answers every move with `answer` at once; without one, it is the stand-in.
function harness.agent(tree, blackboard, answer)
  local asked, service = {}, t.mover
  if answer then
    service = { start = function(req)
      asked[#asked + 1] = req.arg
      req:finish(answer)
    end }
  end
  blackboard = blackboard or {}
  blackboard.position = blackboard.position or bt.vec(0, 0, 0)
  return t.agent(tree, { blackboard = blackboard, services = { move = service }, seed = 3 }), asked
end

---Runs until the tree ends or the time is up, and returns its status. A leaf's error fails the test.
function harness.run(agent, seconds)
  for _ = 1, seconds * 10 do
    local status, problem = agent:tick(0.1)
    t.equal(problem, nil)
    if status ~= bt.RUNNING then return status end
  end
  return bt.RUNNING
end

---Fails the test unless two vectors are within `most` of each other, or very close.
function harness.near(got, want, most)
  t.equal(got:distance(want) <= (most or 0) + 1e-9, true, tostring(got) .. " is too far from " .. tostring(want))
end

return harness
