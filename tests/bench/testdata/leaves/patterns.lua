-- Parsing an order and filling in a line of dialogue: match, gmatch, gsub.
local ORDERS = { "  move x=12 y=40 ", "attack target=7 range=15", " guard x=3 y=9 radius=25" }
local LINE = "$name will $verb, at once!"

return function(bb, c)
  bb.turn = (bb.turn or c.id) + 1
  local order = ORDERS[bb.turn % #ORDERS + 1]:match "^%s*(.-)%s*$"
  local verb, rest = order:match "^(%a+) (.*)"
  local total = 0
  for key, value in rest:gmatch "(%a+)=(%d+)" do total = total + tonumber(value) + #key end
  local line = LINE:gsub("%$(%a+)", { name = "guard " .. c.id, verb = verb })
  line = line:sub(1, 1):upper() .. line:sub(2)
  bb.sum = bb.sum + total + #line + line:byte(1)
end
