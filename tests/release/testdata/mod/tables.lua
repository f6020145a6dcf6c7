-- Tables of every shape. The first update builds them; later ones change them and print their order.
local bt = require "bt"

local Shape = {}
Shape.__index = Shape
function Shape:area() return self.w * self.h end
function Shape.__add(a, b) return a.w + b.w end
function Shape:__tostring() return "shape " .. self.w end

local function build(bb, c)
  local holes, sparse, deleted, queue = { 1, nil, 3, nil, 5 }, {}, {}, { first = 1, last = 0 }
  for _, key in ipairs { 1000, 3, -1, 0, 2.5, 1e15, 70, 1, 2 } do sparse[key] = key end
  for key in ("zulu alpha mike echo kilo"):gmatch "%a+" do deleted[key] = #key end
  deleted.alpha, deleted.echo = nil, nil
  local ring = { name = "one", next = { name = "two" } }
  ring.next.next, ring[ring.next] = ring, "by table"
  bb.holes, bb.sparse, bb.deleted, bb.queue, bb.ring, bb.same = holes, sparse, deleted, queue, ring, ring.next
  bb.keys = { [true] = 1, [false] = 2, [bt.vec(1, 2, 3)] = 3, [bt.BLOCKED] = 4, [bb.foe] = 5, [c.agent] = 6, [""] = 7 }
  bb.values = { 0.1, -7, 2 ^ 53, 1 / 0, -1 / 0, 0 / 0, "é\0\255", false, bt.RUNNING, bt.vec(0.5), bb.foe, c.agent, {} }
  bb.shape = setmetatable({ w = 2, h = 3 }, Shape)
  bb.heir = setmetatable({}, { __index = setmetatable({ own = "inherited" }, { __index = bb.shape }) })
  bb["made " .. "late"] = c.id
end

local function keys(t)
  local found = {}
  for key in pairs(t) do found[#found + 1] = type(key) == "userdata" and "object" or tostring(key) end
  return table.concat(found, " ")
end

local function use(bb, c)
  local queue = bb.queue
  queue.last = queue.last + 1
  queue[queue.last] = c.now
  if queue.last > 3 then queue[queue.first], queue.first = nil, queue.first + 1 end
  bb.deleted["key" .. queue.last], bb.deleted["key" .. queue.last - 2] = true, nil
  c.mem.shared, c.mem[#c.mem + 1] = c.mem.shared or bb.ring, queue.last
  if queue.last % 5 ~= 0 then return bt.RUNNING end
  print(keys(bb.holes), #bb.holes, "|", keys(bb.sparse), "|", keys(bb.deleted), "|", keys(queue), "|", keys(bb.keys))
  print(bb.ring.next == bb.same, bb.same.next == c.mem.shared, bb.ring[bb.same], #c.mem, bb["made late"])
  local k, v = bb.keys, bb.values
  print(k[true], k[false], k[bt.vec(1, 2, 3)], k[bt.BLOCKED], k[bb.foe], k[c.agent], k[""], bb.sparse[1e15], bb.sparse[2.5])
  print(v[1], v[2], v[3], v[4], v[5], v[6], v[7]:byte(1, -1))
  print(v[8], v[9], v[10], v[11].name, v[12] == c.agent, next(v[13]))
  print(bb.shape:area(), bb.shape + bb.shape, bb.shape, getmetatable(bb.shape) == Shape, bb.heir.own, bb.heir:area())
  return bt.RUNNING
end

return bt.sequence { build, use }
