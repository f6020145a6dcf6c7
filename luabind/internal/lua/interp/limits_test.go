package interp

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// runaways never end by themselves. Those marked slow may spend long in single instructions, so they get a clock.
var runaways = []struct {
	name, source string
	slow         bool
}{
	{name: "loop", source: `while true do end`},
	{name: "counting", source: `local n = 0 while true do n = n + 1 end`},
	{name: "tail calls", source: `local function f(n) return f(n + 1) end f(1)`},
	{name: "library calls", source: `while true do math.floor(1.5) end`},
	{name: "remainders", source: `local a, b = 1e308, 3e-300 while true do local _ = a % b end`},
	{name: "errors", source: `while true do pcall(error, "x") end`},
	{name: "undefined globals", source: `local function f() return prnit end while true do pcall(f) end`},
	{name: "tables", source: `local h while true do h = {next = h} end`},
	{name: "closures", source: `local h while true do local g = h h = function() return g end end`},
	{name: "list", source: `local t = {} while true do t[#t + 1] = 1 end`},
	{name: "keys", source: `local t = {} for i = 1, math.huge do t["k" .. i] = i end`},
	{name: "gaps", source: `local t, i = {}, 1 while true do t[i] = 1 i = i + 60 end`},
	{name: "sparse tables", source: `local h, mt = nil, {} while true do h = setmetatable({h}, mt) h[1000] = 1 end`},
	{name: "strings", source: `local t, s = {}, ("x"):rep(5e5) while true do t[#t + 1] = s .. #t end`},
	{name: "spread", source: `local function f(...) local h while true do h = {h, ...} end end f(("x"):rep(7000):byte(1, -1))`},
	{name: "growing arguments", source: `local function f(...) return f(1, ...) end f()`},
	{name: "front inserts", source: `local t = {} while true do table.insert(t, 1, 1) end`},
	{name: "sorting", source: `local t = {} for i = 1, 5000 do t[i] = -i end while true do table.sort(t) end`},
	{name: "backtracking", source: `("a"):rep(200):find(".-.-.-.-.-.-b")`},
	{name: "plain search", source: `local s, p = ("a"):rep(1e6), ("a"):rep(40) .. "b" while true do s:find(p, 1, true) end`},
	{name: "formats", source: `while true do local _ = ("%.99f"):format(1e308) end`},
	{name: "tiny numbers", source: `local s = "1e-320" while true do tonumber(s) end`},
	{name: "prints", source: `while true do print("x") end`},
	{name: "nested pcalls", source: `local function f() pcall(f) end f()`},
	{name: "long comparisons", source: `local a, b = ("x"):rep(1e6), ("x"):rep(1e6) while a <= b do end`, slow: true},
	{name: "long keys", source: `local t, k = {}, ("x"):rep(1e6) for i = 1, 9 do t["k" .. i] = 1 end while true do local _ = t[k] end`, slow: true},
	{name: "fmod", source: `while true do math.fmod(1e308, 3e-300) end`, slow: true},
	{name: "empty slots", source: `local t = {[1e7] = 1} for i = 1, 1e5, 60 do t[i] = 1 t[i] = nil end while true do local _ = #t end`, slow: true},
}

func TestEveryRunawayHitsALimitAndLeavesTheVMUsable(t *testing.T) {
	for _, runaway := range runaways {
		limits := vm.Limits{CallInstructions: 100_000}
		if runaway.slow {
			limits = vm.Limits{CallInstructions: largestLimit, WallClock: 10 * time.Millisecond}
		}
		h := newHarness(t, limits)
		for _, source := range []string{runaway.source, "pcall(function() " + runaway.source + " end)", "xpcall(error, function() " + runaway.source + " end)"} {
			if _, err := h.run(source); err == nil || err.Limit == "" || err.File != "t.lua" || err.Line != 1 || !strings.Contains(err.Message, err.Limit) {
				t.Errorf("%s: got %#v, want a limit with its name and line", source, err)
			}
			if got := drive(h, "wait(); "+source); !strings.Contains(got, "|t.lua:1: ") || !strings.Contains(got, "the limit") {
				t.Errorf("%s in a coroutine: got %q", source, got)
			}
			if got := drive(h, "return pcall(wait, 1)"); got != "1|true r" {
				t.Errorf("after %s a coroutine gave %q", source, got)
			}
			h.expect("return pcall(math.abs, -1)", "true 1")
		}
	}
}

func TestCompiledRunawaysNeedNoClock(t *testing.T) {
	for _, runaway := range runaways {
		h := newHarness(t, vm.Limits{CallInstructions: 100_000})
		if _, err := h.update(h.compiled(runaway.source)); err == nil || err.Limit == "" || err.Line != 1 {
			t.Errorf("%s: got %#v, want a limit with its line", runaway.source, err)
		}
	}
}

