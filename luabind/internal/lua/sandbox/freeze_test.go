package sandbox

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

const module = `
local count, config, list = 0, {speed = 1, nested = {}}, {3, 1, 2}
local byID, words = {[1000000] = {}}, ("a b"):gmatch("%a")
local keyed, class = {[{}] = true}, {}
local object = setmetatable({}, {__index = class, __newindex = class})
local function counter() local n = 0 return function() n = n + 1 return n end end
local made = counter()
local dropped = {__call = counter()}
local stale = setmetatable({[1000000] = 1}, dropped)
dropped.__call = nil
total = 0
return function() `

func TestNothingMadeWhileLoadingCanChangeAfterwards(t *testing.T) {
	for write, want := range map[string]string{
		`count = 1`: "variable 'count'", `count, count = 1, 2`: "variable 'count'", `function count() end`: "variable 'count'",
		`(function() count = 1 end)()`: "variable 'count'", `made()`: "variable 'n'", `stale()`: "variable 'n'",
		`total = 1`: "global 'total'", `fresh = 1`: "global 'fresh'", `fresh = nil`: "global 'fresh'", `_G.total = 1`: "global 'total'",
		`config.speed = 2`: "field 'speed' of the table 'config'", `config.speed = nil`: "field 'speed'", `function config:f() end`: "field 'f'",
		`config.nested[1] = 1`: "field 1 of the table 'nested'", `byID[1000000].x = 1`: "field 'x'", `next(keyed).x = 1`: "field 'x'",
		`rawset(config, "x", 1)`: "field 'x'", `object.x = 1`: "field 'x'", `getmetatable(object).__index = nil`: "field '__index'",
		`table.insert(list, 1)`: "table 'list'", `table.remove(list)`: "table 'list'", `table.sort(list)`: "table 'list'",
		`setmetatable(list, {})`: "table 'list'", `setmetatable({}, {__newindex = list})[1] = 0`: "table 'list'",
		`string.upper = nil`: "table 'string'", `math.pi = 3`: "table 'math'", `words()`: "gmatch iterator",
	} {
		h := newHarness(t, Limits{})
		fn := h.load(module + write + " end")
		h.env.Freeze(Root{"leaf", fn})
		if _, err := h.update(fn); err == nil || !strings.Contains(err.Message, want) || !strings.Contains(err.Message, "state belongs in bb or c.mem") {
			t.Errorf("%s: got %v, want %q", write, err, want)
		}
	}
}

func TestWorkersShareAFrozenEnvAndWriteWhatTheyMake(t *testing.T) {
	h := newHarness(t, Limits{})
	fn := h.load(module + `
		local own, mine = counter(), setmetatable({[500000] = 1}, getmetatable(object))
		rawset(mine, "x", own() + own())
		for _ in pairs(config) do pcall(made) pcall(words) pcall(function() return missing end) end
		return mine.x, #list, byID[1000000] ~= nil, ("a"):upper()
	end`)
	h.env.Freeze(Root{"leaf", fn})
	var workers sync.WaitGroup
	for range 4 {
		workers.Add(1)
		go func(w *harness) {
			defer workers.Done()
			for range 50 {
				if got, err := w.update(fn); got != "3 3 true A" {
					t.Errorf("got %q, %v", got, err)
				}
			}
		}(h.worker())
	}
	workers.Wait()
}

func TestAnUnfrozenEnvsFunctionWritesItsStateOnAnyVM(t *testing.T) {
	test, mod := newHarness(t, Limits{}), newHarness(t, Limits{})
	fn := test.load(`local n, t = 0, {} return function() n = n + 1 t.n, g = n, n return t.n + g end`)
	mod.env.Freeze()
	mod.expect(`local f = ... return f(), f()`, "2 4", fn)
}

func TestEnvsDoNotShareLibraries(t *testing.T) {
	a, b := newHarness(t, Limits{}), newHarness(t, Limits{})
	a.expect(`function string.upper() return "mine" end math.pi = 3 return ("a"):upper()`, "mine")
	a.env = b.env
	a.vm.Use(b.env)
	a.expect(`return ("a"):upper(), math.pi > 3`, "A true")
}

// box is an Object that holds a value.
type box struct {
	*board
	held lua.LValue
}

func (b box) Holds() []lua.LValue { return []lua.LValue{b.held} }

func TestFrozenTablesAreListedWithTheirPaths(t *testing.T) {
	h := newHarness(t, Limits{})
	h.env.Freeze(Root{"tree", box{held: h.load(`local route = {{}, stop = {}} return {leaf = function() return route end}`)}})
	var paths []string
	for _, frozen := range h.env.FrozenTables() {
		if !h.env.IsFrozen(frozen.Table) {
			t.Errorf("%s is not frozen", frozen.Step)
		}
		if paths = append(paths, frozen.Step); frozen.Parent >= 0 {
			paths[len(paths)-1] = paths[frozen.Parent] + "/" + frozen.Step
		}
	}
	if got, want := fmt.Sprint(paths), "tree/route tree/route/1 tree/route/stop]"; !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want it to end with %s", got, want)
	}
}

func TestASizerFindsWhatIsKeptAlive(t *testing.T) {
	const big = `("x"):rep(100000)`
	h := newHarness(t, Limits{})
	h.load(`shared = {` + big + `}`)
	h.env.Freeze()
	for source, holds := range map[string]bool{
		`return shared`: false, `return {shared}`: false, `local s = ` + big + ` return {s, s, {s}}`: true,
		`local s = ` + big + ` return function() return s end`: true, `return ` + big + `:gmatch(".")`: true,
		`local t, k = {}, ` + big + ` t[k] = 1 t[k] = nil return t`: true, `return setmetatable({}, {` + big + `})`: true,
		`local s = ` + big + `; (...)()`: true, `local wait = ...; (function(...) wait() end)(` + big + `)`: true,
		`local wait = ... local function f(n) if n > 0 then return f(n - 1) end wait() end local s = ` + big + ` f(5)`: true,
		`local wait = ... return {` + big + strings.Repeat(", 1", 20) + `, wait()}`:                                    true, `pcall(..., ` + big + `:sub(1, 1))`: false,
	} {
		h.vm.BeginUpdate()
		co, sizer := h.vm.NewCoroutine(h.compile(source)), NewSizer(h.env)
		results, _, err := h.vm.Resume(co, pause)
		for _, result := range results {
			sizer.Add(result)
		}
		sizer.AddCoroutine(co)
		if size := sizer.Bytes(); err != nil || size > 120_000 || size >= 100_000 != holds {
			t.Errorf("%s: %d bytes, %v", source, size, err)
		}
	}
}
