local bt = require "bt"
local t = require "bt.test"

local function pass(villager, seconds)
  for _ = 1, seconds * 4 do villager:tick(0.25) end
end

-- Returns a villager on the way to the well, and the list of what it says.
local function new_villager()
  local said = {}
  local villager = t.agent("villager.lua", {
    host = { say = function(_, text) said[#said + 1] = text end },
    services = { move = t.mover },
  })
  pass(villager, 1)
  return villager, said
end

t.case("the villager brings a bucket home", function()
  local villager = new_villager()
  pass(villager, 4)
  t.equal(villager.bb.buckets, 1)
end)

t.case("hunger must clearly beat the work before the villager eats", function()
  local villager = new_villager()
  pass(villager, 15)
  t.equal(villager.bb.hunger, 16)
  t.contains(villager:running(), "work")
  pass(villager, 1)
  t.contains(villager:running(), "eat")
  pass(villager, 3)
  t.contains(villager:running(), "work")
end)

t.case("a greeting interrupts the work, and a question gets an answer", function()
  local villager, said = new_villager()
  villager:send("greeting", "Ada")
  villager:tick(0.25)
  t.contains(villager:trace(), "halt fetch_water lower_priority")
  villager:send("question", "dragons")
  villager:tick(0.25)
  t.equal(said, { "Good day, Ada.", "I know nothing of dragons." })
end)

t.case("the villager does not wait long for a question", function()
  local villager, said = new_villager()
  villager:send("greeting")
  pass(villager, 4)
  t.equal(said, { "Good day, stranger.", "Well, I must get on." })
  t.contains(villager:running(), "work")
end)

t.case("the villager sleeps at home from dusk to dawn, whoever calls", function()
  local villager, said = new_villager()
  villager:send("dusk")
  pass(villager, 3)
  villager:send("greeting", "Ada")
  pass(villager, 3)
  t.equal(said, {})
  t.equal(villager.bb.position, bt.vec(0, 0, 0))
  villager:send("dawn")
  pass(villager, 1)
  t.contains(villager:running(), "work")
end)
