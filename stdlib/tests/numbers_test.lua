-- The numbers of the library's nodes may come from the agent.
local board = require "bt.board"
local bt = require "bt"
local harness = require "harness"
local look = require "bt.look"
local move = require "bt.move"
local t = require "bt.test"

t.case("a key, a bt.key or a function gives a number", function()
  local tree = move.to { bt.vec(1), speed = "pace", within = function(bb) return bb.pace / 2 end }
  local agent, asked = harness.agent(tree, { pace = 4 }, bt.SUCCESS)
  harness.run(agent, 1)
  t.equal({ asked[1].speed, asked[1].within }, { 4, 2 })
  agent = t.agent(board.add { "hp", bt.key "heal", max = "most" }, { blackboard = { hp = 1, heal = 5, most = 9 } })
  for _ = 1, 2 do agent:tick(1) end
  t.equal(agent.bb.hp, 9)
end)

t.case("a node of several parts reads its numbers once, when it starts", function()
  local tree = move.wander { speed = "pace", times = "legs", pause = 0 }
  local agent, asked = harness.agent(tree, { pace = 4, legs = 3 }, bt.SUCCESS)
  agent:tick(0.1)
  agent.bb.pace, agent.bb.legs = 1, 1
  t.equal(harness.run(agent, 5), bt.SUCCESS)
  t.equal({ #asked, asked[3].speed }, { 3, 4 })
  harness.run(agent, 5)
  t.equal({ #asked, asked[4].speed }, { 4, 1 })
end)

t.case("a number that the option would refuse fails the node before any part runs", function()
  local agent = harness.agent(look.around { glances = "n" }, { n = 0 })
  local status, problem = agent:tick(0.1)
  t.equal({ status, agent.bb.facing }, { bt.FAILURE })
  t.contains(tostring(problem), "look.around: its glances must be a whole number, 1 or more, but bb.n is 0")
end)
