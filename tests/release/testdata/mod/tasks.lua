-- A task in each kind of wait. One that is in a stored save starts again, with its c.mem.
local bt = require "bt"

local function task(name, body)
  return bt.loop { bt.task { name = name, start = function() print(name, "start") end, function(bb, c)
    c.mem.entries = (c.mem.entries or 0) + 1
    print(name, "entry", c.mem.entries)
    print(name, body(bb, c))
  end } }
end

return bt.parallel {
  task("waits", function(_, c) c:wait(5); return c.now end),
  task("yields", function(_, c) for _ = 1, 7 do c:yield() end return c.now end),
  task("listens", function(_, c) return c:wait_for("bell")[1] end),
  task("asks", function(_, c) return select(3, pcall(c.request, c, "errand", "by task")) end),
}
