package engine

import (
	"fmt"
	"math"
	"time"
)

var stateNames = []string{"a", "b", "default", "", "unknown"}

// choosers has one of each node or number with functions that chooses for the agent. The generator
// reuses their kinds, so that its layouts can be stored.
type choosers struct {
	numbers                                 []Number[*world]
	during, gate, pick, machine, transition Node[*world]
}

func newChoosers(event Node[*world]) choosers {
	var c choosers
	for i := range 2 {
		c.numbers = append(c.numbers, Dynamic(fmt.Sprint("number ", i), func(_ Context[*world], w *world) (float64, Reading) {
			v := w.number(i)
			if v == 7 {
				return 1, Broken
			}
			return []float64{0, 1, 2, 3, 1, 0.5, math.NaN()}[v], w.stable
		}, func(c Context[*world], w *world, why string) { w.note("%d refuses: %s", c.Node(), why) }))
	}
	hooks := Hooks[*world]{
		Start: func(c Context[*world], w *world) bool {
			if w.open[c.Node()] {
				w.note("! %d starts twice", c.Node())
			}
			if w.number(0) == 5 {
				return false
			}
			w.open[c.Node()] = true
			w.hold(1)
			return true
		},
		Stop: func(c Context[*world], w *world, result Status, why Reason) {
			if !w.open[c.Node()] || (result == 0) == (why == 0) {
				w.note("! %d stops twice, or for no single reason", c.Node())
			}
			w.note("%d stops %s %s", c.Node(), result, why)
			delete(w.open, c.Node())
			w.hold(-1)
		},
	}
	idle := Idle[*world]()
	c.gate = Gate("claim", func(_ Context[*world], w *world) Reading { return Reading(bit(w.held < 2)) | w.stable }, hooks, idle)
	hooks.Update = func(c Context[*world], w *world) { w.note("%d updates", c.Node()) }
	c.during = During("during", hooks, idle)
	c.pick = Switch("switch", func(_ Context[*world], w *world) (string, Reading) {
		if w.number(1) == 7 {
			return "a", Broken
		}
		return stateNames[w.number(1)%4], w.stable
	}, idle)
	c.machine = StateMachine("states", func(c Context[*world], w *world) (string, Reading) {
		return w.states[c.Node()], Reading(bit(w.states[c.Node()] != "")) | w.stable
	}, func(c Context[*world], w *world, state string) {
		w.note("%d is in %s", c.Node(), state)
		w.states[c.Node()] = state
	}, idle)
	c.transition = TransitionOn("go", event.spec.kind.read, event.spec.kind.enter, "a")
	return c
}

// number spells three of the facts as a number from 0 to 7.
func (w *world) number(first int) int {
	return int(bit(w.facts[first]) + 2*bit(w.facts[first+1]) + 4*bit(w.facts[first+2]))
}

func (w *world) hold(change int) {
	w.held += change
	w.state.Wake()
}

func (c choosers) examples() []Node[*world] {
	return []Node[*world]{c.during, c.gate, c.pick, c.machine, c.transition, Idle[*world]().With("weights", c.numbers...)}
}

// like returns a node with the op and the kind of example.
func like(example Node[*world], s settings, children ...Node[*world]) Node[*world] {
	n := build(example.spec.op, s, children...)
	n.spec.kind = example.spec.kind
	return n
}

func (g generator) number() Number[*world] {
	if g.IntN(3) == 0 {
		return Constant[*world](float64(g.IntN(2)))
	}
	return g.numbers[g.IntN(2)]
}

// beat gives n no period, an authored one, or one from the agent.
func (g generator) beat(n Node[*world]) Node[*world] {
	if g.IntN(3) == 0 {
		return n.With("every", g.number())
	}
	return Every(g.seconds()*3/4, n)
}

func (g generator) transitions(states int) (list []Node[*world]) {
	for range g.IntN(3) {
		to := stateNames[g.IntN(states)]
		list = append(list, []Node[*world]{Transition(g.fact(1), to), like(g.transition, settings{key: to})}[g.IntN(2)])
	}
	return list
}

// choosing returns one of the nodes that choose, keep a beat or take numbers from the agent.
func (g generator) choosing(children []Node[*world]) Node[*world] {
	var list []Node[*world]
	switch first := children[1]; g.IntN(16) {
	case 0:
		return g.beat(Loop(g.IntN(5)-1, 0, first))
	case 1:
		return g.beat([]func(...Node[*world]) Node[*world]{ReactiveSequence[*world], ReactiveSelector[*world]}[g.IntN(2)](children...))
	case 2:
		return g.beat(like(g.during, settings{}, first))
	case 3:
		return like(g.gate, settings{}, first)
	case 4, 5:
		return ResumingSequence(children...)
	case 6, 7:
		for k, child := range children {
			list = append(list, child.Named(stateNames[k]))
		}
		return like(g.pick, settings{}, list...)
	case 8, 9, 10:
		for _, child := range children {
			list = append(list, Option(g.number(), child))
		}
		utility := g.beat(Utility(float64(g.IntN(2)), list...))
		return []Node[*world]{utility, utility.With("inertia", g.number())}[g.IntN(2)]
	case 11, 12, 13:
		for k, child := range children {
			next := []string{"", stateNames[g.IntN(len(children))]}[g.IntN(2)]
			list = append(list, MachineState(stateNames[k], next, append(g.transitions(len(children)), child)...))
		}
		return like(g.machine, settings{}, append(g.transitions(len(children)), list...)...)
	default:
		return []Node[*world]{
			Sequence(Wait[*world](time.Second).With("most", g.numbers[0]).With("seconds", g.number()), first),
			Sequence(Chance[*world](0).With("probability", g.number()), Wait[*world](0).With("seconds", g.number()), first),
			Loop(0, 0, Retry(0, first).With("times", g.number())).With("times", g.number()),
			Cooldown(0, "", TimeLimit(0, first).With("seconds", g.number())).With("seconds", g.number()),
			When(g.fact(1), 0, first).With("grace", g.number()),
			RandomSelector(nil, children[:2]...).With("weights", g.numbers[1], g.number()),
		}[g.IntN(6)]
	}
}
