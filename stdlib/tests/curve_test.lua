local bt = require "bt"
local curve = require "bt.curve"
local t = require "bt.test"

t.case("every curve stays between 0 and 1", function()
  for name, f in pairs(curve) do
    for _, x in ipairs { -math.huge, -1e9, -1, 0, 0.3, 0.5, 1, 7, 1e9, math.huge } do
      t.equal(f(x) >= 0 and f(x) <= 1, true, name .. " of " .. x)
    end
  end
end)

t.case("a ramp rises or falls between its ends", function()
  t.equal({ curve.linear(25, 0, 100), curve.linear(25, 100, 0), curve.linear(3, 3, 3) }, { 0.25, 0.75, 1 })
  t.equal({ curve.power(5, 0, 10), curve.power(0.25, 0, 1, 0.5) }, { 0.25, 0.5 })
  t.equal({ curve.smooth(0.25), curve.smooth(0.5) }, { 0.15625, 0.5 })
end)

t.case("the others turn on their middle", function()
  t.equal({ curve.logistic(40, 40), curve.logistic(41, 40) > 0.99, curve.logistic(41, 40, -10) < 0.01 }, { 0.5, true, true })
  t.equal({ curve.bell(8, 8, 2), curve.bell(6, 8, 2), curve.bell(12, 8, 2) }, { 1, 0.5, 0.0625 })
  t.equal({ curve.step(2, 3), curve.step(3, 3) }, { 0, 1 })
end)

t.case("an error inside the library names the caller's line", function()
  local function called(bb)
    local score = curve.linear(bb.hunger)
    return score
  end
  local _, message = t.agent(bt.action { called }):tick()
  t.contains(message, "curve_test.lua:27: in bt.curve: attempt to perform arithmetic")
  _, message = t.agent(bt.utility { bt.option { function(bb) return curve.bell(bb.hunger) end, bt.idle {} } }):tick()
  t.contains(message, "curve_test.lua:32: in bt.curve:") -- a tail call leaves only the node's line
end)
