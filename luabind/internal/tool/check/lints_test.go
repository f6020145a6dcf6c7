package check_test

import "testing"

func TestANodeMadeInsideALeafIsFound(t *testing.T) {
	const patrol = "local function patrol() return bt.wait { 1 } end "
	expect(t, nil, []finding{
		{`return bt.task { function() bt.wait { 2 } end }`, "BT313", "c:wait"},
		{`local move = require "bt.move" return function() move.to { "foe" } end`, "BT313", ""},
		{patrol + `return bt.action { function() end, start = function() patrol() end }`, "BT313", ""},
		{patrol + `return bt.sequence { patrol }`, "BT314", "in the tree: patrol()"},
		{patrol + `return bt.conditional { patrol, bt.idle {} }`, "BT313", "patrol()"},
		{`local rest = bt.idle {} return function() return rest end`, "BT314", "a node"},
		{patrol + `return bt.sequence { patrol(), function(bb) bb.v = bt.vec(1) end }`, "", ""},
	})
}

func TestAReturnThatCanOnlyBeWrongIsFound(t *testing.T) {
	expect(t, nil, []finding{
		{"return function()\nreturn 'success' end", "BT314", `main.lua:3: BT314 the action returned "success"; return bt.SUCCESS`},
		{`return function(_, c) return c.now > 1 and 1 or 0 end`, "BT314", ""},
		{`return function() return nil end`, "BT314", "nil"},
		{`return bt.condition { function() return bt.RUNNING end }`, "BT314", "bt.action"},
		{`return bt.task { function() return bt.RUNNING end }`, "BT314", "c:yield()"},
		{`return bt.condition { function() return "yes" end }`, "", ""},
		{`return bt.request { "say", function() return "hi" end }`, "", ""},
		{`return bt.action { function() return bt.RUNNING end, stop = function() return 1 end }`, "", ""},
		{`local function name() return "a" end return function(bb) bb.x = name() end`, "", ""},
		{`local function act(bb) bb.x = 1 end return function(bb) return act(bb) end`, "", ""},
		{`local R = { a = bt.SUCCESS, b = "b" } return function(_, c) return R[c.id] end`, "", ""},
		{`local function step() return bt.RUNNING end
			return bt.task { function(_, c) while true do local s = step() if s ~= bt.RUNNING then return s end c:yield() end end }`, "", ""},
	})
}

func TestAWaitWithADotOrInAHookIsFound(t *testing.T) {
	expect(t, nil, []finding{
		{`return bt.task { function(_, c) c.wait(1) end }`, "BT309", "colon"},
		{`return function(_, c) c.wait(1) end`, "BT309", "bt.task"},
		{`return bt.task { function(_, c) c:wait(1) end, stop = function(_, c) c:yield() end }`, "BT309", "c:yield cannot stand in a start or stop hook"},
		{`return bt.task { function(_, c) c.wait(c, 1) pcall(c.yield, c) end }`, "", ""},
		{`local function both(_, c, why) if not why then c:wait(1) end end return bt.task { both, stop = both }`, "", ""},
	})
}

func TestAConditionThatChangesATableOfTheBlackboardIsFound(t *testing.T) {
	condition := func(body string) string {
		return `return bt.tree { blackboard = { s = {} }, bt.condition { function(bb) ` + body + ` return true end } }`
	}
	expect(t, nil, []finding{
		{condition(`bb.s.n = 1`), "BT315", "bb.s"},
		{condition(`local t = bb.s.inner t[1] = 1`), "BT315", ""},
		{condition(`table.insert(bb.s, 1)`), "BT315", ""},
		{condition(`local t = { bb.s } t[2] = bb.s.n table.insert(t, bb.s)`), "", ""},
		{condition(`local t = bb.s t = { unpack(t) } table.sort(t)`), "", ""},
		{`return bt.tree { blackboard = { s = {} }, function(bb) bb.s.x = 1 end }`, "", ""},
	})
}

func TestAKeyThatOnlyGrowsFromNothingIsFound(t *testing.T) {
	const count = "function(bb) bb.n = bb.n + 1 end"
	expect(t, nil, []finding{
		{"return " + count, "BT301", "nothing gives it a first one"},
		{"return bt.sequence { " + count + ",\nfunction(bb) bb.n = math.max(0, 2 * bb.n - 1) end }", "BT301 BT301", ""},
		{"return bt.tree { blackboard = { n = 0 }, " + count + " }", "", ""},
		{"return bt.sequence { bt.set { 'n', 0 }, " + count + " }", "", ""},
		{"return bt.action { " + count + ", start = function(bb) bb.n = 0 end }", "", ""},
		{"return bt.sequence { function(bb, c) bb[c.id] = 0 end, " + count + " }", "", ""},
		{`return function(bb) if bb.n then bb.n = bb.n + 1 else bb.n = 1 end end`, "", ""},
		{`return function(bb) bb.n = (bb.n or 0) + 1 bb.m = bb.m and bb.m + 1 or 1 bb.s = tostring(bb.s) .. "!" end`, "", ""},
	})
}

func TestAUseThatDoesNotFitAKeysDefaultIsFound(t *testing.T) {
	tree := func(node string) string {
		return `return bt.tree { blackboard = { hp = 10, level = "2", foe = "none", at = bt.vec(1), s = {} }, ` + node + " }"
	}
	expect(t, nil, []finding{
		{tree(`bt.compare { "hp", "<", "30" }`), "BT316", "without quotes"},
		{tree(`bt.compare { "hp", "==", "30" }`), "BT316", ""},
		{tree(`bt.compare { "level", ">", 1 }`), "BT316", ""},
		{tree(`bt.compare { "hp", "<", "max_hp" }`), "BT316", "bt.key"},
		{tree(`function(bb) bb.at.x = 1 end`), "BT316", "bt.vec(x, y, z)"},
		{tree(`bt.sequence { bt.compare { "hp", "<", 3 }, bt.compare { "hp", "~=", "dead" }, bt.compare { "foe", ">", 0 }, bt.compare { "hp", "~=" } }`), "", ""},
		{tree(`function(bb) bb.s.x = bb.at.x end`), "", ""},
	})
}

func TestAMissingFieldOfAFrozenTableIsFoundWhereNilWouldFail(t *testing.T) {
	leaf := func(body string) string {
		return `local CFG = { speed = 2, guns = { { cost = 1 }, {} } } return function(bb, c) ` + body + " end"
	}
	expect(t, nil, []finding{
		{leaf(`bb.x = CFG.sped * c.dt`), "BT306", `CFG has no field "sped"; did you mean "speed"?`},
		{leaf(`bb.x = c.now < CFG.limit`), "BT306", ""},
		{leaf(`bb.x = "a" .. CFG.guns.name`), "BT306", ""},
		{leaf(`bb.x = (CFG.boost or 1) * 2 if CFG.boost then bb.x = CFG.boost * 2 end bb.y = c.now == CFG.boost`), "", ""},
		{leaf(`for i, gun in ipairs(CFG.guns) do if i == c.id then bb.x = -gun.cost end end`), "", ""},
	})
}
