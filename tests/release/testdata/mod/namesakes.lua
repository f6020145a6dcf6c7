-- Frozen tables that a save gives the same name, so that only their numbers tell them apart.
local bt = require "bt"

local function keeper(key)
  local OWN, KEYED = { key }, { [{ 1 }] = 1, [{ 2 }] = 2 }
  return bt.action { args = { key }, function(bb, c)
    local second = next(KEYED, (next(KEYED)))
    bb[key] = bb[key] or { OWN, c.args, second }
    print(key, bb[key][1] == OWN, bb[key][2] == c.args, bb[key][3] == second)
    return bt.RUNNING
  end }
end

return bt.parallel { keeper "left", keeper "right" }
