-- A planner's step: copy a state deeply, change it, and walk it with an iterator of the mod's own.
local function copy(value)
  if type(value) ~= "table" then return value end
  local twin = {}
  for key, item in pairs(value) do twin[key] = copy(item) end
  return twin
end

local function backwards(list)
  local i = #list + 1
  return function()
    i = i - 1
    if i > 0 then return i, list[i] end
  end
end

local START = { wood = 2, tools = { axe = true, saw = false }, route = { 3, 8, 5, 1 } }

return function(bb, c)
  local state = copy(bb.state or START)
  state.wood = (state.wood + c.id) % 11
  table.insert(state.route, 1, state.wood)
  table.remove(state.route)
  for i, stop in backwards(state.route) do bb.sum = bb.sum + i * stop end
  bb.state = state
end
