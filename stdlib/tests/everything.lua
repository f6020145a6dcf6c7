-- Every node of the standard library, with each sort of place. The Go tests hold it to
-- `btlua check` and to the leaf compiler.
local board = require "bt.board"
local bt = require "bt"
local look = require "bt.look"
local move = require "bt.move"
local steer = require "bt.steer"

local HOME = bt.vec(1, 2, 0)

local function steer_about(bb)
  local here, goal = bb.position, bb.goal or HOME
  local wanted = steer.arrive(here, goal, 2, 1) + steer.pursue(here, goal, HOME, 2) + steer.flee(here, HOME, 1)
  bb.velocity = steer.step(bb.velocity or HOME, wanted + steer.separate(here, bb.crowd or {}, 2), 1)
  bb.sees = steer.in_view(here, steer.turn(HOME, 30), steer.random_point(goal, 1), 5, 90)
end

local nodes = {
  steer_about,
  board.add { "count", max = 3 },
  board.copy { "count", into = "last" },
  board.await { "last" },
  board.stamp { "when" },
  board.recent { "when", seconds = 1 },
  look.around {},
  move.wander {},
  move.follow { "goal", speed = "count", within = function(bb) return bb.count end },
  look.search { HOME, glances = "count", pause = bt.key "count" },
  move.patrol { { HOME }, speed = 1 },
  move.patrol { "route", name = "rounds" },
}
for _, place in ipairs { HOME, "goal", function(bb) return bb.position + HOME end } do
  for _, constructor in ipairs { move.to, move.follow, move.flee, move.wander, look.at, look.search } do
    nodes[#nodes + 1] = constructor { place }
  end
  nodes[#nodes + 1] = move.to { place, speed = 2, within = 1 }
  nodes[#nodes + 1] = move.near { place, within = 1 }
end
for i, node in ipairs(nodes) do
  nodes[i] = bt.force_success { bt.time_limit { seconds = 1, node } }
end

return bt.tree { inputs = { "crowd", "goal", "route" }, bt.sequence(nodes) }
