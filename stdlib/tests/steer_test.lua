local bt = require "bt"
local harness = require "harness"
local steer = require "bt.steer"
local t = require "bt.test"

local near, vec = harness.near, bt.vec
local ORIGIN, EAST, FAR = vec(0, 0, 0), vec(1, 0, 0), vec(6, 8, 0)

t.case("seek and flee go at full speed, also from the very spot", function()
  near(steer.seek(ORIGIN, FAR, 5), vec(3, 4, 0))
  near(steer.flee(ORIGIN, FAR, 5), vec(-3, -4, 0))
  t.equal(steer.seek(FAR, FAR, 5), ORIGIN)
  t.equal(steer.flee(FAR, FAR, 5):length(), 5)
end)

t.case("arrive slows down inside its radius", function()
  near(steer.arrive(ORIGIN, FAR, 5, 10), vec(3, 4, 0))
  near(steer.arrive(ORIGIN, FAR, 5, 20), vec(1.5, 2, 0))
  t.equal(steer.arrive(FAR, FAR, 5, 0), ORIGIN)
end)

t.case("pursue leads its target", function()
  near(steer.pursue(ORIGIN, vec(3, 0, 0), vec(0, 20 / 3, 0), 5), vec(3, 4, 0))
  t.equal(steer.pursue(ORIGIN, FAR, EAST, 0), ORIGIN)
end)

t.case("separate pushes away from those who are close", function()
  near(steer.separate(ORIGIN, { ORIGIN, EAST, vec(0, -3, 0), FAR }, 4), vec(-0.75, 0.25, 0))
end)

t.case("step never overshoots", function()
  near(steer.step(ORIGIN, FAR, 5), vec(3, 4, 0))
  t.equal(steer.step(ORIGIN, FAR, 50), FAR)
end)

t.case("turn keeps the height, and is exact at right angles", function()
  t.equal(steer.turn(vec(1, 0, 7), 90), vec(0, 1, 7))
  t.equal(steer.turn(vec(1, 7, 0), -90, "xz"), vec(0, 7, -1))
  near(steer.turn(EAST, 60), vec(0.5, math.sqrt(0.75), 0))
  ---@diagnostic disable-next-line: param-type-mismatch
  t.raises(function() steer.turn(EAST, 1, "yz") end, "the plane must be")
end)

t.case("in_view needs both the range and the angle", function()
  t.equal(steer.in_view(ORIGIN, EAST, FAR, 10, 110), true)
  t.equal(steer.in_view(ORIGIN, EAST, FAR, 9, 110), false)
  t.equal(steer.in_view(ORIGIN, EAST, FAR, 10, 100), false)
  t.equal(steer.in_view(ORIGIN, EAST, -EAST, 10, 360), true)
  t.equal(steer.in_view(FAR, EAST, FAR, 10, 10), true)
end)

t.case("random_point covers its disc evenly", function()
  local inner = 0
  for _ = 1, 1000 do
    local point = steer.random_point(FAR, 2)
    near(point, FAR, 2)
    if point:distance(FAR) < 1 then inner = inner + 1 end
  end
  t.equal(inner > 200 and inner < 300, true, inner .. " of 1000 lie in the inner quarter")
end)
