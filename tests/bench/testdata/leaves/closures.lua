-- filter, map and fold with closures.
local function filter(list, keep)
  local kept = {}
  for _, item in ipairs(list) do
    if keep(item) then kept[#kept + 1] = item end
  end
  return kept
end

local function map(list, change)
  local changed = {}
  for i, item in ipairs(list) do changed[i] = change(item) end
  return changed
end

local function fold(list, result, join)
  for _, item in ipairs(list) do result = join(result, item) end
  return result
end

local function above(least) return function(n) return n > least end end

local PRICES = { 4, 18, 7, 25, 11, 2, 30, 9, 14, 21, 6, 16 }

return function(bb, c)
  bb.turn = (bb.turn or c.id) + 1
  local tax, seen = bb.turn % 4, 0
  local taxed = map(filter(PRICES, above(bb.turn % 15)), function(price)
    seen = seen + 1
    return price + tax
  end)
  local total = fold(taxed, 0, function(a, b) return a + b end)
  bb.sum = bb.sum + total + seen
end
