-- What several kinds have in common. A squad's board has `contact`, the place where one of them last
-- saw an enemy, and `focus`, the enemy whom their captain wants dead.
local bt = require "bt"

local SIGHT = 12

local tactics = {}

-- Picks the best enemy in sight as bb.target, tells the squad where it is, and returns it.
local function look(bb, c)
  local here, best, best_score = c.agent:position(), nil, -math.huge
  for _, enemy in ipairs(c.agent:enemies(SIGHT)) do
    local score = enemy:threat() * 2 + (1 - enemy:health()) * 5 - here:distance(enemy:position())
    if enemy == c.shared.focus then score = score + 4 end
    if enemy == bb.target then score = score + 1 end
    if score > best_score then best, best_score = enemy, score end
  end
  bb.target = best
  if best then c.shared.contact = best:position() end
  return best
end

-- Goes to where the squad has seen an enemy, and else on across the field.
function tactics.march(c)
  local contact = c.shared.contact
  if contact and c.agent:position():distance(contact) < 4 then c.shared.contact = nil end
  c.agent:move_to(c.shared.contact or c.agent:goal())
end

tactics.advance = bt.action { name = "advance", function(bb, c)
  look(bb, c)
  tactics.march(c)
  return bt.RUNNING
end }

-- Makes an action that calls engage(c, enemy) with the best enemy of the moment.
function tactics.fight(name, engage)
  return bt.action { name = name, function(bb, c)
    local enemy = look(bb, c)
    if enemy then engage(c, enemy) end
    return bt.RUNNING
  end }
end

tactics.charge = tactics.fight("charge", function(c, enemy) c.agent:attack(enemy) end)

function tactics.has_target(bb) return bb.target end

local function is_hurt(_, c) return c.agent:health() < 0.3 end

-- A unit may cross into another zone at any of these waits, and goes on there.
local function retreat(bb, c)
  local danger = bb.target and bb.target:alive() and bb.target:position() or c.agent:goal()
  local away = (c.agent:position() - danger):normalized()
  bb.target = nil
  for leg = 1, 3 do
    c.agent:flee_to(c.agent:position() + away * (4 * leg))
    c:wait(0.8)
  end
  c.agent:rest()
  repeat c:wait(1) until c.agent:health() > 0.8
end

tactics.survive = bt.conditional { is_hurt, bt.task { retreat } }

-- Makes the tree of a kind that fights in the given way, and has nothing else to do.
function tactics.soldier(name, fight)
  return bt.tree { name = name, shared = {},
    bt.priority { tactics.survive, bt.when { tactics.has_target, fight }, tactics.advance },
  }
end

return tactics
