package host

import (
	"errors"
	"slices"
	"testing"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

type crossing struct {
	op       Op
	name     string
	results  []value.Value
	isMethod bool
	err      error
}

// recording is a Tap, and then a Dynamic that plays back what it was told.
type recording struct{ crossings []crossing }

func (*recording) Asked(Op, value.Value, string, []value.Value) {}

func (r *recording) Crossed(op Op, _ value.Value, name string, results []value.Value, isMethod bool, err error) {
	r.crossings = append(r.crossings, crossing{op, name, slices.Clone(results), isMethod, err})
}

func (r *recording) next(op Op, name string) crossing {
	if len(r.crossings) == 0 || r.crossings[0].op != op || r.crossings[0].name != name {
		return crossing{err: errors.New("the replay differs at " + name)}
	}
	next := r.crossings[0]
	r.crossings = r.crossings[1:]
	return next
}

func (r *recording) TypeName() string { return "NPC" }

func (r *recording) Get(name string) (value.Value, bool, error) {
	c := r.next(OpGet, name)
	return append(c.results, value.Value{})[0], c.isMethod, c.err
}

func (r *recording) Set(name string, _ value.Value) error { return r.next(OpSet, name).err }

func (r *recording) Call(name string, _ []value.Value) ([]value.Value, error) {
	c := r.next(OpCall, name)
	return c.results, c.err
}

func TestWhatATapSawReplaysOnADynamic(t *testing.T) {
	for _, source := range []string{
		`npc.hp = npc.hp + 1; return npc:heal(game.half(4)), npc.tags, npc:where()`,
		`local heal = npc.heal; return heal(npc, 1), heal(npc, 2), tostring(npc)`,
		`return npc.nope`, `npc.name = 1`, `npc.hp = "x"`, `npc[1] = 1`, `npc.heal(1)`, `npc.take(item)`, `npc.follow(other)`,
		`npc:heal("x")`, `npc:move_to(vec())`, `game.half()`,
	} {
		live, tape := newWorld(t), &recording{}
		live.caller.SetTap(tape)
		want := live.outcome(source)
		member, _ := live.caller.Member(live.value(live.npc), "hurt")
		recorded := len(tape.crossings)

		b, err := NewBinding(nil, map[string]Module{"game": {
			"half": DynamicFunc(func(args []value.Value) ([]value.Value, error) { return tape.Call("game.half", args) }),
		}})
		if err != nil {
			t.Fatal(err)
		}
		replay, second := newWorldOf(t, b), &recording{}
		replay.caller.SetTap(second)
		for _, name := range []string{"npc", "other", "item"} {
			replay.define(name, tape)
		}
		if got := replay.outcome(source); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", source, got, want)
		}
		again, err := replay.caller.Member(replay.value(tape), "hurt")
		if err != nil || !again.Same(member) || len(tape.crossings) != 0 || len(second.crossings) != recorded {
			t.Errorf("%s: %d of %d crossings were left, %d were seen again; %v", source, len(tape.crossings), recorded, len(second.crossings), err)
		}
	}
}
