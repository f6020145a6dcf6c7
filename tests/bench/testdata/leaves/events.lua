-- An event emitter whose listeners are closures kept in bb.
local Emitter = {}
Emitter.__index = Emitter

function Emitter:on(event, listener)
  self.listeners[event] = self.listeners[event] or {}
  table.insert(self.listeners[event], listener)
end

function Emitter:once(event, listener)
  self:on(event, function(...)
    listener(...)
    return "done"
  end)
end

function Emitter:emit(event, ...)
  local listeners = self.listeners[event]
  for i = listeners and #listeners or 0, 1, -1 do
    if listeners[i](...) == "done" then table.remove(listeners, i) end
  end
end

local function wire(body)
  local emitter = setmetatable({ listeners = {} }, Emitter)
  emitter:on("hit", function(damage) body.hp = body.hp - damage end)
  emitter:on("hit", function(damage, part) body.pain = body.pain + (part == "head" and damage or 1) end)
  emitter:on("heal", function(amount) body.hp = math.min(100, body.hp + amount) end)
  return emitter
end

return function(bb, c)
  bb.body, bb.turn = bb.body or { hp = 100, pain = 0 }, (bb.turn or c.id) + 1
  local body = bb.body
  bb.emitter = bb.emitter or wire(body)
  bb.emitter:once("heal", function() body.pain = 0 end)
  bb.emitter:emit("hit", bb.turn % 7, "head")
  bb.emitter:emit("hit", 2, "leg")
  bb.emitter:emit "step"
  bb.sum = bb.sum + body.hp + body.pain
  bb.emitter:emit("heal", 5)
end
