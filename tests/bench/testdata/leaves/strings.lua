-- String keys, pairs, format and find.
local GOODS = { "iron_ore", "oak_log", "gold_ore", "wheat", "pine_log", "wool" }

return function(bb, c)
  bb.stock, bb.turn = bb.stock or {}, (bb.turn or c.id) + 1
  local stock, good = bb.stock, GOODS[bb.turn % #GOODS + 1]
  local key = good .. ":" .. bb.turn % 2
  stock[key] = (stock[key] or 0) + 1
  local ore = 0
  for name, count in pairs(stock) do
    if name:find("_ore", 1, true) then ore = ore + count end
  end
  bb.label = string.format("%s x%d (%.1f%%)", good, stock[key], ore / 4)
  bb.sum = bb.sum + #bb.label + ore
end
