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
	return Sensor(kind, func(_ Context[B], bb B) Reading {
		if holds(bb) {
			return True
		}
		return False
	})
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

// Every returns a Condition or Sensor that keeps each reading for the given time.
func Every[B any](keep time.Duration, condition Node[B]) Node[B] {
	kept := *condition.orMissing()
	if kept.op != opCondition {
		return build(opInvert, settings{span: max(keep, 1)}, condition) // which Compile refuses
	}
	kept.span = keep
	return Node[B]{&kept}
}

func (c Context[B]) tickFact(i int32, bb B) Status {
	if c.read(i, bb, true) == True {
		return Success
	}
	return refused
}

// read evaluates fact i to False, True or Broken. The scan's readings are not traced one by one.
func (c Context[B]) read(i int32, bb B, traced bool) Reading {
	n := c.node(i)
	var reading Reading
	switch {
	case n.op != opCondition:
		reading = c.readCompound(n, bb, traced)
	case n.life != 0:
		reading = c.readKept(i, n, bb)
	default:
		reading = c.sense(i, n, bb)
	}
	if traced {
		c.trace(bb, Read, i, statusOf(reading == True))
	}
	return reading
}

func (c Context[B]) sense(i int32, n *node[B], bb B) Reading {
	reading := n.read(c.at(i), bb)
	if reading&Stable == 0 {
		c.header().scanDue = 0
	}
	return min(reading&(True|Broken), Broken)
}

// readKept uses two lasting words: when the reading expires, and the reading.
func (c Context[B]) readKept(i int32, n *node[B], bb B) Reading {
	h, expires, kept := c.header(), c.timer(n.life), c.word(n.life+1)
	if h.now >= *expires {
		reading := min(n.read(c.at(i), bb)&(True|Broken), Broken)
		if reading == Broken && c.place.speculative {
			h.scanDue = 0
			return Broken // its data may be there when its branch runs
		}
		*kept, *expires = uint64(reading), h.after(n.span)
	}
	h.scanBy(*expires)
	return Reading(*kept)
}

func (c Context[B]) readCompound(n *node[B], bb B, traced bool) Reading {
	goesOn := False
	if n.op.isSequence() {
		goesOn = True
	}
	var reading Reading
	for _, child := range n.children {
		if reading = c.read(child, bb, traced); reading != goesOn {
			break
		}
	}
	if n.op == opInvert && reading != Broken {
		return reading ^ True
	}
	return reading
}
