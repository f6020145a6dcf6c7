-- Guards break off their rounds every so often, and stand still for a cup of tea.
local bt = require "bt"
local patch = require "bt.patch"
local act = require "base:actions"

local tea = bt.sequence { name = "tea",
  act.enter("tea", { "Time for tea.", "Just the one cup." }),
  bt.wait { 2, 4 },
}

return bt.mod { function(tree)
  return patch.before(tree, "patrol", bt.cooldown { seconds = 20, tea })
end }
