-- Method calls on objects of classes with inheritance.
local function class(parent)
  local new = setmetatable({}, parent)
  new.__index = new
  return new
end

local Item = class()
function Item.new(kind, weight) return setmetatable({ weight = weight, wear = 0 }, kind) end
function Item:value() return self.weight * 2 - self.wear end
function Item:use() self.wear = (self.wear + 1) % 9 end

local Weapon = class(Item)
function Weapon:damage() return self.weight + 3 end
function Weapon:value() return Item.value(self) + self:damage() end

local Bow = class(Weapon)
function Bow:damage() return Weapon.damage(self) * 2 end

local Pack = class()
function Pack.new() return setmetatable({ items = {}, count = 0 }, Pack) end
function Pack:add(item)
  self.count = self.count + 1
  self.items[self.count] = item
  return self
end
function Pack:appraise()
  local total = 0
  for i = 1, self.count do
    local item = self.items[i]
    item:use()
    total = total + item:value()
  end
  return total
end

return function(bb, c)
  if not bb.pack then
    bb.pack = Pack.new()
    for i = 1, 2 do bb.pack:add(Item:new(i)):add(Weapon:new(c.id % 5)):add(Bow:new(i + 2)) end
  end
  bb.sum = bb.sum + bb.pack:appraise()
end
