-- Scoring a constant table of choices, each with functions of its own, and a set of tags.
local function clamp(x) return math.max(0, math.min(100, x)) end

local CHOICES = {
  { name = "eat", need = "hunger", tags = { "food" }, score = function(n) return n.hunger * 2 - n.fear end },
  { name = "sleep", need = "fatigue", tags = { "bed", "safe" }, score = function(n) return n.fatigue * 3 - n.hunger end },
  { name = "hide", need = "fear", tags = {}, score = function(n) return n.fear > 40 and n.fear * 4 or 0 end },
  { name = "chat", need = "boredom", tags = { "safe" }, score = function(n) return n.boredom + 10 end },
}

local function allowed(choice, tags)
  for _, tag in ipairs(choice.tags) do
    if not tags[tag] then return false end
  end
  return true
end

return function(bb, c)
  bb.needs = bb.needs or { hunger = c.id % 50, fatigue = 0, fear = 0, boredom = 0 }
  bb.tags = bb.tags or { food = true, bed = true }
  local needs = bb.needs
  for need, level in pairs(needs) do needs[need] = clamp(level + #need) end
  bb.tags.safe = needs.fear < 30 or nil
  local best, best_score = CHOICES[1], 0
  for _, choice in ipairs(CHOICES) do
    local score = allowed(choice, bb.tags) and choice.score(needs) or 0
    if score > best_score then best, best_score = choice, score end
  end
  needs[best.need], bb.doing = 0, best.name
  bb.sum = bb.sum + best_score
end
