package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// world is the tests' blackboard: facts to read, and a log of what the leaves did.
type world struct {
	facts  [4]bool
	event  bool
	stable Reading // what sensors add to their readings
	open   map[int]bool
	log    []string

	state  State          // the agent, for hooks that wake it
	held   int            // by the hooks that have started
	states map[int]string // of each machine
}

func (w *world) note(format string, args ...any) { w.log = append(w.log, fmt.Sprintf(format, args...)) }

// probe runs for a drawn number of updates, then answers Result.
type probe struct {
	Most   int
	Result Status
	left   int16
	scale  [2]float32
}

func (p *probe) Tick(c Context[*world], w *world) Status {
	if c.Entering() {
		if w.open[c.Node()] || p.left != 0 || p.scale[1] != 0 {
			w.note("! %d starts twice", c.Node())
		}
		w.open[c.Node()], p.left, p.scale[1] = true, int16(c.Random()*float64(p.Most)), 0.5
	}
	w.note("%d left %d", c.Node(), p.left)
	p.left--
	if p.left >= 0 {
		return Running
	}
	return p.Result
}

func (p *probe) Halt(c Context[*world], w *world, why Reason) { w.note("%d halted %s", c.Node(), why) }

func (p *probe) Reset(c Context[*world], w *world) {
	if !w.open[c.Node()] {
		w.note("! %d stops twice", c.Node())
	}
	delete(w.open, c.Node())
}

// alternate ticks another child in each update, and halts the one before every third time.
type alternate struct{ turn uint8 }

func (a *alternate) Tick(c Context[*world], w *world) Status {
	child := int(a.turn) % c.Children()
	a.turn++
	if a.turn%3 == 0 {
		c.HaltChild((child+1)%c.Children(), w, HaltRestart)
	}
	return c.TickChild(child, w)
}

type generator struct {
	*rand.Rand
	kinds []Node[*world] // the facts, then the gate for the event
	choosers
}

func newGenerator(seed uint64) generator {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	for i := range len(world{}.facts) {
		g.kinds = append(g.kinds, Sensor(fmt.Sprint("fact ", i), func(_ Context[*world], w *world) Reading {
			if i == 3 && w.facts[3] && w.facts[2] {
				return Broken
			}
			return Reading(bit(w.facts[i])) | w.stable
		}))
	}
	g.kinds = append(g.kinds, On("event", func(_ Context[*world], w *world) Reading {
		if w.event {
			return True
		}
		return False | w.stable
	}, func(c Context[*world], w *world) { w.note("%d accepts", c.Node()) }, Idle[*world]()))
	g.choosers = newChoosers(g.kinds[4])
	return g
}

// examples has every custom kind that the generator uses.
func (g generator) examples() []Node[*world] {
	return slices.Concat(g.kinds, g.choosers.examples(), []Node[*world]{Composite("alternate", alternate{}, Leaf[*world]("probe", probe{}))})
}

func (g generator) seconds() time.Duration { return time.Duration(g.IntN(5)) * time.Second }

func (g generator) fact(depth int) Node[*world] {
	switch g.IntN(4 + 3*min(depth, 1)) {
	case 0:
		return Every(g.seconds(), g.kinds[g.IntN(4)])
	case 4:
		return Invert(g.fact(depth - 1))
	case 5:
		return Sequence(g.fact(depth-1), g.fact(depth-1))
	case 6:
		return Selector(g.fact(depth-1), g.fact(depth-1))
	}
	return g.kinds[g.IntN(4)]
}

func (g generator) leaf() Node[*world] {
	switch g.IntN(10) {
	case 0:
		return WaitBetween[*world](time.Second, time.Second+g.seconds())
	case 1:
		return Wait[*world](2 * g.seconds())
	case 2:
		return Idle[*world]()
	case 3:
		return Chance[*world](0.5)
	case 4:
		return g.fact(1)
	}
	return Leaf[*world]("probe", probe{Most: g.IntN(5), Result: []Status{Success, Success, Failure, Blocked}[g.IntN(4)]})
}

func (g generator) node(depth int) Node[*world] {
	if depth == 0 {
		return g.leaf()
	}
	child := func() Node[*world] { return g.node(g.IntN(depth)) }
	children := []Node[*world]{child(), g.node(depth - 1), child()}[:2+g.IntN(2)]
	if g.IntN(3) == 0 {
		return g.choosing(children)
	}
	switch first := children[1]; g.IntN(20) {
	case 0, 1:
		return Sequence(children...)
	case 2:
		return Selector(children...)
	case 3:
		return ReactiveSequence(children...)
	case 4:
		return ReactiveSelector(children...)
	case 5, 6:
		return Priority(append([]Node[*world]{When(g.fact(1), g.seconds(), child())}, children...)...)
	case 7:
		return RandomSequence(nil, children...)
	case 8:
		return RandomSelector([]float64{1, 2, 0}[:len(children)], children...)
	case 9:
		return Parallel(Policy{Success: g.IntN(3), Failure: g.IntN(3), Retick: g.IntN(3) == 0}, children...)
	case 10:
		return Parallel(Policy{Master: 2}, children...)
	case 11:
		return Conditional(g.fact(1), first)
	case 12:
		return When(g.fact(1), g.seconds(), first)
	case 13:
		return like(g.kinds[4], settings{}, first)
	case 14:
		return []func(Node[*world]) Node[*world]{Invert[*world], ForceSuccess[*world], ForceFailure[*world]}[g.IntN(3)](first)
	case 15:
		return Loop(g.IntN(5)-1, Status(g.IntN(3)), Retry(g.IntN(4)-1, first))
	case 16:
		return TimeLimit(g.seconds(), first)
	case 17:
		return Cooldown(g.seconds(), []string{"", "shared"}[g.IntN(2)], first)
	case 18:
		return Limit(g.IntN(6), first).Named("limit")
	}
	return Composite("alternate", alternate{}, children...)
}

func (g generator) layout() *Layout[*world] {
	root := Selector(g.node(4), g.leaf())
	if g.IntN(5) == 0 {
		root = Kinds(root.Named("first"), Selector(g.node(3)).Named("second"))
	}
	l, err := Compile(root)
	if err != nil {
		panic(err)
	}
	return l
}

// play runs an agent through a story that the seed decides. move may replace the state before each
// update.
func play(l *Layout[*world], seed uint64, stable Reading, move func(State) State) []string {
	w, s, story := &world{stable: stable, open: map[int]bool{}, states: map[int]string{}}, l.NewState(seed), rand.New(rand.NewPCG(seed, 2))
	for range 80 {
		s = move(s)
		w.state = s
		fact, flips := story.IntN(4), story.IntN(3) == 0
		w.facts[fact], w.event = w.facts[fact] != flips, story.IntN(8) == 0
		if flips || w.event {
			s.Wake()
		}
		switch story.IntN(40) {
		case 0:
			_ = l.Halt(s, w, HaltHost)
		case 1:
			_ = l.Become(s, w, story.IntN(2))
		case 2:
			name := stateNames[story.IntN(len(stateNames))]
			for machine := range w.states {
				w.states[machine] = name
			}
			s.Wake()
		}
		status, err := l.Tick(s, w, time.Duration(story.IntN(3))*time.Second/2)
		w.note("%s %v", status, err)
	}
	_ = l.Halt(s, w, HaltHost)
	if len(w.open) > 0 {
		w.note("! %v never stopped", w.open)
	}
	return w.log
}

func stay(s State) State { return s }
