package engine

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"
)

type holdsPointer struct {
	Route struct{ Points [2][]int }
}

func (*holdsPointer) Tick(Context[*world], *world) Status { return Success }

type picky struct{ Speed float64 }

func (*picky) Tick(Context[*world], *world) Status { return 42 }

func (p *picky) Validate() error {
	if p.Speed <= 0 {
		return errors.New("too slow")
	}
	return nil
}

func TestCompileRefusesABadTreeWithAStableCode(t *testing.T) {
	idle, fact := Idle[*world](), newGenerator(0).kinds[0]
	deep, wide := idle, idle
	for range MaxDepth {
		deep = Invert(deep)
	}
	for range 60 {
		wide = Sequence(wide, wide)
	}
	for want, tree := range map[string]Node[*world]{
		"sequence/missing[2]: BT101":     Sequence(idle, Node[*world]{}),
		"missing: BT101":                 Condition[*world]("nil", nil),
		"guard: BT102":                   Selector[*world]().Named("guard"),
		"alternate: BT102":               Composite[*world]("alternate", alternate{}),
		"wait: BT103 a time":             Wait[*world](-1),
		"wait: BT103 a wait's longest":   WaitBetween[*world](2, 1),
		"chance: BT103":                  Chance[*world](math.NaN()),
		"loop: BT103 a loop":             Loop(1, Running, idle),
		"limit: BT103":                   Limit(Forever, idle),
		"parallel: BT103 success":        Parallel(Policy{Success: 2}, idle),
		"parallel: BT103 master replace": Parallel(Policy{Success: 1, Master: 1}, idle),
		"BT103 there are 2 weights":      RandomSelector([]float64{1, 1}, idle),
		"BT103 every weight is 0":        RandomSelector([]float64{0}, idle),
		"BT103 only a condition":         Every(time.Second, idle),
		"BT103 picky: too slow":          Leaf[*world]("picky", picky{}),
		"conditional: BT104":             Conditional(idle, idle),
		"priority: BT105":                Priority(fact),
		"priority: BT106":                Priority(idle, fact),
		"sequence/when: BT107":           Sequence(When(fact, 0, idle)),
		"BT108 engine.holdsPointer.Route.Points[] is a slice": Leaf[*world]("bad", holdsPointer{}),
		`BT109 the kind "same"`:                               Sequence(Leaf[*world]("same", probe{}), Leaf[*world]("same", picky{1})),
		"BT110":                                               deep,
		"BT111":                                               wide,
	} {
		var refusal *CompileError
		if _, err := Compile(tree); !errors.As(err, &refusal) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestBuffersThatDoNotFitAreRefused(t *testing.T) {
	l, _ := sample()
	other, _ := Compile(Idle[*world]())
	statuses, data := l.Size()
	short := State{make([]Status, statuses), make([]uint64, data-1)}
	if err := l.Init(short, 0); !errors.Is(err, ErrState) || !strings.Contains(err.Error(), "needs") {
		t.Errorf("Init gave %v", err)
	}
	for name, s := range map[string]State{"none": {}, "short": short, "uninitialized": {make([]Status, statuses), make([]uint64, data)}} {
		if _, err := l.Tick(s, nil, 0); !errors.Is(err, ErrState) || !errors.Is(l.Halt(s, nil, HaltHost), ErrState) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := other.Tick(l.NewState(0), nil, 0); !errors.Is(err, ErrState) {
		t.Errorf("another layout's buffers gave %v", err)
	}
	if _, err := other.Tick(other.NewState(0), nil, -1); err == nil {
		t.Error("time ran backwards")
	}
}

func TestAnAnswerThatIsNoStatusIsAFailure(t *testing.T) {
	l, _ := Compile(Leaf[*world]("picky", picky{1}))
	if status, _ := l.Tick(l.NewState(0), nil, 0); status != Failure {
		t.Errorf("got %s", status)
	}
}

func TestTheClockStopsShortOfOverflowing(t *testing.T) {
	l, _ := Compile(Sequence(Wait[*world](time.Hour), Idle[*world]()))
	s := l.NewState(0)
	for range 3 {
		if status, _ := l.Tick(s, nil, Never); status != Running || s.Now() != Never-1 {
			t.Fatalf("%s at %v", status, s.Now())
		}
	}
}

type counter struct{ ticks int }

func (c *counter) Tick(Context[*int], *int) Status {
	c.ticks++
	return []Status{Running, Running, Success}[c.ticks%3]
}

func (*counter) Halt(_ Context[*int], n *int, _ Reason) { *n += 2 }

func TestAnUpdateAllocatesNothing(t *testing.T) {
	leaf := Leaf[*int]("counter", counter{})
	l, err := Compile(Priority(
		When(Condition("sevenths", func(n *int) bool { return *n%7 == 0 }), 0, leaf),
		Parallel(Policy{}, RandomSequence([]float64{1, 2}, leaf, Wait[*int](time.Second)), Cooldown(time.Second, "", TimeLimit(time.Second, leaf))),
	))
	if err != nil {
		t.Fatal(err)
	}
	s, n := l.NewState(1), new(int)
	if allocations := testing.AllocsPerRun(20, func() {
		for range 100 {
			*n++
			_, _ = l.Tick(s, n, time.Second/4)
		}
	}); allocations != 0 {
		t.Errorf("a hundred updates allocate %v times", allocations)
	}
}

func TestAnAbortIsTracedWithItsReasonItsLeafAndItsCause(t *testing.T) {
	g := newGenerator(0)
	l, _ := Compile(Priority(Sequence(g.kinds[0].Named("sees"), Idle[*world]()), Loop(Forever, 0, Idle[*world]().Named("patrol"))))
	var aborts []string
	traced := l.Traced(func(_ *world, e Event) {
		if e.Type == Aborted {
			aborts = append(aborts, l.Node(e.Node).Name+" "+e.Reason.String()+" "+l.Node(e.Cause).Name)
		}
	})
	s, w := l.NewState(0), &world{}
	_, _ = traced.Tick(s, w, 0)
	w.facts[0] = true
	_, _ = traced.Tick(s, w, 0)
	if _, reading := l.Inspect(s, 2); len(aborts) != 1 || aborts[0] != "patrol lower_priority sees" || !reading {
		t.Errorf("got %q, and the reading %v", aborts, reading)
	}
}
