package luabind_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

func inBothTiers(t *testing.T, test func(t *testing.T, options luabind.Options)) {
	t.Run("compiled", func(t *testing.T) { test(t, luabind.Options{}) })
	t.Run("interpreted", func(t *testing.T) { test(t, luabind.Options{Interpret: true}) })
}

func TestALeafsMistakeIsAFailureWithItsLineAndItsFix(t *testing.T) {
	inBothTiers(t, func(t *testing.T, options luabind.Options) {
		for leaf, want := range map[string]string{
			`function(bb) return bb.player end`:                        "bt.condition",
			`function() return "running" end`:                          "bt.RUNNING",
			`function() count = 1 end`:                                 "c.mem",
			`function() calls = calls + 1 end`:                         "c.mem",
			`function() CONFIG.speed = 2 end`:                          "c.mem",
			`function() bt.SUCCESS = 2 end`:                            "c.mem",
			`function(bb) bb[bb.which] = 1 end`:                        "bb.hp is an input",
			`bt.action { args = {}, function(_, c) c.args.n = 1 end }`: "such as c.args",
			`function(bb) bb.f(bb.g(bb.h(math.clamp(1)))) end`:         "(math.clamp is nil)",
			`function(bb) bb.f(bb.g(bb.h(bb.i()))) end`:                "check the spelling",
			`function() return bt.idle {} end`:                         "returned a node, which runs only as part of the tree; put the node",
			`function(bb) bb[1] = 1 end`:                               "key is a string",
			`function(_, c) return c.time end`:                         `c has no field "time"`,
			`function(_, c) c.mem = {} end`:                            "c.mem",
			`function(_, c) c.mem.n = 1; c.mem = {} end`:               "cannot be set",
			`function(_, c) c.mem.n = c.time end`:                      `c has no field "time"`,
			`function(_, c) c.mem.n = 1; c.id = 2 end`:                 "cannot be set",
			`function(_, c) c.kind = "cub" end`:                        "c:become(kind)",
			`function(_, c) c.group = "red" end`:                       "c:join(group)",
			`function(_, c) c.shared = {} end`:                         "its keys one by one",
			`function(_, c) c:wait(1) end`:                             "bt.task",
			`function() require "later" end`:                           "top of the file",
			`function() local v = bt.vec(1); v.x = 2 end`:              "cannot be changed",
			`bt.condition { function(bb) bb.x = 1 end }`:               "a condition cannot write bb.x",
			`bt.condition { function() return math.random() > 0 end }`: "bt.chance",
			`bt.condition { function() return bt.RUNNING end }`:        "bt.action",
			`bt.task { function(_, c) c.wait(1) end }`:                 "colon",
			`bt.task { function(_, c) c:wait("long") end }`:            "seconds",
			`bt.task { function() return bt.RUNNING end }`:             "c:yield()",
			`bt.request { "errand", function() return print end }`:     "function",
			`bt.member { "hp", "<", 1 }`:                               "object",
		} {
			options.Services = map[string]luabind.Service{"errand": {Start: func(*luabind.Request) {}}}
			p := modProgram(t, "local calls, CONFIG = 0, { speed = 1 }\n"+
				`return bt.tree { name = "top", blackboard = { which = "hp" }, inputs = { "hp" },`+"\n"+leaf+"}", options)
			status, err := modAgent(t, p).Tick(0)
			if wantText(t, err, "main.lua:3: ", want, "(at top, agent 1)"); status != engine.Failure {
				t.Errorf("%s is %s", leaf, status)
			}
		}
	})
}

func TestAConditionMayAnswerWithAStatus(t *testing.T) {
	p := modProgram(t, `return bt.sequence { bt.condition { function() return bt.SUCCESS end },
		bt.invert { bt.condition { function() return bt.FAILURE end } }, bt.invert { bt.condition { function() end } } }`, luabind.Options{})
	if status := must(modAgent(t, p).Tick(0))(t); status != engine.Success {
		t.Errorf("got %s", status)
	}
}

func TestCompareOrdersOnlyTwoNumbersOrTwoStrings(t *testing.T) {
	for test, holds := range map[string]bool{
		`"n", "<", 3`: true, `"n", "<=", 2`: true, `"n", ">", 2`: false, `"n", ">=", 2`: true, `"s", "<", "c"`: true, `"s", "==", "b"`: true,
		`"s", "<", 3`: false, `"none", "<", 3`: false, `"none", ">=", 3`: false, `"none", "==", nil`: true, `"n", "~=", "2"`: true,
		`"nan", ">=", 0`: false, `"nan", "<", 0`: false, `"v", "==", bt.vec(1, 2)`: true,
	} {
		p := modProgram(t, `return bt.tree { blackboard = { n = 2, s = "b", nan = 0/0, v = bt.vec(1, 2) }, bt.compare { `+test+` } }`, luabind.Options{})
		if status := must(modAgent(t, p).Tick(0))(t); (status == engine.Success) != holds {
			t.Errorf("%s is %s", test, status)
		}
	}
}

