-- An animal whose every step depends on inexact maths and on random draws.
local bt = require "bt"
local curve = require "bt.curve"
local look = require "bt.look"
local move = require "bt.move"
local steer = require "bt.steer"

local function live(bb, c)
  local x = bb.position.x + math.random()
  bb.hunger = bb.hunger * math.exp(-c.dt / 7) + math.random() ^ 1.7 / 20
  bb.mood = math.tanh(bb.mood + math.sin(x) * math.cos(c.now) + math.log(1 + bb.hunger) * 0.3)
  bb.heading = math.atan2(bb.position.y, x) + math.asin(bb.mood) - math.acos(bb.mood) + math.tan(x % 1) + math.atan(x)
  bb.size = math.sinh(bb.mood) + math.cosh(bb.hunger) + math.log10(c.now) + math.pow(2.5, bb.mood) + math.fmod(x, 0.37)
  bb.wind = steer.turn(bb.wind, math.deg(bb.heading)):lerp(bb.position, 0.1):clamped(3):cross(bt.vec(0.1, 0.2, 0.9))
  bb.label = ("%.3f %g %s"):format(bb.size, bb.heading, bb.mood)
  return bt.RUNNING
end

local function graze(bb, c)
  for bite = 1, math.random(2, 5) do
    bb.hunger = bb.hunger * 0.8 ^ (bite / 3) + 0.01
    c:wait(math.random() / 3)
  end
end

return bt.tree {
  blackboard = { hunger = 0.3, mood = 0, wind = bt.vec(1, 0, 0) },
  inputs = { "position" },
  bt.parallel {
    live,
    bt.loop { bt.utility { every = 0.5, inertia = 0.1,
      bt.option { function(bb) return curve.logistic(bb.hunger, 0.6, 9) end, bt.task { graze } },
      bt.option { function(bb) return curve.bell(bb.mood, 0.2, 0.7) end, move.wander { radius = 3, pause = 0.2, times = 2 } },
      bt.option { function(bb) return curve.power(bb.mood, -1, 1, 2.3) end, bt.random_sequence { weights = { 1, 2.5, 0.3 },
        bt.wait { 0.1, 0.7 }, look.around { glances = 7, pause = 0.1 }, bt.force_success { bt.chance { 0.4 } },
      } },
    } },
  },
}
