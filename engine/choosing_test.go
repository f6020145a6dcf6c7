package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// needs is a blackboard whose readings are all stable.
type needs struct {
	hunger float64
	hurt   bool
	phase  string
	calls  int
}

func hunger() Number[*needs] {
	return Dynamic("hunger", func(_ Context[*needs], n *needs) (float64, Reading) {
		n.calls++
		return n.hunger, Stable
	}, nil)
}

func phase(_ Context[*needs], n *needs) (string, Reading) {
	return n.phase, Reading(bit(n.phase != "")) | Stable
}

func rest() Node[*needs] { return Wait[*needs](time.Hour) }

func boss() Node[*needs] {
	hurt := Sensor("hurt", func(_ Context[*needs], n *needs) Reading { return Reading(bit(n.hurt)) | Stable }).Named("hurt")
	return StateMachine("boss", phase, func(_ Context[*needs], n *needs, state string) { n.phase = state },
		MachineState("calm", "", rest(), Transition(hurt, "roar").Named("hit")),
		MachineState("roar", "calm", Wait[*needs](time.Second)))
}

func villager() Node[*needs] {
	return Utility(0.25, Option(hunger(), rest()).Named("eat"), Option(Constant[*needs](0.5), rest()).Named("work"))
}

func compiled[B any](t *testing.T, root Node[B]) *Layout[B] {
	t.Helper()
	l, err := Compile(root)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestAnAgentThatWaitsUnderAChooserSleepsUntilTheNextBeat(t *testing.T) {
	const period, untilWoken = time.Minute, time.Hour
	look := Hooks[*needs]{Update: func(Context[*needs], *needs) {}}
	for name, test := range map[string]struct {
		root Node[*needs]
		idle time.Duration
	}{
		"loop":            {Every(period, Loop(Forever, 0, Succeed[*needs]())), period},
		"reactive":        {Every(period, ReactiveSelector(Fail[*needs](), rest())), period},
		"during":          {Every(period, During("look", look, rest())), period},
		"utility on beat": {Every(period, villager()), period},
		"utility":         {villager(), untilWoken},
		"switch":          {Switch("job", phase, rest().Named("default")), untilWoken},
		"states":          {boss(), untilWoken},
	} {
		l := compiled(t, test.root)
		s, bb := l.NewState(0), &needs{}
		for range 2 {
			_, _ = l.Tick(s, bb, 0)
		}
		if s.Idle() != test.idle {
			t.Errorf("%s is idle for %v, want %v", name, s.Idle(), test.idle)
		}
	}
}

func TestTheChoosersAllocateNothing(t *testing.T) {
	l := compiled(t, Priority(
		Switch("job", phase, Fail[*needs]().Named("roar")),
		Parallel(Policy{}, boss(), Every(time.Second, During("look", Hooks[*needs]{Update: func(Context[*needs], *needs) {}}, villager())),
			Loop(Forever, 0, ResumingSequence(Wait[*needs](0).With("seconds", hunger()), Succeed[*needs]())).With("every", hunger())),
	))
	s, bb := l.NewState(0), &needs{}
	if allocations := testing.AllocsPerRun(20, func() {
		for i := range 100 {
			bb.hunger, bb.hurt = float64(i%3), i%7 == 0
			s.Wake()
			_, _ = l.Tick(s, bb, time.Second/4)
		}
	}); allocations != 0 {
		t.Errorf("a hundred updates allocate %v times", allocations)
	}
}

func TestTheTraceSaysWhatWasChosenAndWhy(t *testing.T) {
	l := compiled(t, Parallel(Policy{}, villager(), boss()))
	name := func(i int) string {
		if i < 0 {
			return "-"
		}
		return l.Node(i).Name
	}
	var got []string
	traced := l.Traced(func(_ *needs, e Event) {
		switch e.Type {
		case Scored:
			got = append(got, fmt.Sprint(name(e.Node), " ", e.Score, "+", e.Inertia))
		case Chosen:
			got = append(got, name(e.From)+">"+name(e.Node)+":"+name(e.Cause))
		}
	})
	s, bb := l.NewState(0), &needs{}
	_, _ = traced.Tick(s, bb, 0)
	bb.hunger, bb.hurt = 1, true
	_, _ = traced.Tick(s, bb, 0)
	want := "eat 0+0, work 0.5+0, ->work:-, ->calm:-, work 0.5+0.25, eat 1+0, calm>roar:hit, work>eat:-"
	if text := strings.Join(got, ", "); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func TestAPriorityReadsASwitchOnceAndNothingInsideIt(t *testing.T) {
	bb, inside := &needs{}, Condition("inside", func(n *needs) bool { return n.hurt })
	counted := func(c Context[*needs], n *needs) (string, Reading) {
		n.calls++
		return "a", False
	}
	l := compiled(t, Priority(Switch("job", counted, Priority(inside, Fail[*needs]()).Named("a"), rest().Named("b"), rest().Named("c")), rest()))
	s := l.NewState(0)
	_, _ = l.Tick(s, bb, 0)
	bb.calls, bb.hurt = 0, true
	if status, _ := l.Tick(s, bb, 0); status != Running || bb.calls != 1 {
		t.Errorf("%s after %d readings", status, bb.calls)
	}
}

func TestBecomingAnotherKindKeepsWhatAMigrationWould(t *testing.T) {
	var log []string
	act := func(name string) Node[*needs] {
		return Action(name, func(Context[*needs], *needs) Status {
			log = append(log, name)
			return Running
		}, func(_ Context[*needs], _ *needs, why Reason) { log = append(log, why.String()) })
	}
	l := compiled(t, Kinds(
		Limit(1, Limit(1, act("drill")).Named("once")).Named("soldier"),
		Selector(Limit(1, act("speech")).Named("once"), Limit(1, act("lead"))).Named("captain")))
	s, bb := l.NewState(0), &needs{}
	_, _ = l.Tick(s, bb, time.Second)
	if err := l.Become(s, bb, 1); err != nil || l.KindOf(s) != 1 || l.Become(s, bb, 2) == nil {
		t.Fatalf("%v, as kind %d", err, l.KindOf(s))
	}
	_, _ = l.Tick(s, bb, time.Second)
	if want := []string{"drill", "become", "lead"}; !slices.Equal(log, want) || s.Now() != 2*time.Second {
		t.Errorf("got %q at %v", log, s.Now())
	}
	saved, _ := l.AppendState(nil, s)
	edited := compiled(t, Kinds(rest().Named("cook"), rest().Named("soldier"), rest().Named("captain")))
	moved := edited.NewState(0)
	if _, err := edited.MigrateState(moved, saved); err != nil || edited.KindOf(moved) != 2 {
		t.Errorf("migrated to kind %d: %v", edited.KindOf(moved), err)
	}
}

func TestCompileRefusesAChooserThatMakesNoSense(t *testing.T) {
	idle, one, hurt := rest(), Constant[*needs](1), Condition("hurt", func(n *needs) bool { return n.hurt })
	machine := func(children ...Node[*needs]) Node[*needs] {
		return StateMachine("states", phase, func(Context[*needs], *needs, string) {}, children...)
	}
	for want, tree := range map[string]Node[*needs]{
		"BT102 states has no state":           machine(Transition(hurt, "a")),
		"BT102 a state runs one child":        machine(MachineState("a", "", idle, idle)),
		`BT103 wait has no option "times"`:    idle.With("times", one),
		"BT103 weights takes 2 numbers":       RandomSelector(nil, idle, idle).With("weights", one),
		"BT103 times must be a whole":         Retry(1, idle).With("times", Constant[*needs](0.5)),
		"BT103 seconds was made from a nil":   idle.With("seconds", Dynamic[*needs]("nil", nil, nil)),
		"BT103 inertia":                       Utility(-1, Option(one, idle)),
		"go: BT104":                           machine(MachineState("a", "", idle, Transition(idle, "a").Named("go"))),
		"BT106":                               Priority(machine(MachineState("a", "", Priority(hurt, idle))), idle),
		"BT112 an option":                     Sequence(Option(one, idle)),
		"BT112 each child of a utility":       Utility(0, idle),
		"BT112 a state":                       MachineState("a", "", idle),
		"BT112 a go":                          Transition(hurt, "a"),
		"BT112 each child of states":          machine(MachineState("a", "", idle), idle),
		"BT112 kinds":                         Invert(Kinds(idle.Named("a"))),
		"BT113 switch finds":                  Switch("job", phase, idle),
		`BT113 kinds has two children`:        Kinds(idle.Named("a"), idle.Named("a")),
		`BT114 there is no state "b"; add it`: machine(MachineState("a", "b", idle)),
	} {
		if _, err := Compile(tree); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
