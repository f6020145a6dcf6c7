package compile_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

func TestCompiledLeavesDoWhatInterpretedOnesDo(t *testing.T) {
	for _, body := range slices.Concat(lines(pure), lines(mixed)) {
		agrees(t, withAction("", body))
		// With a line for each word, every error has a line of its own.
		if !strings.ContainsAny(body, `"`) {
			agrees(t, withAction("", strings.ReplaceAll(body, " ", "\n")))
		}
	}
}

func TestPureLeavesNeitherFailNorAllocate(t *testing.T) {
	for _, body := range lines(pure) {
		w := mustLoad(t, withAction("", body), agent.Options{})
		allocations := testing.AllocsPerRun(10, func() {
			w.agent.SetNamed("n", value.Number(3))
			if _, err := w.agent.Tick(step); err != nil {
				t.Fatalf("%s\n%v", body, err)
			}
		})
		if allocations != 0 && abi.IsKnown() {
			t.Errorf("%s\n%v allocations", body, allocations)
		}
	}
}

func TestConditionsFollowWhatTheyReadAndCannotWrite(t *testing.T) {
	for _, body := range []string{
		"return bb.n < 5", "return c.now < 0.6", "return bb.t[1] < 9", "return #bb.t < 4", "return c.agent.health > 98", "return bb[CONFIG.key .. bb.s:sub(9)] < 5",
		"return bb.v.x < 5", "for _, n in pairs(bb.t) do if n > 8 then return false end end return true", "return world.half(c.agent.health) > 49",
		"bb[bb.s] = 1", "c.agent.health = 1", "return math.random() < 2", "c.mem.n = (c.mem.n or 0) + 1; return c.mem.n == 1", "return bt.RUNNING",
	} {
		w := agrees(t, withNode("", `bt.priority { bt.when { function(bb, c) `+body+` end,
			function(bb, c)
			  bb.n, bb.v = bb.n + 1, bb.v + bt.vec(1)
			  bb.t[1], bb.t[#bb.t + 1] = bb.t[1] + 1, 0
			  c.agent:hurt(1)
			  return bt.RUNNING
			end }, function(bb) bb.out = "let go" return bt.RUNNING end }`))
		if !strings.Contains(w.log.String(), "let go") && !strings.Contains(body, "c.mem") {
			t.Errorf("%s: the gate never let go:\n%s", body, &w.log)
		}
	}
}

func TestHooksGetTheirArguments(t *testing.T) {
	w := agrees(t, withNode("", `bt.action {
		function(...) print(select("#", ...)) return select(2, ...).mem.ready end,
		start = function(_, c) c.mem.ready = true end,
		stop = function(bb, _, why, ...) bb.out = why; print(select("#", ...)) end }`))
	if log := w.log.String(); !strings.Contains(log, `out="success"`) || !strings.HasPrefix(log, "print 2\nprint 0\n") {
		t.Error(log)
	}
}

func firstError(t *testing.T, w *world) *problem.Error {
	t.Helper()
	_, err := w.agent.Tick(step)
	var failure *problem.Error
	if !errors.As(err, &failure) {
		t.Fatalf("got %v, want a script error", err)
	}
	return failure
}

func TestATracebackListsTheInlinedCalls(t *testing.T) {
	source := withAction("local function outer(bb)\n bb.out = clamp(bb.s, 1, 2)\nend", "\nouter(bb)")
	got, want := firstError(t, mustLoad(t, source, agent.Options{})), firstError(t, mustLoad(t, source, interpreted))
	if len(got.Traceback) != 3 || !slices.Equal(got.Traceback, want.Traceback) {
		t.Errorf("got %v, want %v", got.Traceback, want.Traceback)
	}
}

func TestRunawayLoopsAreStoppedNoSoonerThanInTheInterpreter(t *testing.T) {
	long := strings.Repeat("bb.m = bb.m * 1 ", 200)
	for _, loop := range []string{
		"while true do %s end", "repeat %s until false", "for _ = 1, math.huge do %s end", "for _ = 2, 1, 0 do %s end",
		"while true do %s if bb.yes then " + long + " end end", "while true do for _ in ipairs(ROUTE) do %s end end",
		"while true do %s clamp(bb.n, 0, 1) for _ = 1, 9 do bb.m = bb.m * 1 end end",
	} {
		var passes [2]float64
		for i, options := range []agent.Options{{}, interpreted} {
			options.Limits = vm.Limits{CallInstructions: 20_000}
			w := mustLoad(t, withAction("", fmt.Sprintf(loop, "bb.n = bb.n + 1")), options)
			if failure := firstError(t, w); failure.Limit != "CallInstructions" || failure.Line == 0 {
				t.Errorf("%s: %v", loop, failure)
			}
			passes[i], _ = w.agent.GetNamed("n").Number()
		}
		if passes[0] < passes[1] || passes[0] > 64*passes[1] {
			t.Errorf("%.60s: %v passes compiled, and %v interpreted", loop, passes[0], passes[1])
		}
	}
}

func TestLargeAndDeepLeavesCompile(t *testing.T) {
	chain := func(depth int, body string) string {
		helpers := "local function f0(bb) return bb.n end\n"
		for i := range depth {
			helpers += fmt.Sprintf("local function f%d(bb) local f = f%d; %s end\n", i+1, i, body)
		}
		return withAction(helpers, fmt.Sprintf("if bb.no then f%d(bb) end", depth))
	}
	for _, source := range map[string]string{
		"too long":       chain(20, "f(bb) f(bb)"),
		"24 deep":        chain(30, "f(bb)"),
		"too many local": chain(20, strings.Repeat("local a = bb.n ", 20)+"f(bb)"),
		"large table":    withAction("", "bb.out = {"+strings.Repeat("bb.n, ", 65)+"}"),
		"joins more":     withAction("", "bb.out = "+strings.Repeat("bb.n .. ", 64)+"1"),
	} {
		agrees(t, source)
	}
}

func TestALongLeafWithoutLoopsIsMetered(t *testing.T) {
	source := withAction("", strings.Repeat("bb.n = clamp(bb.n + 1, 0, 900)\n", 500))
	w := mustLoad(t, source, agent.Options{Limits: vm.Limits{CallInstructions: 100}})
	if failure := firstError(t, w); failure.Limit != "CallInstructions" {
		t.Error(failure)
	}
}

func TestALongLeafBelowTheLimitsCompiles(t *testing.T) {
	agrees(t, withAction("", strings.Repeat("bb.n = clamp(bb.n + 1, 0, 900)\n", 500)))
	agrees(t, withAction("", "for _ = 1, 16 do\n"+strings.Repeat("bb.n = clamp(bb.n + 1, 0, 900)\n", 100)+"end"))
}
