package host

import (
	"math"
	"reflect"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

func TestImportCopiesGoDataInAFixedOrder(t *testing.T) {
	type ref *NPC
	w := newWorld(t)
	for want, v := range map[string]any{
		`nil`:                               (*NPC)(nil),
		`0.25`:                              250 * time.Millisecond,
		`{ running, vec(1, 2, 0), 3, "s" }`: []any{engine.Running, Point{1, 2}, value.Number(3), "s"},
		`{ str = 1 }`:                       Stats{1, 2},
		`{ mass = 2 }`:                      Wrapped{Body{2}},
		`{ [3] = 1, [-2] = 1, [0] = 1 }`:    map[int]int{0: 1, 3: 1, -2: 1},
		`{ [true] = 1, [0.5] = 2, a = 3 }`:  map[any]int{"a": 3, 0.5: 2, true: 1},
		`{ [false] = 1, [true] = 2, [success] = 3, [running] = 4 }`: map[any]int{engine.Running: 4, true: 2, engine.Success: 3, false: 1},
		`{ [vec(1, 2, 0)] = NPC, [vec(2, 0, 0)] = NPC }`:            map[Point]*NPC{{2, 0}: w.npc, {1, 2}: w.npc},
	} {
		if got := value.Describe(w.value(v)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if !w.value(ref(w.npc)).RawEqual(w.value(w.npc)) {
		t.Error("a named pointer type made another value")
	}
}

func TestImportRefusesWhatLuaCannotHold(t *testing.T) {
	cycle := map[string]any{}
	cycle["a"], cycle["b"] = cycle, cycle
	spaced := map[int]bool{}
	for i := range maxValues/32 + 2 {
		spaced[32*i] = true
	}
	for _, c := range []struct {
		v    any
		want string
	}{
		{cycle, "contains itself"},
		{make([]struct{}, maxValues+1), "holds more than 2000000 values"},
		{spaced, "holds more than 2000000 values"},
		{map[float64]int{math.NaN(): 1}, "keys are not all"},
		{map[*NPC]int{{}: 1}, "keys are not all"},
		{map[any]int{1: 1, 1.0: 2}, "has the key 1 twice"},
		{uint64(1 << 60), "too large"},
		{[]any{func() {}}, "a function"},
		{&lua.LTable{}, "Lua cannot hold"},
		{time.Time{}, "Lua cannot hold"},
	} {
		_, err := testBinding(t).Import(c.v)
		wantError(t, err, c.want)
	}
}

func TestExportGivesPlainGo(t *testing.T) {
	w := newWorld(t)
	got, err := Export(w.eval(`local e = {}; return { list = { 1, "a", true, e, e }, at = vec(1, 2, 3), keyed = { [npc] = npc:act(), [2] = other } }`))
	want := map[string]any{
		"list":  []any{1.0, "a", true, []any{}, []any{}},
		"at":    value.Vec{X: 1, Y: 2, Z: 3},
		"keyed": map[any]any{w.npc: engine.Success, 2.0: w.other},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestExportRefusesWhatGoCannotHold(t *testing.T) {
	w := newWorld(t)
	for source, want := range map[string]string{
		`return { a = { print } }`:                                    "the value.a[1] is a function",
		`return { [{}] = 1 }`:                                         "as a key",
		`local t = {}; t.t = t; return t`:                             "contains itself",
		`local t = {}; for i = 1, 60 do t = { t, t } end; return t`:   "holds more than",
		`local t = {}; for i = 1, 300 do t = { n = t } end; return t`: "nested more than",
	} {
		_, err := Export(w.eval(source))
		wantError(t, err, want)
	}
}

func copyOf(v value.Value) value.Value {
	copied, _ := vm.Copy(v)
	return copied
}

func TestCopyKeepsOrderCyclesAndSharing(t *testing.T) {
	w := newWorld(t)
	original := w.eval(`local s = {}; local t = { 1, nil, 3, z = s, a = s, [s] = npc }; t.me = t; return t`)
	w.define("original", original)
	w.define("copy", copyOf(original))
	if got := w.outcome(`return copy ~= original, copy.me == copy, copy.z == copy.a, copy.z ~= original.z, copy[copy.z] == npc`); got != "true, true, true, true, true" {
		t.Errorf("got %s", got)
	}
	if got, want := w.outcome(`return copy`), w.outcome(`return original`); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCopyTakesAnyDepth(t *testing.T) {
	const depth = 50_000
	chain := value.Value{}
	for range depth {
		chain = value.NewList([]value.Value{chain}).Value()
	}
	links := 0
	for link := copyOf(chain); !link.IsNil(); link = link.AsTable().GetInt(1) {
		links++
	}
	if links != depth {
		t.Errorf("the copy has %d links", links)
	}
}

func TestATableOfLargeIDsStaysSmall(t *testing.T) {
	w := newWorld(t)
	ids := w.value(map[int]string{2: "a", 50_000_000: "b", 1_000_000: "c"})
	for _, v := range []value.Value{ids, copyOf(ids)} {
		w.define("ids", v)
		got := w.outcome(`local order = ""; for _, s in pairs(ids) do order = order .. s end; return ids[2], ids[50000000], order, getmetatable(ids)`)
		if table, _ := v.Table(); got != `"a", "b", "acb", nil` || table.Len() > 2 {
			t.Errorf("got %s, in %d slots", got, table.Len())
		}
		if exported, err := Export(v); err != nil || !reflect.DeepEqual(exported, map[any]any{2.0: "a", 5e7: "b", 1e6: "c"}) {
			t.Errorf("exported %v, %v", exported, err)
		}
	}
}
