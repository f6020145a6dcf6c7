-- An influence map: a grid of rows that spreads and fades.
local SIZE = 6

local function new_grid()
  local grid = {}
  for y = 1, SIZE do
    grid[y] = {}
    for x = 1, SIZE do grid[y][x] = 0 end
  end
  return grid
end

return function(bb, c)
  bb.grid, bb.turn = bb.grid or new_grid(), (bb.turn or c.id) + 1
  local grid, peak = bb.grid, 0
  grid[bb.turn % SIZE + 1][bb.turn % 5 + 1] = 200
  for y = 2, SIZE - 1 do
    local row = grid[y]
    for x = 2, SIZE - 1 do
      row[x] = math.floor((row[x - 1] + row[x + 1] + grid[y - 1][x] + grid[y + 1][x] + row[x]) / 6)
      peak = math.max(peak, row[x])
    end
  end
  bb.sum = bb.sum + peak
end
