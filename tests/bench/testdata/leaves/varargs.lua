-- Varargs, select, unpack and multiple results.
local function total(...)
  local sum = 0
  for i = 1, select("#", ...) do sum = sum + (select(i, ...) or 0) end
  return sum
end

local function bounds(...)
  local values = { ... }
  return math.min(unpack(values)), math.max(...), #values
end

local function bind(f, first) return function(...) return f(first, ...) end end

local function doubled(n, ...)
  if n then return n * 2, doubled(...) end
end

return function(bb, c)
  bb.turn = (bb.turn or c.id) + 1
  local low, high, count = bounds(doubled(bb.turn % 9, 4, bb.turn % 5, 7))
  local with_bonus = bind(total, 10)
  bb.sum = bb.sum + with_bonus(low, nil, high, count) + total(bounds(low, 3))
end
