package host

import (
	"fmt"
	"slices"
	"testing"

	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// member returns compiled code's way to a member of an object.
func (w *world) member(object value.Value, name string) vm.Member {
	w.Helper()
	members := w.binding.Members(name)
	i := slices.IndexFunc(members, func(m vm.Member) bool { return m.Class.Has(object) })
	if i < 0 {
		w.Fatalf("%s has no member %s", object, name)
	}
	return members[i]
}

func TestAMemberReadsWhatTheInterpreterReads(t *testing.T) {
	w := newWorld(t)
	npc, item := w.value(w.npc), w.value(&Item{Name: "key"})
	for _, name := range []string{"name", "hp", "level", "alive", "pos", "cell", "rest", "target", "held"} {
		got := w.member(npc, name).Get(w.thread, npc).Keep()
		if !got.Same(w.eval("return npc." + name)) {
			t.Errorf("%s gave %s", name, got)
		}
	}
	if got := w.member(item, "name").Get(w.thread, item); got.String() != "key" {
		t.Errorf("a second class gave %s", got)
	}
	if w.member(npc, "heal").Method != w.eval("return npc.heal") || w.binding.Members("password") != nil || w.member(npc, "name").Set != nil {
		t.Error("the members do not follow the lists")
	}
}

func TestAMemberThatDeclinesHasDoneNothing(t *testing.T) {
	w := newWorld(t)
	npc := w.value(w.npc)
	w.npc.ID = 1 << 60
	if !w.member(npc, "id").Get(w.thread, npc).IsNone() || w.member(npc, "hp").Set(npc, value.Bool(true)) || w.npc.HP != 7 {
		t.Errorf("one was accepted; HP %v", w.npc.HP)
	}
}

type operation struct {
	name string
	run  func()
}

// operations returns what compiled code can do without allocating.
func (w *world) operations() []operation {
	t, npc, one := w.thread, w.value(w.npc), value.Int(1)
	get := func(name string) operation {
		m := w.member(npc, name)
		return operation{"get_" + name, func() { m.Get(t, npc) }}
	}
	call := func(name string, args ...value.Value) operation {
		code := *vm.CodeOf(w.binding.Function(name).Function())
		if code.Lending != nil {
			code = *code.Lending
		}
		registers := append([]value.Value{{}}, append(args, value.Value{})...)
		return operation{"call_" + name, func() { t.CallNative(&code, value.FrameAt(&registers[0]), len(args)) }}
	}
	hp := w.member(npc, "hp")
	return []operation{
		get("hp"), get("alive"), get("level"), get("pos"), get("cell"), get("name"), get("target"),
		{"set_hp", func() { hp.Set(npc, one) }},
		call("NPC:hurt", npc), call("NPC:heal", npc, one), call("NPC:ratio", npc, one, one), call("NPC:where", npc),
		call("NPC:say", npc, value.String("hi")), call("NPC:follow", npc, w.value(w.other)), call("NPC:take", npc, w.value(&Item{})),
		call("NPC:set_level", npc, one), call("NPC:step", npc, value.Vector(value.Vec{})), call("game.half", one),
		call("Unit:index", w.value(Unit{1, 2})), call("game.squad"),
	}
}

// asLeaf returns a function that runs op so many times, as one leaf would.
func (w *world) asLeaf(op operation, times int) func() {
	entry := &vm.Entry{Function: vm.NewNative("leaf", func(*vm.Thread, vm.Args) value.Value {
		for range times {
			op.run()
		}
		return value.None()
	})}
	return func() {
		w.thread.BeginUpdate()
		if _, err := w.thread.Run(entry, value.Value{}); err != nil {
			w.Fatal(err)
		}
	}
}

func TestPlainMembersAllocateNothing(t *testing.T) {
	if !abi.IsKnown() {
		t.Skip("calls take reflection here")
	}
	w := newWorld(t)
	for _, op := range w.operations() {
		if allocs := testing.AllocsPerRun(20, w.asLeaf(op, 10)); allocs != 0 {
			t.Errorf("%s allocated %v times", op.name, allocs)
		}
	}
}

func TestMemberReadsAFieldOrAGetter(t *testing.T) {
	w := newWorld(t)
	for name, want := range map[string]string{
		"hp": "7 <nil>", "hurt": "true <nil>", "heal": "nil NPC:heal takes 1 argument, but got 0", "zzz": `nil NPC has no member "zzz"`,
	} {
		if v, err := w.caller.Member(w.value(w.npc), name); fmt.Sprint(v, " ", err) != want {
			t.Errorf("%s gave %s, %v", name, v, err)
		}
	}
	_, err := w.caller.Member(value.Value{}, "hp")
	wantError(t, err, "this agent has no object")
}

func BenchmarkMember(b *testing.B) {
	const rounds = 20
	w := newWorld(b)
	for _, op := range w.operations() {
		b.Run(op.name, func(b *testing.B) {
			b.ReportAllocs()
			leaf := w.asLeaf(op, rounds)
			for range b.N / rounds {
				leaf()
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
				w.thread.BeginUpdate()
				w.thread.BeginCall()
				if _, err := w.thread.Protect(fn); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
