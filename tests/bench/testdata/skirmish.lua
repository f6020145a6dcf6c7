-- The skirmish workload: a soldier who patrols, fights, flees and heals, written as a modder would.
local bt = require "bt"
local world = require "world"

local min, max, floor = math.min, math.max, math.floor

local CONFIG = {
  sight = 30,
  arrival = 1.5,
  speed = { walk = 4, run = 7 },
  health = { low = 30, rested = 80 },
}

local WEAPONS = {
  { name = "dagger", range = 3, damage = 9 },
  { name = "spear", range = 7, damage = 6 },
  { name = "bow", range = 18, damage = 3 },
}

local ROUTE = { bt.vec(-30, -30, 0), bt.vec(30, -30, 0), bt.vec(30, 30, 0), bt.vec(-30, 30, 0) }
local COVER = { bt.vec(-40, 0, 0), bt.vec(40, 5, 0), bt.vec(0, 42, 0), bt.vec(5, -38, 0), bt.vec(22, 24, 0) }
local ROCKS = {
  { at = bt.vec(0, -28, 0), radius = 5 },
  { at = bt.vec(27, 3, 0), radius = 4 },
  { at = bt.vec(-12, 12, 0), radius = 6 },
}

local function clamp(x, low, high)
  return max(low, min(high, x))
end

local function nearest(points, from)
  local best, best_distance = nil, math.huge
  for _, point in ipairs(points) do
    local distance = from:distance(point)
    if distance < best_distance then
      best, best_distance = point, distance
    end
  end
  return best, best_distance
end

local function avoid_rocks(position)
  local push = bt.vec(0, 0, 0)
  for _, rock in ipairs(ROCKS) do
    local away = position - rock.at
    local gap = away:length() - rock.radius
    if gap < 2 then
      push = push + away:normalized() * (2 - gap) * 0.4
    end
  end
  return push
end

-- Takes one step towards the goal, and says whether the soldier is there.
local function steer(c, goal, speed)
  local me = c.agent
  local position = me.position
  local offset = goal - position
  if offset:length() <= CONFIG.arrival then return true end
  local direction = (offset:normalized() + avoid_rocks(position)):normalized()
  local tiredness = clamp(me.health / 100, 0.5, 1)
  me:move(direction * (speed * tiredness * world.footing(position) * c.dt))
  return false
end

local function weapon_for(distance)
  for i = 1, #WEAPONS do
    if distance <= WEAPONS[i].range then return WEAPONS[i] end
  end
end

local function health_below(level)
  return function(_, c) return c.agent.health < level end
end

local function sees_enemy(_, c)
  local enemy = c.agent.enemy
  return enemy ~= nil and enemy.health > 0 and c.agent.position:distance(enemy.position) < CONFIG.sight
end

local function in_reach(_, c)
  return weapon_for(c.agent:distance_to(c.agent.enemy)) ~= nil
end

local function pick_cover(bb, c)
  bb.cover = nearest(COVER, c.agent.position)
  bb.mood = "afraid"
end

local function go_to(key, speed)
  return function(bb, c)
    return steer(c, bb[key], speed) and bt.SUCCESS or bt.RUNNING
  end
end

local function heal(bb, c)
  c.mem.waited = (c.mem.waited or 0) + c.dt
  c.agent:heal(c.args.rate * c.dt * min(c.mem.waited, 2))
  if c.agent.health < CONFIG.health.rested then return bt.RUNNING end
  bb.mood = "calm"
  return bt.SUCCESS
end

local function strike(bb, c)
  local me = c.agent
  local weapon = weapon_for(me:distance_to(me.enemy))
  local damage = weapon.damage + math.random(0, 3)
  if bb.mood == "angry" then damage = floor(damage * 1.5) end
  me:attack(me.enemy, damage)
  bb.dealt = bb.dealt + damage
  bb.weapon = weapon.name
  bb.mood = bb.dealt % 3 == 0 and "angry" or "calm"
end

local function circle(_, c)
  local me, enemy = c.agent, c.agent.enemy
  local angle = c.now * 0.8 + c.id
  local spot = enemy.position + bt.vec(math.cos(angle), math.sin(angle), 0) * 5
  steer(c, me.position:lerp(spot, 0.9), CONFIG.speed.run)
end

local function patrol(bb, c)
  if steer(c, ROUTE[bb.waypoint], CONFIG.speed.walk) then
    bb.waypoint = bb.waypoint % #ROUTE + 1
    bb.laps = bb.laps + 1 / #ROUTE
  end
  return bt.RUNNING
end

return bt.tree {
  blackboard = { waypoint = 1, laps = 0, dealt = 0, mood = "calm" },
  bt.priority {
    bt.sequence { name = "retreat",
      bt.condition { health_below(CONFIG.health.low) },
      pick_cover,
      go_to("cover", CONFIG.speed.run),
      bt.action { heal, args = { rate = 15 } },
    },
    bt.when { sees_enemy, bt.loop { bt.selector { name = "fight",
      bt.cooldown { seconds = 0.6, bt.sequence { bt.condition { in_reach }, strike } },
      circle,
    } } },
    patrol,
  },
}
