-- A queue of jobs whose keys rise for ever.
local function push(queue, job)
  queue.last = queue.last + 1
  queue[queue.last] = job
end

local function pop(queue)
  local job = queue[queue.first]
  queue[queue.first] = nil
  queue.first = queue.first + 1
  return job
end

return function(bb, c)
  bb.jobs = bb.jobs or { first = 1, last = 0 }
  local jobs = bb.jobs
  for i = 1, 4 do push(jobs, (jobs.last + c.id) % 10 + i) end
  while jobs.last - jobs.first >= 10 do
    local job = pop(jobs)
    bb.sum = bb.sum + job
  end
end
