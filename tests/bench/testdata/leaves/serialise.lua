-- Writing nested tables as text, with table.concat.
local function write(value, out)
  local kind = type(value)
  if kind == "string" then
    out[#out + 1] = '"' .. value .. '"'
  elseif kind ~= "table" then
    out[#out + 1] = tostring(value)
  else
    out[#out + 1] = "{"
    for key, item in pairs(value) do
      if type(key) == "string" then out[#out + 1] = key .. "=" end
      write(item, out)
      out[#out + 1] = ","
    end
    out[#out + 1] = "}"
  end
  return out
end

return function(bb, c)
  bb.sheet = bb.sheet or { name = "scout", level = c.id, alive = true, at = { x = 1.5, y = 0 }, bag = { "rope", "map", 3 } }
  bb.sheet.at.y = bb.sheet.at.y + 7
  local text = table.concat(write(bb.sheet, {}))
  bb.sum = bb.sum + #text
end
