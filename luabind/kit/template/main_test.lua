-- Run these with: btlua test .
local bt = require "bt"
local t = require "bt.test"

local function new_dog()
  return t.agent("main.lua", {
    blackboard = { position = bt.vec(0, 0, 0) },
    host = { say = function() end },
    services = { move = t.mover },
  })
end

t.case("the dog roams until it is tired", function()
  local dog = new_dog()
  dog:run(0.5) -- half a second; an error in a leaf fails the case
  t.contains(dog:running(), "roam")
  dog.bb.tired = true
  dog:run(0.1)
  t.contains(dog:running(), "sleep")
end)

t.case("the dog comes to a whistle and barks", function()
  local dog = new_dog()
  dog:send("whistle", bt.vec(2, 0, 0))
  dog:run(1)
  t.equal(dog.bb.barks, 1)
end)
