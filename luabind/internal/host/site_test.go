package host

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

func TestASiteReadsWhatTheInterpreterReads(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"name", "hp", "level", "alive", "pos", "cell", "rest", "target", "held", "stats", "extra", "mass"} {
		w.caller.Touched = false
		got, ok := w.binding.Site(name).Get(w.caller, w.value(w.npc))
		if touched := w.caller.Touched; !ok || !touched || !got.Same(w.eval("return npc."+name)) {
			t.Errorf("%s gave %s, %v; touched: %v", name, got.Lua(), ok, touched)
		}
	}
	if got, _ := w.binding.Site("name").Get(w.caller, w.value(&Item{Name: "key"})); got.Lua() != lua.LString("key") {
		t.Errorf("a second class gave %s", got.Lua())
	}
}

func TestASiteThatDeclinesHasDoneNothing(t *testing.T) {
	w := newWorld(t)
	c, site, npc, one := w.caller, w.binding.Site, w.value(w.npc), value.Number(1)
	get := func(name string, o value.Value) bool { _, ok := site(name).Get(c, o); return ok }
	call := func(name string, args ...value.Value) bool { _, ok, _ := site(name).Call(c, npc, args); return ok }
	accepted := []bool{
		get("hp", one), get("hp", value.Value{}), get("password", npc), get("heal", npc), get("tags", npc), get("mass", w.value(w.other)),
		site("name").Set(c, npc, value.String("x")), site("hp").Set(c, npc, value.Bool(true)),
		call("hp"), call("heal"), call("heal", one, one), call("heal", value.String("1")), call("take", npc), call("sum", one),
	}
	c.ReadOnly = true
	accepted = append(accepted, site("hp").Set(c, npc, one))
	c.ReadOnly, c.Tap = false, &recording{}
	accepted = append(accepted, get("hp", npc), site("hp").Set(c, npc, one), call("heal", one))
	if slices.Contains(accepted, true) || w.npc.HP != 7 || w.npc.Name != "Al" {
		t.Errorf("accepted: %v; HP %v", accepted, w.npc.HP)
	}
}

func TestASiteGivesTheInterpretersError(t *testing.T) {
	w := newWorld(t)
	w.npc.Extra = "oops"
	_, ok, err := w.binding.Site("boom").Call(w.caller, w.value(w.npc), nil)
	if !ok || fmt.Sprint("error: ", err) != w.outcome(`npc:boom()`) {
		t.Errorf("got %v, %v", ok, err)
	}
	_, ok, err = w.binding.Site("move_to").Call(w.caller, w.value(w.npc), []value.Value{value.Vector(value.Vec{})})
	if !ok || !errors.Is(err, errNoPath) || fmt.Sprint("error: ", err) != w.outcome(`npc:move_to(vec())`) {
		t.Errorf("got %v, %v", ok, err)
	}
}

type operation struct {
	name string
	run  func() bool
}

func (w *world) siteOperations() (direct, reflected []operation) {
	c, npc := w.caller, w.value(w.npc)
	get := func(name string) operation {
		site := w.binding.Site(name)
		return operation{"get_" + name, func() bool { _, ok := site.Get(c, npc); return ok }}
	}
	call := func(name string, args ...value.Value) operation {
		site := w.binding.Site(name)
		return operation{"call_" + name, func() bool { _, ok, _ := site.Call(c, npc, args); return ok }}
	}
	game, _ := w.binding.Module("game")
	half, hp, args := w.binding.Func(game.RawGetString("half").(*lua.LFunction)), w.binding.Site("hp"), []value.Value{value.Number(1), value.Number(2)}
	return []operation{
			get("hp"), get("alive"), get("level"), get("pos"), get("cell"), get("name"), get("target"), get("stats"),
			{"set_hp", func() bool { return hp.Set(c, npc, args[0]) }},
			call("hurt"), call("heal", args[0]), call("ratio", args...), call("where"), call("say", value.String("hi")), call("follow", w.value(w.other)),
			{"module", func() bool { _, ok, _ := half.Call(c, args[:1]); return ok }},
		}, []operation{
			call("take", w.value(&Item{})), call("set_level", args[0]), call("step", value.Vector(value.Vec{})),
		}
}

func TestCommonMembersAllocateNothing(t *testing.T) {
	direct, _ := newWorld(t).siteOperations()
	for _, op := range direct {
		if allocs := testing.AllocsPerRun(20, func() { op.run() }); allocs != 0 || !op.run() {
			t.Errorf("%s allocated %v times; accepted: %v", op.name, allocs, op.run())
		}
	}
}

func TestTheCacheNeverConfusesValues(t *testing.T) {
	w := newWorld(t)
	for i := range 5000 {
		text, npc := strconv.Itoa(i%1500), &NPC{}
		if got, _ := w.caller.recent.text(text).Text(); got != text || !w.caller.recent.object(npc, w.binding.classes[0]).RawEqual(w.value(npc)) {
			t.Fatalf("entry %d came back wrong", i)
		}
	}
}

func TestMemberReadsAFieldOrAGetter(t *testing.T) {
	w := newWorld(t)
	for name, want := range map[string]string{
		"hp": "7 <nil>", "hurt": "true <nil>", "heal": "nil NPC:heal takes 1 argument, but got 0", "zzz": `nil NPC has no member "zzz"`,
	} {
		if v, err := w.caller.Member(w.value(w.npc), name); fmt.Sprint(v.Lua(), " ", err) != want {
			t.Errorf("%s gave %s, %v", name, v.Lua(), err)
		}
	}
	_, err := w.caller.Member(value.Value{}, "hp")
	wantError(t, err, "this agent has no object")
}

func BenchmarkSite(b *testing.B) {
	for _, op := range slices.Concat(newWorld(b).siteOperations()) {
		b.Run(op.name, func(b *testing.B) {
			b.ReportAllocs()
			for range b.N {
				op.run()
			}
		})
	}
}

func BenchmarkInterpreter(b *testing.B) {
	const rounds = 100
	for _, statement := range []string{"x = npc.hp", "npc:heal(1)", "npc:take(item)", "x = npc.tags", "npc:sort(game.teams)"} {
		b.Run(statement, func(b *testing.B) {
			w := newWorld(b)
			fn := w.compile(fmt.Sprintf("local npc, x = npc; for i = 1, %d do %s end", rounds, statement))
			b.ReportAllocs()
			b.ResetTimer()
			for range b.N / rounds {
				w.vm.BeginUpdate()
				w.vm.BeginCall()
				if _, err := w.vm.Call(fn); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
