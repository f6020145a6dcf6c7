-- A list of records kept in bb: add, decay, remove, score.
local function remember(threats, id, x, y)
  for _, threat in ipairs(threats) do
    if threat.id == id then
      threat.x, threat.y, threat.heat = x, y, threat.heat + 6
      return
    end
  end
  threats[#threats + 1] = { id = id, x = x, y = y, heat = 12 }
end

return function(bb, c)
  bb.threats, bb.turn = bb.threats or {}, (bb.turn or c.id) + 1
  local threats, turn = bb.threats, bb.turn
  remember(threats, turn * 7 % 23, turn % 17, turn % 11)
  for i = #threats, 1, -1 do
    local threat = threats[i]
    threat.heat = threat.heat - 1
    if threat.heat <= 0 then table.remove(threats, i) end
  end
  local best, best_score = nil, -math.huge
  for _, threat in ipairs(threats) do
    local score = threat.heat * 10 - math.abs(threat.x - 8) - math.abs(threat.y - 5)
    if score > best_score then best, best_score = threat, score end
  end
  bb.sum = bb.sum + best.id + #threats
end