func TestALimitNamesItsFieldAndValue(t *testing.T) {
	for _, c := range []struct {
		limits       vm.Limits
		source, want string
	}{
		{vm.Limits{CallInstructions: 50}, `for i = 1, 60 do end`, "CallInstructions is 50"},
		{vm.Limits{UpdateInstructions: 700}, `while true do end`, "UpdateInstructions is 700"},
		{vm.Limits{CallDepth: 30}, `local function f(n) return n > 0 and f(n - 1) end f(50)`, "CallDepth is 30"},
		{vm.Limits{StringBytes: 9}, `return ("12345"):gsub(".", "%0%0")`, "StringBytes is 9"},
		{vm.Limits{StringBytes: 9}, `return table.concat({12345, 12345})`, "StringBytes is 9"},
		{vm.Limits{StringBytes: 9}, `return ("%10s"):format("")`, "StringBytes is 9"},
		{vm.Limits{UpdateBytes: 5000}, `for i = 1, 100 do local _ = {} end`, "UpdateBytes is 5000"},
	} {
		newHarness(t, c.limits).expectError(c.source, c.want)
	}
}

func TestHonestWorkFitsTheDefaults(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	h.expect(`local sum = 0 for i = 1, 49000 do sum = sum + i * 2 % 7 end return sum`, "147000")
	h.expect(`local function depth(n) return n == 0 and 0 or 1 + depth(n - 1) end return depth(900)`, "900")
	h.expect(`local sum = 0 local function get() return sum end for i = 1, 240000 do sum = sum + 1 end return get()`, "240000")
	h.expect(`local mt = {} function mt.__call(self, n) return n == 0 and 0 or 1 + self(n - 1) end return setmetatable({}, mt)(900)`, "900")
	h.expect(`local t = {} for i = 1, 10000 do t[i] = i * 7919 % 10007 end table.sort(t) return t[1], #table.concat(t, ",")`, "1 48900")
	h.expect(`local n = 0 for _ in ("word "):rep(5000):gmatch("%a+") do n = n + 1 end return n`, "5000")
}

func TestLoadingHasItsOwnBudgets(t *testing.T) {
	h := newHarness(t, vm.Limits{CallInstructions: 100, LoadInstructions: 10_000, LoadBytes: 4000})
	for source, want := range map[string]string{`for i = 1, 5000 do end`: "", `while true do end`: "LoadInstructions", `local _ = ("x"):rep(5000)`: "LoadBytes"} {
		fn := h.compile(source)
		h.thread.BeginLoad()
		if _, err := h.thread.Protect(fn); err == nil != (want == "") || err != nil && err.Limit != want {
			t.Errorf("%s: got %v, want the limit %q", source, err, want)
		}
	}
}

func TestCallsShareTheUpdatesBudgetAndStopHooksHaveAReserve(t *testing.T) {
	h := newHarness(t, vm.Limits{CallInstructions: 6400, UpdateInstructions: 12_000})
	spin, short := h.compile(`while true do end`), h.compile(`for i = 1, 100 do end`)
	limitOf := func(fn value.Value) string {
		_, err := h.thread.Protect(fn)
		return cmp.Or(err, &vm.Error{}).Limit
	}
	h.thread.BeginUpdate()
	for _, want := range []string{"CallInstructions", "UpdateInstructions", "UpdateInstructions"} {
		if h.thread.BeginCall(); limitOf(spin) != want {
			t.Fatalf("after %d instructions the limit was not %s", h.thread.Spent(), want)
		}
	}
	if h.thread.Reserve(); limitOf(short) != "" {
		t.Error("a stop hook could not run")
	}
	for range 100 {
		h.thread.Reserve()
		limitOf(spin)
	}
	if h.thread.Spent() != 15_000*vm.StepsPerInstruction {
		t.Errorf("the update spent %d, want a quarter over its limit", h.thread.Spent())
	}
}

func TestAReplayTripsWhereTheBackstopDid(t *testing.T) {
	const source = `n = 0 while true do n = n + 1 local _ = ("x"):rep(n % 500) end`
	recorded := newHarness(t, vm.Limits{CallInstructions: largestLimit, UpdateBytes: largestLimit, WallClock: time.Millisecond})
	_, want := recorded.run(source)
	spent, ok := recorded.thread.Tripped()
	if !ok || want.Limit != "WallClock" {
		t.Fatalf("got %v", want)
	}
	replayed := newHarness(t, *recorded.thread.Limits())
	replayed.thread.TripAt(spent)
	_, got := replayed.thread.Protect(replayed.compile(source))
	if got.Error() != want.Error() || replayed.env.Globals.GetString("n") != recorded.env.Globals.GetString("n") {
		t.Errorf("the replay stopped elsewhere: %v", got)
	}
	recorded.thread.BeginUpdate()
	if _, ok := recorded.thread.Tripped(); ok {
		t.Error("the next update starts tripped")
	}
}

func TestACallAllocatesNothing(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	fn, bb := h.load(`return function(bb) bb.x = bb.hp % 9 return bb.sees end`), newBoard()
	allocations := testing.AllocsPerRun(100, func() {
		h.thread.BeginUpdate()
		if _, err := h.thread.Protect(fn, bb); err != nil {
			t.Fatal(err)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
