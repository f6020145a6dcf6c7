local bt, t = require "bt", require "bt.test"

local game = { price = function(ore) return ore * 2 end }

t.case("a file loads frozen, with the test's modules", function()
  local miner = t.agent("miner.lua", { modules = { game = game }, blackboard = { cheat = true } })
  t.contains(select(2, miner:tick(1)), "miner.lua:6:")
end)

t.case("t.mover walks the position to the goal", function()
  local miner = t.agent("miner.lua", { modules = { game = game }, host = { ore = 3 }, services = { move = t.mover } })
  miner:tick(1)
  t.equal(miner:running(), { "miner", "work", "walk" })
  miner:tick(1)
  t.equal(miner.bb.position, bt.vec(2, 0, 0))
  t.equal(miner:tick(1), bt.SUCCESS)
  t.equal({ miner.bb.gold, miner.now, miner.id, miner:running() }, { 6, 3, 1, {} })
end)

t.case("t.mover takes options, and a second for a name", function()
  local function updates(arg)
    local agent = t.agent(bt.request { "move", arg }, { services = { move = t.mover } })
    for n = 1, 100 do
      local status = agent:tick(0.5)
      if status ~= bt.RUNNING then return { n, status } end
    end
  end
  t.equal(updates { to = bt.vec(10, 0, 0), speed = 4, within = 6 }, { 3, bt.SUCCESS })
  t.equal(updates { to = bt.vec(10, 0, 0), speed = 0 }, { 2, bt.FAILURE })
  t.equal(updates "gate", { 3, bt.SUCCESS })
end)

t.case("stubs stand in for a file's named nodes, and may use the test's locals", function()
  local digs = 0
  local miner = t.agent("miner.lua", { modules = { game = game }, stubs = {
    walk = t.stub { bt.RUNNING, bt.SUCCESS },
    dig = function() digs = digs + 1; return bt.RUNNING end,
  } })
  miner:tick(1)
  t.equal(miner:trace(), { "start miner", "start work", "start walk" })
  t.equal({ miner:tick(1) }, { bt.RUNNING })
  t.equal(miner:trace(), { "success walk", "start dig" })
  miner:tick(1)
  miner:halt()
  t.equal(miner:trace(), { "halt dig host", "halt work host", "halt miner host" })
  t.equal(digs, 2)
  miner.bb.cheat = true
  t.contains(select(2, miner:tick(1)), "miner.lua:6:", "the file stays frozen")
end)

t.case("a stubbed condition moves on once an update, for each agent", function()
  local tree = bt.priority {
    bt.when { t.stub { false, false, true, false }, bt.idle { name = "high" }, name = "gate" },
    bt.idle { name = "low" },
  }
  for _ = 1, 2 do
    local agent, seen = t.agent(tree), {}
    for n = 1, 5 do
      agent:tick(1)
      seen[n] = agent:running()[1]
      if n == 1 then t.contains(agent:trace(), "refuse gate") end
    end
    t.equal(seen, { "low", "low", "gate", "low", "low" })
  end
end)

t.case("the host goes by reference, and data is copied", function()
  local host, bag = { hp = 1 }, { coins = 1 }
  local agent = t.agent(function(bb, c)
    c.agent.hp, bb.bag.coins, bb.same = 2, 2, bb.me == c.agent and bb.bag == bb.twin
  end, { host = host, blackboard = { bag = bag, twin = bag, me = host } })
  t.equal({ agent:tick(1) }, { bt.SUCCESS })
  t.equal({ host.hp, bag.coins, agent.bb.bag.coins, agent.bb.same }, { 2, 1, 2, true })
end)

t.case("a host may have methods, also for a file's compiled leaves and for member", function()
  local class = { hurt = function(self) return self.hp < 5 end }
  local host = setmetatable({ hp = 9 }, { __index = class })
  local agent = t.agent(bt.priority {
    bt.when { bt.member { "hp", "<", 3 }, bt.idle { name = "flee" } },
    bt.when { function(_, c) return c.agent:hurt() end, bt.idle { name = "limp" } },
    bt.idle { name = "walk" },
  }, { host = host })
  for _, step in ipairs { { 9, "walk" }, { 4, "limp" }, { 2, "flee" } } do
    host.hp = step[1]
    t.equal({ agent:tick(1) }, { bt.RUNNING })
    t.equal(agent:running(), { step[2] })
  end
end)

t.case("a save moves into another agent, and a bad one changes nothing", function()
  local tree = bt.sequence { function(bb) bb.roll = math.random(1e6) end, bt.wait { 2 } }
  local first, second = t.agent(tree, { seed = 5 }), t.agent(tree, { seed = 6 })
  first:tick(1)
  local saved = first:save()
  t.raises(function() second:restore(saved:sub(1, -2)) end)
  t.equal(second.now, 0)
  second:restore(saved)
  for _ = 1, 4 do t.equal({ second:tick(1), second.bb.roll }, { first:tick(1), first.bb.roll }) end
  first.bb.callback = function() end
  t.raises(function() first:save() end, "bb.callback")
end)

t.case("a request knows its agent, and a late result is dropped", function()
  local asked
  local agent = t.agent(bt.request { "scan", { 1 } }, { services = { scan = { start = function(req) asked = req end } } })
  agent:tick(1)
  t.equal({ asked.agent, asked.arg }, { agent, { 1 } })
  agent:halt()
  t.equal(asked:finish(bt.SUCCESS), false)
end)

t.case("a runaway leaf is the agent's error, not the case's", function()
  local status, err = t.agent(function() repeat until false end):tick(1)
  t.equal(status, bt.FAILURE)
  t.contains(err, "CallInstructions")
end)

t.case("t.equal follows cycles", function()
  local a, b = {}, {}
  a.next, b.next = a, b
  t.equal(a, b)
  b.more = 1
  t.raises(function() t.equal(a, b) end, "at .more: got nil, want 1")
end)

t.case("a save is refused by a tree of the same shape that sets another key", function()
  local saved = t.agent(bt.set { "x", 1 }):save()
  t.agent(bt.set { "x", 1 }):restore(saved)
  t.raises(function() t.agent(bt.set { "y", 1 }):restore(saved) end, "another tree")
end)
