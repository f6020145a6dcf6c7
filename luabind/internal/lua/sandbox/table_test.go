package sandbox

import (
	"math/rand/v2"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestATableBehavesAsAMapWhateverItsKeys(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		vm, table, model := NewVM(Limits{WallClock: -1}, nil), NewTable(0, 0), map[lua.LValue]lua.LValue{}
		spread := []int{10, 100, 400, 1e7}[seed%4]
		for step := range 1500 {
			var key, value lua.LValue = lua.LNumber(random.IntN(spread) - 2), lua.LNumber(step)
			if random.IntN(4) == 0 {
				key = lua.LString(key.String())
			}
			if model[key] = value; random.IntN(3) == 0 {
				delete(model, key)
				value = lua.LNil
			}
			if err := vm.Store(table, key, value); err != nil || Get(table, key) != value {
				t.Fatalf("seed %d: storing %v: %v", seed, key, err)
			}
			if border := table.Len(); model[lua.LNumber(border+1)] != nil || border > 0 && model[lua.LNumber(border)] == nil {
				t.Fatalf("seed %d: %d is no border", seed, border)
			}
			if step%500 == 499 {
				drain(t, table, model, random)
			}
		}
	}
}

// drain checks that a traversal meets each key once while it clears most of them.
func drain(t *testing.T, table *lua.LTable, model map[lua.LValue]lua.LValue, random *rand.Rand) {
	t.Helper()
	left := len(model)
	for key, value := Next(table, lua.LNil); key != lua.LNil; key, value = Next(table, key) {
		if left--; model[key] != value || left < 0 {
			t.Fatalf("met %v = %v, want %v", key, value, model[key])
		}
		if random.IntN(8) > 0 {
			Set(table, key, lua.LNil)
			delete(model, key)
		}
	}
	if left != 0 {
		t.Fatalf("missed %d keys", left)
	}
}

func TestALargeIDCostsLittle(t *testing.T) {
	h := newHarness(t, Limits{UpdateBytes: 16 << 10})
	h.expect(`local t = {} t[1000000] = "a" return t[1000000], rawget(t, 1000000), #t, getmetatable(t), next(t)`, "a a 0 nil 1000000 a")
	h.expect(`local t = {[5e7] = 1} rawset(t, 4e7, 2) table.insert(t, 3e7, 3) return table.maxn(t), t[4e7], unpack(t, 3e7, 3e7)`, "50000000 2 3")
	h.expect(`
		local mt = {__index = function(_, k) return -k end, __add = function() return "sum" end}
		local t = setmetatable({}, mt)
		t[1e6] = 1
		mt.__newindex = error
		t[1e6] = 2
		return t[1e6], t[7], t + 1, getmetatable(t) == mt, setmetatable(t, nil)[7], t[1e6]`, "2 -7 sum true nil 2")
}

func TestKeysThatComeAndGoDoNotPileUp(t *testing.T) {
	h := newHarness(t, Limits{})
	table := h.load(`local t = {a = 1, b = 2} for i = 1, 5000 do t["k" .. i] = 1 t["k" .. i] = nil end return t`).(*lua.LTable)
	if keysEver(table) > 2*keptDeleted {
		t.Errorf("it remembers %d keys", keysEver(table))
	}
	h.expect(`return next(...), next(..., "a")`, "a b 2", table)
}

func TestArrayLenCountsAConstructorsNils(t *testing.T) {
	h := newHarness(t, Limits{})
	for source, want := range map[string]int{`{}`: 0, `{1, nil}`: 2, `{nil, x = 1}`: 1, `{1, nil, [0] = 1}`: 2, `{1, (function() end)()}`: 1} {
		if got := ArrayLen(h.load("return " + source).(*lua.LTable)); got != want {
			t.Errorf("%s has %d slots, want %d", source, got, want)
		}
	}
}
