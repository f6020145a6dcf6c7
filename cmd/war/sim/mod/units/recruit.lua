-- Two recruits of a squad charge at a time. Six blows make a veteran.
local bt, tactics = require "bt", require "tactics"

local function is_seasoned(_, c) return c.agent:blows() >= 6 end

local function promote(_, c)
  c.agent:promote()
  c:become("veteran")
end

local hold = tactics.fight("hold", function(c, enemy)
  if c.agent:position():distance(enemy:position()) > 3 then c.agent:stand() else c.agent:attack(enemy) end
end)

return bt.tree { name = "recruit", shared = {},
  bt.priority {
    bt.conditional { is_seasoned, promote },
    tactics.survive,
    bt.when { tactics.has_target, bt.priority { bt.claim { "charge", slots = 2, tactics.charge }, hold } },
    tactics.advance,
  },
}
