package engine

import "time"

// Reading is a Sensor's answer: False, True or Broken, optionally combined with Stable.
type Reading uint8

// The parts of a Reading.
const (
	False Reading = 0
	True  Reading = 1
	// Broken makes the whole fact that holds the condition false, inverted or not.
	Broken Reading = 2
	// Stable promises the same answer until State.Wake is called, so the engine may skip reading.
	Stable Reading = 4
)

// Condition makes a fact of a function, which must change nothing.
func Condition[B any](kind string, holds func(bb B) bool) Node[B] {
	if holds == nil {
		return Node[B]{}
	}
	n := withKind(build[B](opCondition, settings{}), kind)
	n.spec.kind.holds = holds
	return n
}

// Sensor is a Condition that sees the Context and can say more about its answer.
func Sensor[B any](kind string, read func(c Context[B], bb B) Reading) Node[B] {
	if read == nil {
		return Node[B]{}
	}
	n := withKind(build[B](opCondition, settings{}), kind)
	n.spec.kind.read = read
	return n
}

// Every gives a node a period. A Condition or Sensor keeps each reading for that long. A Loop, a
// reactive composite, a During or a Utility acts on a beat of that period.
func Every[B any](period time.Duration, n Node[B]) Node[B] {
	kept := *n.orMissing()
	if kept.op != opCondition && !opTraits[kept.op].beats {
		return build(opInvert, settings{span: max(period, 1)}, n) // Compile refuses this node
	}
	kept.span = period
	return Node[B]{&kept}
}

func (u *update[B]) tickFact(n *node[B]) Status {
	if u.read(n, u.layout.tracer != nil) == True {
		return Success
	}
	return refused
}

// read evaluates a fact to False, True or Broken. The scan's readings are not traced one by one.
func (u *update[B]) read(n *node[B], traced bool) Reading {
	var reading Reading
	switch {
	case n.op != opCondition:
		reading = u.readCompound(n, traced)
	case n.lasting != 0:
		reading = u.readKept(n)
	case n.holds != nil:
		u.header().scanDue = 0
		if n.holds(u.bb) {
			reading = True
		}
	default:
		reading = u.noteStability(n.read(u.context(n), u.bb))
	}
	if traced {
		u.trace(Read, n, statusOf(reading == True))
	}
	return reading
}

// noteStability asks for the next scan unless a sensor's reading is Stable, and returns the rest of it.
func (u *update[B]) noteStability(reading Reading) Reading {
	if reading&Stable == 0 {
		headerOf(u.data).scanDue = 0
	}
	return min(reading&(True|Broken), Broken)
}

// readKept uses two lasting words: when the reading expires, and the reading.
func (u *update[B]) readKept(n *node[B]) Reading {
	h, expires, kept := u.header(), u.timer(n.lasting), u.word(n.lasting+1)
	if h.now >= *expires {
		reading := False
		if n.holds == nil {
			reading = u.noteStability(n.read(u.context(n), u.bb) | Stable)
		} else if n.holds(u.bb) {
			reading = True
		}
		if reading == Broken && u.context(n).Speculative() {
			h.scanDue = 0
			return Broken // not kept, as the data that it lacks may exist once its branch runs
		}
		*kept, *expires = uint64(reading), h.after(n.span)
	}
	h.scanBy(*expires)
	return Reading(*kept)
}

func (u *update[B]) readCompound(n *node[B], traced bool) Reading {
	goesOn := False
	if n.op.isSequence() {
		goesOn = True
	}
	var reading Reading
	for _, child := range n.children {
		if u.visits.add() {
			u.reportVisits()
		}
		reading = u.read(child, traced)
		if reading != goesOn {
			break
		}
	}
	if n.op == opInvert && reading != Broken {
		return reading ^ True
	}
	return reading
}
