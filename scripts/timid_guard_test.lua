local bt = require "bt"
local t = require "bt.test"

local PLAYER = bt.vec(3, 0, 0)

local function chasing_guard()
  local said = {}
  local guard = t.agent("timid_guard.lua", {
    blackboard = { position = bt.vec(0, 0, 0), player = PLAYER, player_visible = true, health = 100 },
    host = { say = function(_, text) said[#said + 1] = text end },
    services = { move = t.mover },
  })
  guard:tick(0.1)
  return guard, said
end

t.case("the guard calls for help once, then chases as before", function()
  local guard, said = chasing_guard()
  guard:tick(0.1)
  t.equal(said, { "Intruder!" })
  t.contains(guard:running(), "chase")
end)

t.case("a hurt guard drops the chase, and hides far from the player", function()
  local guard = chasing_guard()
  guard.bb.health = 20
  guard:tick(0.1)
  t.contains(guard:running(), "flee")
  for _ = 1, 40 do guard:tick(0.1) end
  t.equal(guard:running(), { "guard", "hide" })
  t.equal(guard.bb.position:distance(PLAYER) >= 15, true)
end)
