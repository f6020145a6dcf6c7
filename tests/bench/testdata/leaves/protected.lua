-- pcall around rules, of which some raise an error.
local function spend(purse, price)
  assert(type(price) == "number", "a price is a number")
  if price > purse.gold then error { missing = price - purse.gold } end
  if price == 0 then error("nothing is free", 0) end
  purse.gold = purse.gold - price
  return purse.gold
end

return function(bb, c)
  bb.purse, bb.turn = bb.purse or { gold = 0 }, (bb.turn or c.id) + 1
  bb.purse.gold = bb.purse.gold + 28
  for i = 1, 6 do
    local ok, result = pcall(spend, bb.purse, (bb.turn + i * 5) % 13)
    if ok then
      bb.sum = bb.sum + result
    else
      bb.sum = bb.sum + (type(result) == "table" and result.missing or #result)
    end
  end
end
