package interp

import (
	"slices"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

var typicalLeaves = []struct{ name, source string }{
	{"condition", `return function(bb) return bb.sees and bb.hp > 20 end`},
	{"action", `return function(bb) bb.x = bb.x + 2 if bb.x > 100 then bb.x = 0 return true end end`},
	{"helper", `
		local speeds = {walk = 1.5, run = 4}
		local function clamp(v, low, high) return math.max(low, math.min(high, v)) end
		return function(bb) bb.x = clamp(bb.x + speeds.walk, 0, 50) % 40 return bb.hp > 0 end`},
	{"loop", `
		local spots = {{x = 1}, {x = 9}, {x = 4}, {x = 30}}
		return function(bb)
			local best, x = math.huge, bb.x
			for _, spot in ipairs(spots) do local d = math.abs(spot.x - x) if d < best then best = d end end
			bb.best = best
		end`},
	{"text", `return function(bb, mem) mem.last = {x = bb.x} bb.label = "hp " .. bb.hp end`},
}

// BenchmarkLeaf compares a protected call of each leaf in the sandbox and in gopher-lua as it comes.
// It runs short batches in turn and reports the medians, which a busy machine disturbs alike.
func BenchmarkLeaf(b *testing.B) {
	const batch = 20
	for _, leaf := range typicalLeaves {
		b.Run(leaf.name, func(b *testing.B) {
			calls := [...]func(){sandboxCall(b, leaf.source), stockCall(b, leaf.source)}
			var times [len(calls)][]float64
			for range b.N {
				for i, call := range calls {
					start := time.Now()
					for range batch {
						call()
					}
					times[i] = append(times[i], float64(time.Since(start))/batch)
				}
			}
			ours, stock := slices.Sorted(slices.Values(times[0]))[b.N/2], slices.Sorted(slices.Values(times[1]))[b.N/2]
			b.ReportMetric(ours, "ns/op")
			b.ReportMetric(stock, "stock-ns/op")
			b.ReportMetric(ours/stock, "ratio")
		})
	}
}

func sandboxCall(b *testing.B, source string) func() {
	h := newHarness(b, vm.Limits{}.WithDefaults())
	fn, bb, mem := h.load(source), newBoard(), value.NewTable(0, 0).Value()
	h.env.Freeze(vm.Root{Name: "leaf", Value: fn})
	return func() {
		h.thread.BeginUpdate()
		h.thread.BeginCall()
		if _, err := h.thread.Protect(fn, bb, mem); err != nil {
			b.Fatal(err)
		}
	}
}

func stockCall(b *testing.B, source string) func() {
	L := lua.NewState()
	if err := L.DoString(source); err != nil {
		b.Fatal(err)
	}
	call, bb, mem := lua.P{Fn: L.Get(-1), NRet: 1, Protect: true}, stockBoard(L), L.NewTable()
	return func() {
		if err := L.CallByParam(call, bb, mem); err != nil {
			b.Fatal(err)
		}
		L.Pop(1)
	}
}

func stockBoard(L *lua.LState) lua.LValue {
	slots := map[lua.LString]lua.LValue{"x": lua.LNumber(1), "hp": lua.LNumber(70), "sees": lua.LTrue}
	return &lua.LUserData{Metatable: L.SetFuncs(L.NewTable(), map[string]lua.LGFunction{
		"__index":    func(L *lua.LState) int { L.Push(slots[L.Get(2).(lua.LString)]); return 1 },
		"__newindex": func(L *lua.LState) int { slots[L.Get(2).(lua.LString)] = L.Get(3); return 0 },
	})}
}

// BenchmarkRunaway measures how long the default limits take to stop a script.
func BenchmarkRunaway(b *testing.B) {
	for _, tier := range []string{"compiled", "interpreted"} {
		for _, runaway := range runaways {
			b.Run(tier+"/"+runaway.name, func(b *testing.B) {
				h := newHarness(b, vm.Limits{}.WithDefaults())
				fn, clocked := tiers[tier](h, runaway.source), 0
				b.ReportAllocs()
				for range b.N {
					if _, err := h.update(fn); err == nil {
						b.Fatal("it ended")
					} else if err.Limit == "WallClock" {
						clocked++
					}
				}
				b.ReportMetric(float64(clocked)/float64(b.N), "backstop/op")
			})
		}
	}
}

func BenchmarkHonestLoop(b *testing.B) {
	h := newHarness(b, vm.Limits{})
	fn := h.compile(`local sum = 0 for i = 1, 20000 do sum = sum + i * 2 % 7 end return sum`)
	for range b.N {
		if _, err := h.update(fn); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkTask(b *testing.B) {
	for name, resumes := range map[string]int{"finished": 2, "halted": 1} {
		b.Run(name, func(b *testing.B) {
			h := newHarness(b, vm.Limits{})
			k := h.newTask(h.compile(`local wait = ... wait()`))
			b.ReportAllocs()
			for range b.N {
				for range resumes {
					if _, err := h.step(k); err != nil {
						b.Fatal(err)
					}
				}
				h.thread.Release(&k.Task)
			}
		})
	}
}
