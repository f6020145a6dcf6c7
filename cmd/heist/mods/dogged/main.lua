-- Guards keep up a chase for longer, and call for help more often.
local bt = require "bt"
local patch = require "bt.patch"

return bt.mod { function(tree)
  tree = patch.set(tree, "chase", "when", { grace = 3 })
  return patch.set(tree, "shout", { seconds = 2 })
end }
