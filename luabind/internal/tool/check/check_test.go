package check_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/btlua/btlua/luabind/internal/tool/check"
	"github.com/btlua/btlua/luabind/internal/tool/game"
)

const head = "local bt = require \"bt\"\n"

func checked(t *testing.T, source string, described *game.Description) *check.Report {
	t.Helper()
	mod := check.Mod{FS: fstest.MapFS{"main.lua": {Data: []byte(source)}}, File: "main.lua", Game: described}
	if described != nil {
		mod.Options = described.Options()
	}
	report, err := check.Check(mod)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// finding is the body of a mod, the codes that it gets, and part of the report.
type finding struct{ source, codes, text string }

func expect(t *testing.T, described *game.Description, cases []finding) {
	t.Helper()
	for _, c := range cases {
		report := checked(t, head+c.source, described)
		var codes []string
		for _, p := range report.Problems {
			codes = append(codes, p.Code)
			if p.Fix == "" || p.Source == "" || p.File != "main.lua" {
				t.Errorf("%s\nincomplete problem %+v", c.source, p)
			}
		}
		var text strings.Builder
		report.Write(&text, &text)
		if strings.Join(codes, " ") != c.codes || !strings.Contains(text.String(), c.text) {
			t.Errorf("%s\nwant %q and %q, got\n%s", c.source, c.codes, c.text, &text)
		}
	}
}

func TestAKeyThatIsReadMustBeWrittenOrDeclared(t *testing.T) {
	expect(t, nil, []finding{
		{`return bt.compare { "hp", "<", 3 }`, "BT301", "list it in bt.tree's inputs"},
		{`return bt.tree { blackboard = { health = 1 }, function(bb) bb.x = bb.helth end }`, "BT301", `did you mean "health"?`},
		{`return bt.tree { inputs = { "a" }, blackboard = { b = 1 }, function(bb) bb.c = bb.a + bb.b + (bb.c or 0) end }`, "", "no problems"},
		{`return bt.on { "noise", into = "spot", function(bb) print(bb.spot) end }`, "", "events:   noise"},
		{`return function(bb, c) bb[c.agent.key] = bb.other end`, "", "writes:   (keys that the source does not show)"},
		{`return bt.request { "move", function(bb) return bb.position end }`, "", "services: move"},
		{`return function(bb) print(bb.position) end`, "BT301", ""},
	})
}

func TestAConditionMayChangeNothing(t *testing.T) {
	expect(t, nil, []finding{
		{"local function mark(bb)\nbb.x = 1 end\nreturn bt.condition { function(bb) mark(bb) end }", "BT302", "main.lua:3: BT302"},
		{`return bt.conditional { bt.invert { function(_, c) c.agent.hp = 1 end }, bt.idle {} }`, "BT302", "c.agent.hp"},
		{`return bt.condition { function() return math.random() < 0.5 end }`, "BT303", "bt.chance"},
		{`return bt.condition { function(_, c) local t = {} t.x = 1 c.mem.y = 2 return true end }`, "", ""},
	})
}

func TestNamesThatAreCertainToFailAreFound(t *testing.T) {
	expect(t, nil, []finding{
		{`local n = 0 return function() n = n + 1 end`, "BT304", "bb or c.mem"},
		{`local log = {} return bt.action { function() end, stop = function() table.insert(log, 1) end }`, "BT304", "a table"},
		{`local speed = 1 return function(bb) bb.x = sped end`, "BT305", `did you mean "speed"?`},
		{`return function(bb) bb.x = x end`, "BT305", "did you mean bb.x?"},
		{`return function() print(os.time()) end`, "BT305", "c.now"},
		{`return function(bb) bb.t = c.now end`, "BT305", "function(bb, c)"},
		{"local function a() b() end\nlocal function b() end\nreturn a", "BT305", "the local on line 3"},
		{`return function() return bt.RUNNIGN end`, "BT306", `did you mean "RUNNING"?`},
		{`return function(bb, c) bb.t = c.time end`, "BT306", `c has no field "time"`},
		{`return function() print(math.flor(1)) end`, "BT306", `did you mean "floor"?`},
		{`local hooks = {} return function() if hooks.on then hooks.on() end print(hooks.other) end`, "", ""},
		{`return function(_, c) c:wait(1) end`, "BT309", "bt.task"},
		{`return bt.task { function(_, c) c:wait(1) c:sleep(1) end }`, "BT306", `"sleep"`},
	})
}

func TestABareFunctionThatOnlyTestsIsFound(t *testing.T) {
	const tree = `local function low(bb) return bb.hp < 3 end return bt.tree { inputs = { "hp" }, %s }`
	expect(t, nil, []finding{
		{fmt.Sprintf(tree, "bt.sequence { low, bt.idle {} }"), "BT307", "bt.condition"},
		{fmt.Sprintf(tree, "bt.conditional { low, bt.action { low } }"), "", ""},
		{fmt.Sprintf(tree, "function(bb) bb.x = 1 return low(bb) end"), "", ""},
	})
}

func TestAChildThatCanNeverBeReachedIsFound(t *testing.T) {
	var cases []finding
	for tree, text := range map[string]string{
		"bt.selector { bt.succeed {}, act }":                                      "always succeeds",
		"bt.selector { bt.force_success { act }, act, act }":                      "children 2 to 3",
		"bt.selector { bt.sequence { bt.wait { 1 }, bt.set { 'a' } }, act }":      "never fails",
		"bt.selector { bt.retry { act }, act }":                                   "never fails",
		"bt.sequence { bt.invert { bt.chance { 1 } }, act }":                      "always fails",
		"bt.sequence { bt.loop { act }, act }":                                    "never ends",
		"bt.sequence { bt.loop { stop_on = bt.FAILURE, act }, act }":              "never succeeds",
		"bt.sequence { bt.time_limit { seconds = 1, bt.idle {} }, act }":          "never succeeds",
		"bt.sequence { bt.parallel { act, bt.idle {} }, act }":                    "never succeeds",
		"bt.random_selector { weights = { 1, 0 }, act, act }":                     "weight is 0",
		"bt.loop { times = 0, act }":                                              "times = 0",
		"bt.parallel { success = 'one', bt.succeed {}, act }":                     "at once",
		"bt.selector { act, bt.cooldown { seconds = 1, bt.succeed {} }, act }":    "",
		"bt.sequence { bt.parallel { master = 1, act, bt.idle {} }, act }":        "",
		"bt.sequence { bt.parallel { success = 'one', act, bt.idle {} }, act }":   "",
		"bt.sequence { bt.loop { times = 2, bt.fail {} }, act }":                  "",
		"bt.selector { bt.time_limit { seconds = 1, bt.wait_for { 'e' } }, act }": "",
	} {
		cases = append(cases, finding{"local function act() end return " + tree, map[bool]string{true: "BT308"}[text != ""], text})
	}
	expect(t, nil, append(cases,
		finding{"return bt.sequence {\nbt.fail {},\nbt.idle {},\n}", "BT308", "main.lua:4: BT308"},
		finding{"return bt.sequence { bt.loop { tims = 2, bt.fail {} }, bt.idle {} }", "BT205", ""},
	))
}

func TestACommentSilencesOnlyItsCodesOnItsLine(t *testing.T) {
	expect(t, nil, []finding{
		{`return function(bb) print(bb.a, b) end -- btlua: ignore BT301`, "BT305", ""},
		{"-- btlua: ignore BT305, BT301 because\nreturn function(bb) print(bb.a, b) end", "", ""},
		{"local _ -- btlua: ignore BT301\nreturn function(bb) print(bb.a) end", "BT301", ""},
		{`return bt.wait { true } -- btlua: ignore BT207`, "BT207", ""},
	})
}

func TestLoadProblemsComeWithTheOthers(t *testing.T) {
	expect(t, nil, []finding{
		{"return bt.tree { inputs = { 'a' }, bt.sequence {\nbt.wait {},\nfunction(bb) bb.a = 1 end,\nbt.compare { 'b', '==', 1 } } }",
			"BT206 BT210 BT301", "(at sequence/action[2])"},
		{"return bt.node { 'dash' }", "BT209", "--game"},
		{"require 'game'", "BT208", "btlua-game.json"},
		{"local x = = 1", "BT202", "2 | local x = = 1"},
		{`error("a; b")`, "BT203", "a; b"},
	})
}

func TestTheSourceLineIsTheSameWithAnyLineEndAndShownAsText(t *testing.T) {
	for _, end := range []string{"\n", "\r\n"} {
		report := checked(t, "\uFEFF-- é"+end+end+"\treturn function() é() end -- \x1b[2J"+end, nil)
		var text strings.Builder
		report.Write(&text, &text)
		if p := report.Problems[0]; p.Line != 3 || p.Source != "return function() é() end -- \x1b[2J" || strings.Contains(text.String(), "\x1b") {
			t.Errorf("got %+v as %q", p, &text)
		}
	}
}

func TestAFunctionThatStandsInManyPlacesIsReportedOnce(t *testing.T) {
	expect(t, nil, []finding{{"local all = {} for i = 1, 5000 do all[i] = function() nope() end end return bt.sequence(all)", "BT305", ""}})
}

func TestAModIsCheckedAgainstTheGamesDescription(t *testing.T) {
	described, err := game.Parse("game.json", []byte(`{ "version": 1, "inputs": ["player"], "services": ["move"], "refuse_tasks": true,
		"classes": [{ "name": "NPC", "methods": [{ "name": "say" }],
			"fields": [{ "name": "health", "type": "number" }, { "name": "mood", "type": "string", "writable": true }] }],
		"modules": [{ "name": "game", "constants": [{ "name": "REST", "type": "number", "value": "2" }],
			"functions": [{ "name": "distance", "results": ["number"] }] }],
		"nodes": [{ "name": "dash", "children": "none", "reads": ["target"], "options": [{ "name": "speed", "type": "number" }] }] }`))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, described, []finding{
		{`local game = require "game" return bt.sequence { bt.wait { game.REST, game.REST + game.distance() }, bt.request { "move" },
			bt.node { "dash", target = "player", speed = 2 }, function(_, c) c.agent.mood = c.agent:say(c.agent.health) end }`, "", "inputs:   player"},
		{`return bt.member { "helth", "<", 1 }`, "BT213", `did you mean "health"?`},
		{`return function(_, c) c.agent:sya() end`, "BT310", `did you mean "say"?`},
		{`return function(_, c) c.agent.health = 1 end`, "BT311", "read-only"},
		{`return bt.request { "mvoe" }`, "BT312", `did you mean "move"?`},
		{`return bt.node { "dahs" }`, "BT209", `did you mean "dash"?`},
		{`return bt.node { "dash", target = "player", speed = true }`, "BT207", ""},
		{`return bt.node { "dash" }`, "BT301", `"target"`},
		{`local game = require "game" return function() game.distnace() end`, "BT306", `did you mean "distance"?`},
		{`return bt.set { "player", 1 }`, "BT210", ""},
		{`return bt.task { function() end }`, "BT212", ""},
	})
}

