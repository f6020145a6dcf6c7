-- The nodes of the standard library whose maths is the same on every platform, in a patched tree.
local bt = require "bt"
local board = require "bt.board"
local look = require "bt.look"
local move = require "bt.move"
local patch = require "bt.patch"

local function again(node) return bt.loop { node } end
local function report(bb)
  print(bb.position, bb.facing, bb.count, bb.copied, bb.seen_at, bb.patrol_index, bb.round)
end

local tree = bt.tree { inputs = { "target", "alarm" },
  blackboard = { route = { bt.vec(0, 4), bt.vec(4, 4), bt.vec(4, 0) } },
  bt.parallel {
    again(move.to { "target", speed = 2, within = 1 }),
    again(bt.conditional { move.near { "target", within = 6 }, board.add { "count", 2, max = 15 } }),
    again(move.follow { "target" }),
    again(move.flee { function(bb) return bb.target end, distance = 16 }),
    move.patrol { { bt.vec(1), bt.vec(2), bt.vec(3) }, pause = 1 },
    move.patrol { "route", name = "rounds", index = "round", within = 0.5 },
    again(look.at { "target" }),
    again(bt.sequence { board.await { "alarm" }, board.stamp { "seen_at" }, board.copy { "count", into = "copied" } }),
    again(bt.conditional { board.recent { "seen_at", seconds = 3 }, function() print("recent") end }),
    again(bt.idle { name = "placeholder" }),
  },
}
return patch.replace(tree, "placeholder", bt.action { report })
