-- A task that waits inside a helper.
local function walk(bb, c, goal)
  while bb.x ~= goal do
    bb.x = bb.x + (goal > bb.x and 1 or -1)
    bb.sum = bb.sum + bb.x
    c:yield()
  end
end

return function(bb, c)
  bb.x = 0
  local carried = 0
  while true do
    walk(bb, c, 3 + c.id % 5)
    carried = carried + 1
    walk(bb, c, 0)
    bb.sum = bb.sum + carried
  end
end
