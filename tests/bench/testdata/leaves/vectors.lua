-- Steering with a vector class of the mod's own: arithmetic by metamethods.
local Vector = {}
Vector.__index = Vector

local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end

function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector.__sub(a, b) return vector(a.x - b.x, a.y - b.y) end
function Vector.__mul(a, factor) return vector(a.x * factor, a.y * factor) end
function Vector.__unm(a) return vector(-a.x, -a.y) end
function Vector.__eq(a, b) return a.x == b.x and a.y == b.y end
function Vector:length() return math.sqrt(self.x * self.x + self.y * self.y) end
function Vector:limited(most)
  local length = self:length()
  return length > most and self * (most / length) or self
end

return function(bb, c)
  if not bb.at then bb.at, bb.velocity, bb.goal = vector(c.id % 20, 0), vector(0, 0), vector(9, 14) end
  local wanted = (bb.goal - bb.at):limited(4)
  bb.velocity = bb.velocity + (wanted - bb.velocity):limited(1)
  bb.at = bb.at + bb.velocity * 0.5
  if bb.at == bb.goal or (bb.goal - bb.at):length() < 2 then bb.goal = -bb.goal end
  bb.sum = bb.sum + math.floor(bb.at.x * 16)
end