func TestTheStandardLibraryRaisesNoFalseAlarmAndItsProblemsNameTheModdersLine(t *testing.T) {
	const tree = `local move, look, board = require "bt.move", require "bt.look", require "bt.board"
		return bt.tree { inputs = { "foe", "route" }, %s }`
	var cases []finding
	for _, node := range []string{
		`move.to { "foe" }`, `move.to { bt.vec(1, 2) }`, `move.near { "foe", within = 1 }`, `move.follow { "foe" }`, `move.flee { "foe" }`,
		`move.wander {}`, `move.wander { "foe", times = 2 }`, `move.patrol { "route" }`, `move.patrol { { bt.vec(1), bt.vec(2) }, pause = 1 }`,
		`look.at { "foe" }`, `look.around {}`, `look.search { "foe" }`, `board.add { "n" }`, `board.copy { "foe", into = "last" }`,
		`board.await { "foe" }`, `bt.sequence { board.stamp { "seen" }, board.recent { "seen", seconds = 1 } }`,
	} {
		cases = append(cases, finding{fmt.Sprintf(tree, node), "", ""})
	}
	expect(t, nil, append(cases,
		finding{fmt.Sprintf(tree, `move.follow { "feo" }`), "BT301", "main.lua:3: BT301"},
		finding{fmt.Sprintf(tree, `board.add { "foe" }`), "BT210", "main.lua:3: BT210"},
		finding{fmt.Sprintf(tree, `move.near { "foe" }`), "BT206", "main.lua:3: BT206"},
	))
}

func TestAStraySeparatorLoadsAndIsReported(t *testing.T) {
	expect(t, nil, []finding{
		{`local t = { 3,, x = 1 } return bt.wait { t[1] }`, "BT317", "remove one"},
		{`return bt.wait { 1;, }`, "BT317", ""},
		{"return bt.wait { 1, --[=x\n , 2 }", "BT317", ""},
		{`return bt.wait { 1,, } -- btlua: ignore BT317`, "", ""},
		{`local t = { ",", ",,", function() local a, b = 1, 2; return a, b; end, { 1, }, } return bt.wait { #t } -- ,,`, "", ""},
	})
}
