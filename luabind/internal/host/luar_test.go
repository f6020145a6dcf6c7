package host

import (
	"reflect"
	"slices"
	"testing"

	lua "github.com/yuin/gopher-lua"
	luar "layeh.com/gopher-luar"
)

// These tests state what this package assumes of gopher-luar, so that an upgrade cannot go unnoticed.

func TestLuarShowsOnlyWhatItsConfigLists(t *testing.T) {
	b := newBridge(testBinding(t))
	for sample, want := range map[any][]string{&Item{}: nil, Item{}: {"name", "weight"}, Secret{}: nil, Stats{}: {"str"}} {
		var names []string
		for _, section := range []string{"fields", "methods"} {
			if table, ok := luar.MT(b.L, sample).RawGetString(section).(*lua.LTable); ok {
				table.ForEach(func(name, _ lua.LValue) { names = append(names, name.String()) })
			}
		}
		if slices.Sort(names); !slices.Equal(names, want) {
			t.Errorf("%T shows %v, want %v", sample, names, want)
		}
	}
	npc := luar.New(b.L, &NPC{})
	if b.L.GetField(npc, "heal").Type() != lua.LTFunction || b.L.GetField(npc, "Unlock") != lua.LNil {
		t.Error("the methods do not follow the list")
	}
}

func TestLuarReadsAFieldThroughAPointerWithTheStructsMetatable(t *testing.T) {
	b, npc := newBridge(testBinding(t)), &NPC{}
	got := b.L.GetField(&lua.LUserData{Value: npc, Metatable: luar.MT(b.L, NPC{}).LTable}, "grid")
	if got.(*lua.LUserData).Value != &npc.Grid {
		t.Errorf("got %v, want the field's own address", got)
	}
}

func TestLuarPassesUserdataOnUnchanged(t *testing.T) {
	c := newWorld(t).caller
	for _, v := range []any{int64(1<<53 + 1), Point{1, 2}, &Item{}, errCode(3), "text"} {
		if got := c.luarConvert(&lua.LUserData{Value: v}, reflect.TypeOf(v)).Interface(); got != v {
			t.Errorf("%v became %v", v, got)
		}
	}
}

func TestLuarMisreadsWhatIsNotValidatedFirst(t *testing.T) {
	c := newWorld(t).caller
	table := newBridge(c.binding).L.NewTable()
	table.RawSetString("hp", lua.LNumber(7))
	if got := c.luarConvert(lua.LNumber(1.9), reflect.TypeFor[int]()).Int(); got != 1 {
		t.Errorf("1.9 became %d", got)
	}
	if got := c.luarConvert(table, reflect.TypeFor[*NPC]()).Interface().(*NPC); got.HP != 7 {
		t.Errorf("a table became an NPC with %v HP", got.HP)
	}
}

func TestLuarDropsTheTypesOfFlatResultsAndKeepsTheRest(t *testing.T) {
	L := newBridge(testBinding(t)).L
	if luar.New(L, errCode(3)) != lua.LNumber(3) || luar.New(L, int64(1<<53+1)) != lua.LNumber(1<<53) || luar.New(L, []int(nil)) != lua.LNil {
		t.Error("luar treats numbers or nil slices differently now")
	}
	for _, v := range []any{[]int{1}, map[int]int{1: 2}, [1]int{3}, Stats{4, 5}, &Item{}, uint8(6), float32(0.1), true, "s"} {
		if got := unwrap(luar.New(L, v), reflect.TypeOf(v)).Interface(); !reflect.DeepEqual(got, v) {
			t.Errorf("%#v came back as %#v", v, got)
		}
	}
}

func TestLuarFillsTheWrongFieldForAPromotedName(t *testing.T) {
	type crate struct {
		Price float64
		Body
	}
	b, err := NewBinding([]Class{Expose[crate]("mass")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	table := newBridge(b).L.NewTable()
	table.RawSetString("mass", lua.LNumber(5))
	if got := newWorldOf(t, b).caller.luarConvert(table, reflect.TypeFor[crate]()).Interface(); got != (crate{Price: 5}) {
		t.Errorf("got %+v: vetRecord need not refuse promoted fields any longer", got)
	}
}

func TestLuarHidesAFieldThatGoPromotes(t *testing.T) {
	type near struct{ Tags []int }
	type far struct{ near }
	type other struct{ Tags []int }
	type both struct {
		far
		other
	}
	b, err := NewBinding([]Class{Expose[both]("tags")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	w, sample := newWorldOf(t, b), &both{far{near{[]int{1}}}, other{[]int{2}}}
	if L := newBridge(b).L; L.GetField(luar.New(L, sample), "tags") != lua.LNil {
		t.Error("luar can read promoted fields now")
	}
	if w.define("both", sample); w.outcome(`return both.tags`) != "{ 2 }" {
		t.Error("the field that Go promotes was not read")
	}
}

func TestLuarCallsTheGameUnprotectedAndChangesNoSharedState(t *testing.T) {
	one, two := newBridge(testBinding(t)), lua.NewState(lua.Options{SkipOpenLibs: true})
	if luar.GetConfig(two).FieldNames != nil {
		t.Error("the allow-lists reached another state")
	}
	defer func() {
		if thrown := recover(); thrown != errCode(1) {
			t.Errorf("the panic arrived as %v", thrown)
		}
	}()
	one.call(luar.New(one.L, func() { panic(errCode(1)) }))
}
