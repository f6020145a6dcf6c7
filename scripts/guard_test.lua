local bt = require "bt"
local t = require "bt.test"

local COIN, PLAYER = bt.vec(7, 3, 0), bt.vec(20, 3, 0)

local function patrolling_guard()
  local guard = t.agent("guard.lua", { blackboard = { player = PLAYER }, services = { move = t.mover } })
  guard:tick(0.1)
  return guard
end

local function pass(guard, seconds)
  for _ = 1, seconds * 10 do guard:tick(0.1) end
end

t.case("the guard walks to the gate, then to the tower", function()
  local guard = patrolling_guard()
  t.equal(guard:running(), { "guard", "patrol", "walk_to_gate" })
  pass(guard, 3)
  t.equal(guard:running(), { "guard", "patrol", "walk_to_tower" })
end)

t.case("a noise stops the patrol mid-step", function()
  local guard = patrolling_guard()
  guard:send("noise", COIN)
  guard:tick(0.1)
  t.contains(guard:trace(), "halt walk_to_gate lower_priority")
  t.equal(guard:running(), { "guard", "investigate", "walk_to_noise" })
end)

t.case("the guard looks around where the noise was, then patrols again", function()
  local guard = patrolling_guard()
  guard:send("noise", COIN)
  pass(guard, 5)
  t.equal(guard.bb.position, COIN)
  t.contains(guard:running(), "look_around")
  pass(guard, 3)
  t.contains(guard:running(), "patrol")
end)

t.case("the guard chases on sight, and no noise distracts from that", function()
  local guard = patrolling_guard()
  guard.bb.player_visible = true
  guard:tick(0.1)
  t.contains(guard:running(), "chase")
  guard:send("noise", COIN)
  guard:tick(0.1)
  t.contains(guard:running(), "chase")
end)

t.case("the guard gives up a second after losing sight", function()
  local guard = patrolling_guard()
  guard.bb.player_visible = true
  guard:tick(0.1)
  guard.bb.player_visible = false
  pass(guard, 1)
  t.contains(guard:running(), "chase")
  guard:tick(0.1)
  t.contains(guard:trace(), "halt run self")
  t.contains(guard:running(), "patrol")
end)
