package interp

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

const module = `
local count, config, list = 0, {speed = 1, nested = {}}, {3, 1, 2}
local byID, words = {[1000000] = {}}, ("a b"):gmatch("%a")
local keyed, class = {[{}] = true}, {}
local object = setmetatable({}, {__index = class, __newindex = class})
local function counter() local n = 0 return function() n = n + 1 return n end end
local made = counter()
local callable = setmetatable({[1000000] = 1}, {__call = counter()})
total = 0
return function() `

func TestNothingMadeWhileLoadingCanChangeAfterwards(t *testing.T) {
	for write, want := range map[string]string{
		`count = 1`: "variable 'count'", `count, count = 1, 2`: "variable 'count'", `function count() end`: "variable 'count'",
		`(function() count = 1 end)()`: "variable 'count'", `made()`: "variable 'n'", `callable()`: "variable 'n'",
		`total = 1`: "global 'total'", `fresh = 1`: "global 'fresh'", `total = nil`: "global 'total'", `_G.total = 1`: "global 'total'",
		`config.speed = 2`: "field 'speed' of the table 'config'", `config.speed = nil`: "field 'speed'", `function config:f() end`: "field 'f'",
		`config.nested[1] = 1`: "field 1 of the table 'nested'", `byID[1000000].x = 1`: "field 'x'", `next(keyed).x = 1`: "field 'x'",
		`rawset(config, "x", 1)`: "field 'x'", `object.x = 1`: "field 'x'", `getmetatable(object).__index = nil`: "field '__index'",
		`table.insert(list, 1)`: "table 'list'", `table.remove(list)`: "table 'list'", `table.sort(list)`: "table 'list'",
		`setmetatable(list, {})`: "table 'list'", `setmetatable({}, {__newindex = list})[1] = 0`: "table 'list'",
		`string.upper = nil`: "table 'string'", `math.pi = 3`: "table 'math'", `words()`: "gmatch iterator",
	} {
		h := newHarness(t, vm.Limits{})
		fn := h.load(module + write + " end")
		h.env.Freeze(vm.Root{Name: "leaf", Value: fn})
		if _, err := h.update(fn); err == nil || !strings.Contains(err.Message, want) || !strings.Contains(err.Message, "state belongs in bb or c.mem") {
			t.Errorf("%s: got %v, want %q", write, err, want)
		}
	}
}

func TestWorkersShareAFrozenEnvAndWriteWhatTheyMake(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	fn := h.load(module + `
		local own, mine = counter(), setmetatable({[500000] = 1}, getmetatable(object))
		rawset(mine, "x", own() + own())
		for _ in pairs(config) do pcall(made) pcall(words) pcall(function() return missing end) end
		return mine.x, #list, byID[1000000] ~= nil, ("a"):upper()
	end`)
	h.env.Freeze(vm.Root{Name: "leaf", Value: fn})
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
	test, mod := newHarness(t, vm.Limits{}), newHarness(t, vm.Limits{})
	fn := test.load(`local n, t = 0, {} return function() n = n + 1 t.n, g = n, n return t.n + g end`)
	mod.env.Freeze()
	mod.expect(`local f = ... return f(), f()`, "2 4", fn)
}

func TestEnvsDoNotShareLibraries(t *testing.T) {
	a, b := newHarness(t, vm.Limits{}), newHarness(t, vm.Limits{})
	a.expect(`function string.upper() return "mine" end math.pi = 3 return ("a"):upper()`, "mine")
	a.env = b.env
	a.expect(`return ("a"):upper(), math.pi > 3`, "A true")
}

// holder is an Object that holds a value.
type holder struct {
	board
	held value.Value
}

func (b *holder) Holds() []value.Value { return []value.Value{b.held} }

func TestFrozenTablesAreListedWithTheirPaths(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	h.env.Freeze(vm.Root{Name: "tree", Value: value.FromObject(&holder{held: h.load(`local route = {{}, stop = {}} return {leaf = function() return route end}`)})})
	var paths []string
	for _, frozen := range h.env.FrozenTables() {
		if !frozen.Table.Frozen() {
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
	h := newHarness(t, vm.Limits{})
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
		k, sizer := h.newTask(h.compile(source)), vm.NewSizer(h.env)
		_, err := h.step(k)
		for _, result := range k.reported {
			sizer.Add(result)
		}
		sizer.AddTask(&k.Task)
		if size := sizer.Bytes(); err != nil || size > 120_000 || size >= 100_000 != holds {
			t.Errorf("%s: %d bytes, %v", source, size, err)
		}
	}
}

func TestTheTextbookClassWorksOnceFrozen(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	fn := h.load(`
		local Unit = {hp = 1}
		function Unit.new(class, o) o = o or {} class.__index = class return setmetatable(o, class) end
		local Archer = Unit:new{range = 5}
		local Sniper, scout = Archer:new{hp = 2}, Archer:new{name = "s"}
		local Unused = {new = Unit.new, hp = 9}
		return function()
			local fields = ""
			for k in pairs(scout) do fields = fields .. k end
			return Sniper:new().hp, Sniper:new().range, Unused:new().hp, fields, next(scout, "name"), pcall(rawset, Unit, "hp", 1)
		end`)
	h.env.Freeze(vm.Root{Name: "leaf", Value: fn})
	if got, err := h.update(fn); got != "2 5 9 name nil true table" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, frozen := range h.env.FrozenTables() {
		if frozen.Step == "scout" {
			copied, _ := vm.Copy(frozen.Table.Value())
			h.expect(`return rawget(..., "__index"), next(..., "name")`, "nil nil", copied)
		}
	}
}

// The wanted lines are what the first release lists for this source.
func TestTheFirstWalkIsTheFirstReleases(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	h.env.Freeze(vm.Root{Name: "tree", Value: h.load(`
		local a, b, c = {}, {}, {}
		local far = setmetatable({[1000] = 1}, {__call = function() return c end})
		return {function() a = b end, far}`)})
	var steps []string
	for _, frozen := range h.env.FirstFrozenTables() {
		steps = append(steps, fmt.Sprint(frozen.Parent, ":", frozen.Step))
	}
	if got, want := strings.Join(steps, " "), "-1:_G -1:tree -1:string 0:math 0:table 0:(metatable) 1:2 5:nil 1:b 1:a 6:(metatable) 6:c"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestACopyOfAClosureHasItsOwnVariables(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	maker := h.load(`
		local constant = {}
		return function()
			local n, words = 0, ("a b c"):gmatch("%a")
			local function count(k) if k > 0 then n = n + 1 return count(k - 1) end return n end
			local state = setmetatable({count = count, get = function() return n, words(), count end, constant = constant}, {})
			state[state] = state
			return state, constant
		end`)
	h.env.Freeze(vm.Root{Name: "leaf", Value: maker})
	made, _ := h.thread.Protect(maker)
	state, constant := made[0], made[1]
	h.expect(`return (...).count(2), (...).get()`, "2 2 a function", state)
	copier := vm.Copier{Env: h.env}
	h.expect(`
		local a, b, constant = ...
		b.count(3)
		return a.get(), b.get(), (select(2, b.get())), select(3, b.get()) == b.count, a.count == b.count,
			b[b] == b, b.constant == constant, getmetatable(a) == getmetatable(b), (select(2, a.get()))`,
		"2 5 c true false true true false c", state, copier.Copy(state), constant)
}
