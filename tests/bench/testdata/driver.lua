-- Runs one of the leaves for many agents without btlua, in any Lua 5.1. It returns a function that
-- plays some updates and gives the checksum. As a program, it prints that and the CPU seconds.
local path, count, warm_up, updates = ...
local leaf, is_task = dofile(path), path:find "task_[^/]*$"

local boards, contexts, tasks = {}, {}, {}
for id = 1, tonumber(count) do
  boards[id], contexts[id] = { sum = 0 }, { id = id, yield = coroutine.yield }
  tasks[id] = is_task and coroutine.wrap(leaf)
end

local function play(times)
  for _ = 1, times do
    for id = 1, #boards do (tasks[id] or leaf)(boards[id], contexts[id]) end
  end
  local sum = 0
  for _, bb in ipairs(boards) do sum = sum + bb.sum end
  return sum
end

if not updates then return play end
play(tonumber(warm_up))
local began = os.clock()
local sum = play(tonumber(updates))
print(("%.17g %.6f"):format(sum, os.clock() - began))