func TestAgentsShareNoTableThatTheTreeGivesThem(t *testing.T) {
	p := modProgram(t, `return bt.tree { blackboard = { bag = {} }, bt.sequence { bt.set { "list", {} },
		function(bb) table.insert(bb.bag, 1); table.insert(bb.list, 1); bb.n = #bb.bag + #bb.list end } }`, luabind.Options{})
	for range 2 {
		a := modAgent(t, p)
		must(a.Tick(0))(t)
		if n, _ := a.Number(p.Key("n")); n != 2 {
			t.Errorf("got %v", n)
		}
	}
}

func TestAnErrorInStopIsReportedAndTheHaltCompletes(t *testing.T) {
	p := modProgram(t, `local function running() return bt.RUNNING end
		return bt.parallel { bt.action { running, stop = function() while true do end end }, bt.action { running, stop = function(bb, _, why) bb.why = why end } }`, luabind.Options{})
	a := modAgent(t, p)
	must(a.Tick(0))(t)
	wantText(t, a.Halt(), "main.lua:2", "Instructions")
	if why, _ := a.String(p.Key("why")); why != "host" || a.Status() != 0 {
		t.Errorf("the second leaf was stopped with %q", why)
	}
}

func TestAnErrorsTextHasNoControlCharacters(t *testing.T) {
	_, err := modAgent(t, modProgram(t, `return bt.action { name = "a\27[2J", function() error("b\nc") end }`, luabind.Options{})).Tick(0)
	if err == nil || strings.ContainsAny(err.Error(), "\x1b\n") {
		t.Errorf("got %q", err)
	}
}

func TestAHugeMessageIsCut(t *testing.T) {
	_, err := modAgent(t, modProgram(t, `return function() error(("é"):rep(400000)) end`, luabind.Options{})).Tick(0)
	if wantText(t, err, "éé..."); len(err.Error()) > 2100 {
		t.Errorf("it has %d bytes", len(err.Error()))
	}
}

func TestARepeatedErrorIsCounted(t *testing.T) {
	p := modProgram(t, `return bt.priority { bt.sequence { bt.condition { function(bb) return bb.ok or bb.foe.near end }, bt.fail {} }, bt.idle {} }`, luabind.Options{})
	a := modAgent(t, p)
	for update, want := range []int{0, 1, 2, -1, 0} {
		a.SetBool(p.Key("ok"), want < 0)
		_, err := a.Tick(0)
		if fault, _ := err.(*luabind.Error); (fault == nil) != (want < 0) || fault != nil && fault.Repeats != want { //nolint:errorlint // one error is not joined
			t.Errorf("update %d gave %#v", update, err)
		}
	}
}

func TestACompiledLoopOfAHundredThousandTurnsFitsTheDefaults(t *testing.T) {
	must(modAgent(t, modProgram(t, `return function(bb)
		local sum = 0
		for i = 1, 100000 do if i % 3 == 0 then sum = sum + math.sqrt(i) * 2 % 7 end end
		bb.sum = sum
	end`, luabind.Options{})).Tick(0))(t)
}

func heapBytes() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAnAgentThatHoardsIsStoppedAndGoesOn(t *testing.T) {
	const big = `("x"):rep(20000) .. c.now`
	for name, leaf := range map[string]string{
		"bb.log":           `function(bb, c) table.insert(bb.log, ` + big + `) end`,
		"c.mem":            `function(_, c) c.mem[#c.mem + 1] = ` + big + `; return bt.RUNNING end`,
		"made up":          `function(bb, c) bb[` + big + `] = 1 end`,
		"a task":           `bt.task { function(_, c) local t = {}; while true do t[#t + 1] = ` + big + `; c:yield() end end }`,
		"module variables": `function(_, c) hoard[#hoard + 1] = ` + big + ` end`,
	} {
		options := luabind.Options{Isolate: name == "module variables", Limits: luabind.Limits{RetainedBytes: 1 << 20}}
		a := modAgent(t, modProgram(t, "local hoard = {}\nreturn bt.tree { blackboard = { log = {} }, "+leaf+" }", options))
		before, errs := heapBytes(), 0
		for range 1000 {
			if _, err := a.Tick(1e9); err != nil {
				errs++
				wantText(t, err, "main.lua:2", "RetainedBytes", name)
			}
		}
		if grown := heapBytes() - before; errs < 5 || errs > 50 || grown > 4<<20 {
			t.Errorf("%s: %d errors, and the heap grew by %d", name, errs, grown)
		}
		runtime.KeepAlive(a)
	}
}
