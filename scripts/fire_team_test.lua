local bt = require "bt"
local t = require "bt.test"

local ENEMY = bt.vec(12, 0, 0)

local function new_team(crowd, group)
  local team = {}
  for i = 1, 4 do team[i] = crowd:agent { group = group } end
  return team
end

local function new_crowd() return t.crowd("fire_team.lua", { services = { move = t.mover } }) end

-- What each member does: the innermost node that has a name.
local function doing(team)
  local names = {}
  for i, member in ipairs(team) do names[i] = table.remove(member:running()) end
  return names
end

t.case("what one sees, the whole team acts on, and no other team", function()
  local crowd = new_crowd()
  local alpha, bravo = new_team(crowd, "alpha"), new_team(crowd, "bravo")
  alpha[1].bb.sees = ENEMY
  crowd:run(5)
  t.equal(crowd:shared("alpha").enemy, ENEMY)
  t.equal(doing(alpha), { "fire", "fire", "crossfire", "hold" })
  t.equal(doing(bravo), { "watch", "watch", "watch", "watch" })
end)

t.case("the roles move up when an attacker is hit", function()
  local crowd = new_crowd()
  local team = new_team(crowd, "alpha")
  crowd:shared("alpha").enemy = ENEMY
  crowd:run(5)
  team[1].bb.hurt = true
  crowd:run(5)
  t.equal(doing(team), { "take_cover", "fire", "fire", "crossfire" })
end)

t.case("a team that is restored has the same roles", function()
  local crowd, other = new_crowd(), new_crowd()
  new_team(crowd, "alpha")[4].bb.sees = ENEMY
  crowd:run(5)
  other:restore(crowd:save())
  other:run(1)
  t.equal(doing(other:agents()), { "fire", "crossfire", "hold", "fire" })
end)

t.case("the team stands down when the world's enemy falls", function()
  local crowd = t.crowd("fire_team.lua", { world = "fire_team.world.lua" })
  local team = new_team(crowd)
  crowd:run(4)
  t.contains(doing(team), "crossfire")
  crowd:run(3)
  t.equal(doing(team), { "take_cover", "watch", "watch", "watch" })
end)
