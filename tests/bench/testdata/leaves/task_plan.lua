-- A task that waits deep inside recursion and a loop over a table.
local PLAN = { { 2, { 1, 3 } }, 4, { { 2, 2 }, 1 } }

local function carry_out(step, bb, c)
  if type(step) == "number" then
    for stroke = 1, step do
      bb.sum = bb.sum + stroke
      c:yield()
    end
    return step
  end
  local done = 0
  for _, part in ipairs(step) do done = done + carry_out(part, bb, c) end
  return done
end

return function(bb, c)
  while true do
    local done = carry_out(PLAN, bb, c)
    bb.sum = bb.sum + done * c.id
  end
end
