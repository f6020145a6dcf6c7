-- Maths whose last digit depended on the processor, and the nodes of the standard library that use it.
-- It prints six digits. A recording also holds every bit of what is left in the blackboard.
local bt = require "bt"
local look = require "bt.look"
local move = require "bt.move"
local steer = require "bt.steer"

local function again(node) return bt.loop { node } end
local AT_LOAD = math.exp(1.7) + 1.3 ^ 2.7 + math.sin(2)

local function compute(bb, c)
  local x = math.random()
  bb.results = {
    AT_LOAD, math.exp(x * 9), (1 + x) ^ c.now, x ^ 0.3, 1.1 ^ 7.5, math.pow(7, x), math.log(x), math.log10(x),
    math.sin(x * 50), math.cos(x * 50), math.tan(x), math.asin(x), math.acos(x), math.atan(x * 4), math.atan2(x, -0.3),
    math.sinh(x), math.cosh(x), math.tanh(x), steer.turn(bt.vec(1, 2), x * 360).x, steer.random_point(bb.position, 3).y,
    bb.position.x, bb.position.y, bb.facing and bb.facing.x or 0,
  }
  local shown = {}
  for i, result in ipairs(bb.results) do shown[i] = ("%.6g"):format(math.abs(result) < 1e-9 and 0 or result) end
  print(table.concat(shown, " "), steer.in_view(bb.position, bt.vec(1), bb.target, 50, 100))
end

return bt.tree { inputs = { "target" },
  bt.parallel {
    move.wander { bt.vec(0, 0), radius = 3 },
    again(move.wander { name = "stroll", times = 2, plane = "xz", pause = 2 }),
    again(look.around { glances = 7, pause = 1 }),
    again(look.search { "target", spots = 2, glances = 3, into = "gaze" }),
    again(compute),
  },
}
