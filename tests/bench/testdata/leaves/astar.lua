-- A* over a small map, with a binary heap.
local ROWS = { "......", ".##.#.", "...#..", ".#...#", ".#.#..", "......" }
local SIZE, WALLS = #ROWS, {}
for y, row in ipairs(ROWS) do
  WALLS[y] = {}
  for x = 1, SIZE do WALLS[y][x] = row:sub(x, x) == "#" end
end
local MOVES = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }

local function push(heap, node)
  local i = #heap + 1
  heap[i] = node
  while i > 1 do
    local parent = math.floor(i / 2)
    if heap[parent].rank <= heap[i].rank then break end
    heap[parent], heap[i] = heap[i], heap[parent]
    i = parent
  end
end

local function pop(heap)
  local top, count = heap[1], #heap - 1
  heap[1] = heap[count + 1]
  heap[count + 1] = nil
  local i = 1
  while i * 2 <= count do
    local child = i * 2
    if child < count and heap[child + 1].rank < heap[child].rank then child = child + 1 end
    if heap[i].rank <= heap[child].rank then break end
    heap[child], heap[i] = heap[i], heap[child]
    i = child
  end
  return top
end

local function route_cost(from_x, to_x, to_y)
  local open, best = {}, {}
  push(open, { x = from_x, y = 1, cost = 0, rank = 0 })
  while #open > 0 do
    local node = pop(open)
    if node.x == to_x and node.y == to_y then return node.cost end
    for _, move in ipairs(MOVES) do
      local x, y, cost = node.x + move[1], node.y + move[2], node.cost + 1
      local key = y * SIZE + x
      if WALLS[y] and WALLS[y][x] == false and cost < (best[key] or math.huge) then
        best[key] = cost
        push(open, { x = x, y = y, cost = cost, rank = cost + math.abs(to_x - x) + math.abs(to_y - y) })
      end
    end
  end
end

return function(bb, c)
  bb.turn = (bb.turn or c.id) + 1
  local cost = route_cost(bb.turn % SIZE + 1, bb.turn % 5 + 1, SIZE)
  bb.sum = bb.sum + cost
end
