-- A breadth-first search with sparse keys, and recursion.
local STEPS = { 1, -1, 1000, -1000 }

local function is_open(cell) return (cell % 1000 * 3 + math.floor(cell / 1000) * 5) % 7 ~= 0 end

local function length(came_from, cell)
  if came_from[cell] == cell then return 0 end
  return 1 + length(came_from, came_from[cell])
end

return function(bb, c)
  bb.turn = (bb.turn or c.id) + 1
  local start = (50 + bb.turn % 9) * 1000 + 50 + bb.turn % 5
  local came_from, frontier, head = { [start] = start }, { start }, 1
  while frontier[head] and head <= 12 do
    local cell = frontier[head]
    head = head + 1
    for _, step in ipairs(STEPS) do
      local beside = cell + step
      if not came_from[beside] and is_open(beside) then
        came_from[beside] = cell
        frontier[#frontier + 1] = beside
      end
    end
  end
  bb.sum = bb.sum + #frontier + length(came_from, frontier[#frontier])
end
