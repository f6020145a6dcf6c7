package interp

import (
	"strings"
	"testing"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// drive runs source as a task that has `wait`, moving it to another Thread after each wait.
// Each resume gives "r". It returns what each stop gave.
func drive(h *harness, source string) string {
	h.t.Helper()
	workers := []*harness{h, h.worker()}
	k := h.newTask(h.compile("local wait = ... " + source))
	var stops []string
	for i := 0; ; i++ {
		done, err := workers[i%2].step(k)
		if stops = append(stops, joined(k.reported)); err != nil {
			stops[i] = vm.Text(err)
		}
		if done {
			return strings.Join(stops, "|")
		}
	}
}

func TestCoroutinesWaitAndResume(t *testing.T) {
	h := newHarness(t, vm.Limits{CallInstructions: 50_000})
	for _, c := range []struct{ source, want string }{
		{`return`, ""},
		{`return wait(1, 2), wait(3)`, "1 2|3|r r"},
		{`local a, b, c = wait() return a, b, c`, "|r nil nil"},
		{`return wait(1)`, "1|r"},
		{`local function f() return wait(1) end local a, b = f() return a, b`, "1|r nil"},
		{`wait() local t = {wait()} return #t`, "||1"},
		{`local n = 0 for i = 1, 3 do n = n + i wait(n) end return n`, "1|3|6|6"},
		{`return pcall(wait, 1)`, "1|true r"},
		{`return pcall(pcall, function() return wait(1), 2 end)`, "1|true true r 2"},
		{`local n = 1 local ok, e = pcall(function() wait() n = 2 error("x") end) return ok, e, n`, "|false t.lua:1: x 2"},
		{`return xpcall(function() wait() error({}) end, type)`, "|false table"},
		{`return 1, pcall(nil)`, "1 false t.lua:1: attempt to call a nil value"},
		{`return setmetatable({}, {__call = function() return wait(1) end})()`, "1|r"},
		{`return setmetatable({}, {__call = wait})(1)`, "table 1|r"},
		{`return pcall(setmetatable({}, {__call = function() wait() error("x") end}))`, "|false t.lua:1: x"},
		{`return pcall(error, "x")`, "false t.lua:1: x"},
		{`return pcall()`, "t.lua:1: bad argument #1 to 'pcall' (value expected)"},
		{`local t = {a = {}, b = {wait()}, wait(), c = {}} return t.b[1], t[1]`, "||r r"},
		{"wait()\nlocal t return t.x", "|t.lua:2: attempt to index a nil value (t is nil)"},
		{`wait() while true do end`, "|t.lua:1: the script ran out of its instruction budget for one call"},
		{`return pcall(function() wait() while true do end end)`, "|t.lua:1: the script ran out of its instruction budget"},
		{`local function f() return 1 + f() end return pcall(f)`, "t.lua:1: stack overflow (the limit CallDepth is 1000)"},
		{`local function f() return 1 + pcall(f) end return f()`, "t.lua:1: stack overflow"},
		{`table.sort({1, 2}, function() wait() end)`, "t.lua:1: cannot wait inside"},
		{`for _ in function() wait() end do end`, "t.lua:1: cannot wait inside"},
		{`for _ in wait do end`, "t.lua:1: cannot wait inside"},
		{`return setmetatable({}, {__index = function() return wait() end}).x`, "t.lua:1: cannot wait inside"},
		{`return setmetatable({}, {__add = wait}) + 1`, "t.lua:1: cannot wait inside"},
		{`(""):gsub("", function() assert(pcall(wait)) end)`, "t.lua:1: t.lua:1: cannot wait inside"},
	} {
		got := drive(h, c.source)
		if failed := strings.Contains(c.want, "t.lua"); got != c.want && (!failed || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%s\n got %q\nwant %q", c.source, got, c.want)
		}
	}
}

func TestWaitingOutsideACoroutineIsAnError(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	h.expectError(`(...)()`, "only the function of a bt.task can wait", h.newTask(crash).entry.Board)
}

func TestATaskMayEndWithAWait(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	k := h.newTask(crash)
	k.entry.Function = h.load(`return function(wait) return wait() end`)
	if done, err := h.step(k); done {
		t.Fatal(err)
	}
	if result, err := h.thread.Resume(&k.Task, &k.entry, value.Int(7)); result != value.Int(7) || k.Waiting() {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestAnEndedCoroutineLeavesItsClosuresWhole(t *testing.T) {
	for _, c := range []struct{ ending, want string }{
		{`wait()`, "7"}, {`pcall(wait)`, "7"}, {`error("x")`, "7"}, {`while true do end`, "7"}, {`crash()`, "7"},
		{`local function f(...) local y = 7 get = function() return y or 7 end f(1, 2) end f()`, "7"},
	} {
		h := newHarness(t, vm.Limits{CallInstructions: 50_000})
		k := h.newTask(h.compile(`local wait, crash = ... local x = 7 get = function() return x end ` + c.ending))
		_, _ = h.step(k)
		h.thread.Release(&k.Task)
		if got := drive(h, `local a, b, c, d = 1, 2, 3, 4 return wait(get())`); got != c.want+"|r" {
			t.Errorf("after %s: got %q", c.ending, got)
		}
	}
}

func TestAHaltedCoroutinesThreadIsUsedAgainAtTheSamePrice(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	k := h.newTask(h.compile(`local wait = ... local function f() wait() end f()`))
	threads, prices := map[*fiber]bool{}, map[int64]bool{}
	for range 5 {
		if done, err := h.step(k); done {
			t.Fatal(err)
		}
		threads[k.Holds()[0].Object().(*coroutine).levels[0].fiber] = true
		h.thread.Release(&k.Task)
		prices[h.thread.Spent()] = true
	}
	if len(threads) != 1 || len(prices) != 1 {
		t.Errorf("%d threads, at the prices %v", len(threads), prices)
	}
}
