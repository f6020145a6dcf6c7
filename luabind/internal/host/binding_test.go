package host

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
	luar "layeh.com/gopher-luar"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

type (
	Chain   struct{ *Chain }
	Twins   struct{ HP, Hp, End int }
	Wrapped struct{ Body }
	Party   struct {
		Leader Stats
		Done   chan bool
	}
)

func TestUnsafeSignaturesAreRefusedByNameWithTheFix(t *testing.T) {
	for _, c := range []struct {
		entry any
		want  string
	}{
		{func(func()) {}, "parameter 1: func(): a function would run outside the mod's limits; use an event"},
		{func() func() { return nil }, "result 1: func()"},
		{func(int, any) {}, "parameter 2: a mod could pass anything"},
		{func(...any) {}, "use a concrete type"},
		{func(map[string][]any) {}, "use a concrete type"},
		{func(chan int) {}, "a channel could block"},
		{func() []Party { return nil }, "field done of host.Party: chan bool"},
		{reflect.Value{}.UnsafePointer, "unsafe.Pointer has no Lua form"},
		{func(uintptr) {}, "uintptr has no Lua form"},
		{func(complex128) {}, "complex128 has no Lua form"},
		{func(*luar.LState) int { return 0 }, "would bypass the sandbox"},
		{func(*lua.LState) int { return 0 }, "would bypass the sandbox"},
		{func() lua.LValue { return nil }, "would bypass the sandbox"},
		{func(lua.LNumber) {}, "would bypass the sandbox"},
		{func(Secret) {}, "Expose[host.Secret]"},
		{func(Wrapped) {}, "comes from an embedded struct"},
		{func(error) {}, "only be the last result"},
		{func() map[*NPC]int { return nil }, "use a slice"},
		{func(map[[2]int]int) {}, "cannot have such keys"},
		{time.Now, "time.Time has no field that a mod could see"},
		{func() Chain { return Chain{} }, "embeds a pointer to itself"},
		{(func())(nil), "the function is nil"},
		{make(chan int), "a channel"},
	} {
		_, err := NewBinding([]Class{Expose[Wrapped]("mass")}, map[string]Module{"game": {"f": c.entry}})
		wantError(t, err, "cannot expose game.f: ", c.want)
	}
}

func TestBadClassesAreRefusedByNameWithTheFix(t *testing.T) {
	for want, classes := range map[string][]Class{
		`NPC.heel: host.NPC has no such exported field or method; did you mean "Heal"?`: {Expose[NPC]("heel")},
		"NPC.during: host.NPC has no such":                                              {Expose[NPC]("during")},
		"NPC.heal: a method cannot be Writable":                                         {Expose[NPC]("heal").Writable("heal")},
		"NPC.extra: a mod could pass anything":                                          {Expose[NPC]().Writable("extra")},
		"NPC.train: parameter 1: host.Stats is not exposed":                             {Expose[NPC]("train")},
		"make its own fields Writable":                                                  {Expose[NPC]().Writable("stats"), Expose[Stats]("str")},
		"Party.done: chan bool":                                                         {Expose[Party]("done")},
		"Twins.hp: it could be HP or Hp":                                                {Expose[Twins]("hp", "HP")},
		"end a keyword with an underscore":                                              {Expose[Twins]("end", "end_")},
		"without the star":                                                              {Expose[*NPC]()},
		"expose each type that implements it":                                           {Expose[Named]()},
		"would bypass the sandbox":                                                      {Expose[lua.LTable]()},
		"embeds a pointer to itself":                                                    {Expose[Chain]()},
		"exposed twice":                                                                 {Expose[NPC](), Expose[NPC]()},
		"both called NPC":                                                               {Expose[NPC](), Expose[Item]().Named("NPC")},
		"give it a name of letters, digits and underscores ":                            {Expose[struct{ A int }]("a")},
		"make it with Expose":                                                           {{}},
	} {
		_, err := NewBinding(classes, nil)
		if wantError(t, err, want); err != nil && strings.Contains(err.Error(), "\n") {
			t.Errorf("more than one problem: %v", err)
		}
	}
}

func TestEveryProblemIsReportedAtOnce(t *testing.T) {
	_, err := NewBinding([]Class{Expose[NPC]("one", "two")}, map[string]Module{"bt": {}})
	wantError(t, err, "NPC.one", "NPC.two", `a module cannot be called "bt"`)
}

func TestAModuleIsAFreshSortedTable(t *testing.T) {
	b := testBinding(t)
	one, _ := b.Module("game")
	two, _ := b.Module("game")
	if one == two || one.GetString("teams") == two.GetString("teams") {
		t.Error("two loads share a table")
	}
	if got := value.Describe(one.Value()); !strings.HasPrefix(got, "{ first = a function, gravity = 9.5, half = ") {
		t.Errorf("got %s", got)
	}
	if _, ok := b.Module("other"); ok || b.FunctionName(one.GetString("half")) != "game.half" || b.FunctionName(vm.NewNative("game.half", nil)) != "" {
		t.Error("a module or a function was mistaken")
	}
	if names := b.MemberNames(); !slices.Contains(names, "weight") || slices.Contains(names, "password") {
		t.Error("MemberNames does not follow the lists")
	}
}

func TestTheDescriptionUsesTheEditorsTypeNames(t *testing.T) {
	b, err := NewBinding(
		[]Class{Expose[NPC]("target", "scores", "sum", "walk", "last_hit").Writable("hp").Named("Guard")},
		map[string]Module{"game": {"tick": time.Second, "half": func(float64) {}}})
	if err != nil {
		t.Fatal(err)
	}
	got, _ := json.Marshal(b.Describe())
	want := `{"classes":[{"name":"Guard","fields":[{"name":"hp","type":"number","writable":true},` +
		`{"name":"scores","type":"table\u003cstring, integer\u003e"},{"name":"target","type":"Guard?"}],"methods":[` +
		`{"name":"last_hit","results":["{ at: bt.Vec, max_hp: integer, by: Guard }"]},` +
		`{"name":"sum","params":["integer","integer"],"variadic":true,"results":["integer"]},` +
		`{"name":"walk","params":["bt.Vec[]"],"results":["integer"]}]}],` +
		`"modules":[{"name":"game","constants":[{"name":"tick","type":"number"}],"functions":[{"name":"half","params":["number"]}]}]}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
