local board = require "bt.board"
local bt = require "bt"
local t = require "bt.test"

local function after_one_update(node, blackboard)
  local agent = t.agent(node, { blackboard = blackboard })
  return agent.bb, agent:tick(0.1)
end

t.case("board.add counts from 0, and stays within its bounds", function()
  t.equal(after_one_update(board.add { "n" }).n, 1)
  t.equal(after_one_update(board.add { "n", 5, max = 7 }, { n = 3 }).n, 7)
  t.equal(after_one_update(board.add { "n", -5, min = 0 }, { n = 3 }).n, 0)
  t.contains(select(3, after_one_update(board.add { "n" }, { n = "3" })), "bb.n must be a number")
end)

t.case("board.copy copies false too, but fails on nil", function()
  t.equal(after_one_update(board.copy { "a", into = "b" }, { a = false, b = 1 }).b, false)
  local bb, status = after_one_update(board.copy { "a", into = "b" }, { b = 1 })
  t.equal({ bb.b, status }, { 1, bt.FAILURE })
end)

t.case("board.await runs until its key is true", function()
  local agent = t.agent(board.await { "go" }, { blackboard = { go = false } })
  t.equal(agent:tick(0.1), bt.RUNNING)
  agent.bb.go = 0
  t.equal(agent:tick(0.1), bt.SUCCESS)
end)

t.case("a stamp is recent for exactly its seconds", function()
  local agent = t.agent(bt.selector { board.recent { "at", seconds = 0.3 }, board.stamp { "at" } })
  local stamped = {}
  for tick = 1, 13 do
    agent:tick(0.1)
    if agent.bb.at == agent.now then stamped[#stamped + 1] = tick end
  end
  t.equal(stamped, { 1, 4, 7, 10, 13 })
end)
