local bt = require "bt"
local t = require "bt.test"

local function walking_scout()
  local scout = t.agent("scout.lua", { blackboard = { destination = bt.vec(4, 0, 0) }, services = { move = t.mover } })
  scout:tick(0.5)
  return scout
end

t.case("the scout turns while walking", function()
  local scout = walking_scout()
  t.equal(scout.bb.facing, bt.vec(0, 1, 0))
  for _ = 1, 3 do scout:tick(0.5) end
  t.equal(scout.bb.facing, bt.vec(-1, 0, 0))
  t.contains(scout:running(), "walk")
end)

t.case("arriving ends the watch", function()
  local scout = walking_scout()
  for _ = 1, 3 do scout:tick(0.5) end
  t.equal(scout:tick(0.5), bt.SUCCESS)
  t.equal(scout.bb.position, bt.vec(4, 0, 0))
  t.equal(scout:running(), {})
end)

t.case("an order to halt stops the walk and the watch", function()
  local scout = walking_scout()
  scout.bb.halted = true
  scout:tick(0.5)
  t.equal(scout:running(), { "scout", "stand" })
  local position = scout.bb.position
  scout:tick(0.5)
  t.equal(scout.bb.position, position)
end)
