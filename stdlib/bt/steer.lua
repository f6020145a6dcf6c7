-- Steering and geometry on bt.vec. These are plain functions, for use inside a leaf.
local bt = require "bt"

---@class bt.steer
local steer = {}

---The two axes that span the ground.
---@alias bt.Plane "xy"|"xz"

local STILL, EAST = bt.vec(0, 0, 0), bt.vec(1, 0, 0)

---Returns the velocity that heads straight for the target, or zero when on it.
---@param position bt.Vec
---@param target bt.Vec
---@param speed number
---@return bt.Vec
function steer.seek(position, target, speed)
  return (target - position):normalized() * speed
end

---Returns the velocity that heads straight away from the threat, or along x when on it.
---@param position bt.Vec
---@param threat bt.Vec
---@param speed number
---@return bt.Vec
function steer.flee(position, threat, speed)
  if position == threat then return EAST * speed end
  return (position - threat):normalized() * speed
end

---Is like seek, but slows down evenly within `radius` of the target.
---@param position bt.Vec
---@param target bt.Vec
---@param speed number
---@param radius number
---@return bt.Vec
function steer.arrive(position, target, speed, radius)
  local distance = position:distance(target)
  if distance < radius then return steer.seek(position, target, speed * distance / radius) end
  return steer.seek(position, target, speed)
end

---Is like seek, but aims at where the target will be in the time that it takes to cover the gap.
---@param position bt.Vec
---@param target bt.Vec
---@param target_velocity bt.Vec
---@param speed number
---@return bt.Vec
function steer.pursue(position, target, target_velocity, speed)
  if speed <= 0 then return STILL end
  return steer.seek(position, target + target_velocity * (position:distance(target) / speed), speed)
end

---Returns a push away from the others. Each adds from 0 at `radius` up to 1 when very close.
---One at the very same position adds nothing, so the list may hold the agent's own.
---@param position bt.Vec
---@param others bt.Vec[]
---@param radius number
---@return bt.Vec
function steer.separate(position, others, radius)
  local push = STILL
  for _, other in ipairs(others) do
    local distance = position:distance(other)
    if distance < radius then push = push + (position - other):normalized() * (1 - distance / radius) end
  end
  return push
end

---Returns `from` moved toward `to` by at most `most`. It suits positions and velocities alike.
---@param from bt.Vec
---@param to bt.Vec
---@param most number
---@return bt.Vec
function steer.step(from, to, most)
  if from:distance(to) <= most then return to end
  return from + steer.seek(from, to, most)
end

---Returns a vector turned on the ground, from x toward the plane's other axis.
---@param v bt.Vec
---@param degrees number
---@param plane? bt.Plane "xy" if left out.
---@return bt.Vec
function steer.turn(v, degrees, plane)
  local cos, sin = math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
  if degrees % 90 == 0 then cos, sin = math.floor(cos + 0.5), math.floor(sin + 0.5) end -- exact
  if plane == "xz" then return bt.vec(v.x * cos - v.z * sin, v.y, v.x * sin + v.z * cos) end
  if plane ~= nil and plane ~= "xy" then error('steer.turn: the plane must be "xy" or "xz"', 2) end
  return bt.vec(v.x * cos - v.y * sin, v.x * sin + v.y * cos, v.z)
end

---Says whether a point lies in a cone of sight that is `degrees` wide in all.
---@param position bt.Vec
---@param facing bt.Vec
---@param point bt.Vec
---@param range number
---@param degrees number
---@return boolean
function steer.in_view(position, facing, point, range, degrees)
  local distance = position:distance(point)
  if distance > range then return false end
  return degrees >= 360 or facing:normalized():dot(point - position) >= distance * math.cos(math.rad(degrees / 2))
end

---Returns a point drawn evenly from a disc on the ground. A condition cannot call it.
---@param center bt.Vec
---@param radius number
---@param plane? bt.Plane "xy" if left out.
---@return bt.Vec
function steer.random_point(center, radius, plane)
  local distance = radius * math.sqrt(math.random())
  return center + steer.turn(EAST * distance, 360 * math.random(), plane)
end

return steer
