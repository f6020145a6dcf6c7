-- Every built-in node but bt.node. Each branch loops, so agents of different ages are at different points.
local bt = require "bt"

local function say(text) return function(_, c) print(text, c.now) end end
local function work(name, updates, result)
  return bt.action { name = name, args = { updates = updates },
    start = function(_, c) c.mem.left, c.mem.marks = c.args.updates, {} end,
    stop = function(_, c, why) print(name, why, table.concat(c.mem.marks, ",")) end,
    function(_, c)
      c.mem.left, c.mem.marks[#c.mem.marks + 1] = c.mem.left - 1, math.random(9)
      if c.mem.left > 0 then return bt.RUNNING end
      return result or bt.SUCCESS
    end }
end
local function alarmed(bb) return bb.alarm end
local function again(node) return bt.loop { node } end

return bt.tree { blackboard = { laps = 0, bag = { "rope" } }, inputs = { "alarm" },
  bt.parallel {
    again(bt.sequence { work("first", 2), bt.wait { 1, 3 }, bt.set { "kit", { 1, 2 } }, work("second", 3) }),
    again(bt.sequence { reactive = true, bt.invert { bt.condition { alarmed } }, work("calm", 6) }),
    again(bt.selector { work("refuse", 2, bt.FAILURE), work("blocked", 2, bt.BLOCKED), bt.fail {}, bt.succeed {} }),
    again(bt.selector { reactive = true, bt.conditional { alarmed, work("urgent", 2) }, work("chores", 5) }),
    bt.priority { bt.when { alarmed, grace = 2, again(work("fight", 9)) }, bt.idle {} },
    again(bt.random_selector { weights = { 1, 2, 3 }, work("a", 2, bt.FAILURE), work("b", 2, bt.FAILURE), work("c", 2) }),
    again(bt.random_sequence { work("x", 2), work("y", 2), work("z", 2) }),
    again(bt.parallel { success = 2, work("quick", 1), work("middle", 4), work("slow", 9) }),
    again(bt.parallel { master = 1, retick = true, work("master", 5), work("servant", 2) }),
    again(bt.on { "bell", into = "rung", bt.sequence { work("answer", 3), function(bb) print(bb.rung[1]) end } }),
    again(bt.sequence { bt.wait_for { "bell", into = "heard" }, function(bb) print("heard", bb.heard[1]) end }),
    again(bt.force_success { bt.force_failure { bt.invert { work("wrapped", 3) } } }),
    again(bt.loop { times = 3, stop_on = bt.FAILURE, work("lap", 2) }),
    again(bt.retry { times = 3, work("attempt", 2, bt.FAILURE) }),
    again(bt.limit { name = "rations", times = 5, work("eat", 3) }),
    again(bt.time_limit { seconds = 4, work("endless", 99) }),
    again(bt.cooldown { seconds = 5, key = "voice", say "shout" }),
    again(bt.cooldown { seconds = 2, key = "voice", say "whisper" }),
    again(bt.cooldown { seconds = 7, work("rest", 2) }),
    again(bt.sequence { bt.condition { every = 4, function(_, c) return c.now % 3 < 1 end }, say "reading" }),
    again(bt.sequence { bt.compare { "laps", ">=", 2 }, bt.member { "hp", ">", 1 }, bt.chance { 0.3 }, say "lucky" }),
    again(bt.sequence {
      bt.request { "errand", function(bb) return { lap = bb.laps } end, into = "got" },
      function(bb) bb.laps = bb.laps + 1; print("errand", bb.got, bb.laps, bb.bag[1], bb.kit and bb.kit[2]) end,
    }),
  },
}
