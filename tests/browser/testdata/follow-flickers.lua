local bt = require "bt"
local top = { name = "root" }
for i = 1, 20 do
  top[i] = bt.when { name = "mode_" .. i, bt.compare { "mode", "==", i }, bt.sequence { bt.wait { 1 }, bt.wait { 1 } } }
end
top[21] = bt.loop { name = "patrol",
  bt.sequence { name = "round", bt.sequence { name = "leg", bt.sequence { name = "go", bt.wait { 0.5, name = "walk" } } } },
}
return bt.tree { blackboard = { mode = 0 }, bt.priority(top) }
