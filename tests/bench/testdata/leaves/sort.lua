-- Eight records built and sorted with a closure.
return function(bb, c)
  bb.turn = (bb.turn or c.id) + 1
  local x, y, targets = bb.turn % 13, bb.turn % 7, {}
  for i = 1, 8 do
    table.insert(targets, { id = i, x = (bb.turn * i) % 19, y = (bb.turn + i * i) % 17 })
  end
  local function distance(target) return (target.x - x) ^ 2 + (target.y - y) ^ 2 end
  table.sort(targets, function(a, b)
    local to_a, to_b = distance(a), distance(b)
    if to_a ~= to_b then return to_a < to_b end
    return a.id < b.id
  end)
  bb.sum = bb.sum + targets[1].id * 10 + targets[8].id
end
