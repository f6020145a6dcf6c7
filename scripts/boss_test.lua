local t = require "bt.test"

-- Returns the agent, the game's object for it, and the list of what it did.
local function new_boss(hp)
  local deeds = {}
  local function note(_, deed) deeds[#deeds + 1] = deed end
  local body = { hp = hp, say = note, strike = note }
  return t.agent("boss.lua", { host = body, seed = 1 }), body, deeds
end

local function fight(boss, seconds)
  for _ = 1, seconds * 4 do boss:tick(0.25) end
end

t.case("a calm boss swipes while its slam cools down", function()
  local boss, _, deeds = new_boss(100)
  fight(boss, 8)
  t.equal(deeds, { "slam", "swipe", "swipe", "swipe", "slam" })
end)

t.case("a wound interrupts the attack, and the boss roars once", function()
  local boss, body, deeds = new_boss(100)
  fight(boss, 1)
  body.hp = 40
  fight(boss, 2)
  t.contains(boss:running(), "enraged")
  t.equal(deeds, { "Enough!", "swipe" })
end)

t.case("an enraged boss never follows one heavy attack with another", function()
  local boss, _, deeds = new_boss(40)
  fight(boss, 60)
  t.contains(deeds, "firestorm")
  for i = 2, #deeds - 1 do
    t.equal(deeds[i] == "swipe" or deeds[i + 1] == "swipe", true, "after deed " .. i)
  end
end)

t.case("healing does not calm the boss", function()
  local boss, body = new_boss(40)
  fight(boss, 1)
  body.hp = 100
  fight(boss, 1)
  t.equal(boss.bb.phase, "enraged")
end)

t.case("a dead boss does nothing", function()
  local boss, body, deeds = new_boss(100)
  fight(boss, 1)
  body.hp = 0
  fight(boss, 5)
  t.equal(boss:running(), { "boss", "dead", "lie" })
  t.equal(deeds, {})
end)
