package engine

import (
	"errors"
	"time"
)

// refused is a Failure that tells a priority that all of a branch's observers read false.
const refused Status = 5

var errNegativeStep = errors.New("a time step cannot be negative")

// Tick runs one update of an agent and returns the root's status. A root that has finished starts
// afresh. The error is for a negative dt or a State that does not fit; nothing runs then.
func (l *Layout[B]) Tick(s State, bb B, dt time.Duration) (Status, error) {
	if !l.owns(s) {
		return 0, l.misfit(s)
	}
	if dt < 0 {
		return 0, errNegativeStep
	}
	c := l.context(s)
	h := c.header()
	h.now, h.dt = h.after(dt), dt
	if h.now < h.scanDue && h.now < h.tickDue && l.tracer == nil {
		return Running, nil
	}
	h.tickDue = Never
	if h.now >= h.scanDue {
		h.scanDue = Never
		if l.nodes[0].scanned && c.running(0) && c.scan(0, bb) {
			c.applyAborts(bb)
			h.resume = 0
		}
	}
	if h.resume != 0 {
		result := c.step(h.resume, bb)
		if result == Running {
			return Running, nil
		}
		*c.status(h.resume) = result | flagPending
	}
	result := c.tick(0, bb)
	*c.status(0) = result
	if h.resume = 0; result == Running {
		h.resume = c.resumePoint()
	} else {
		h.scanDue = 0
	}
	return result, nil
}

// resumePoint follows the running path down for as long as its nodes only pass Running on.
func (c Context[B]) resumePoint() int32 {
	i := int32(0)
	for n := c.node(0); n.passes; n = c.node(i) {
		child := c.activeChild(i, n)
		if !c.running(child) {
			break
		}
		i = child
	}
	return i
}

// activeChild returns the only child of node i that can be Running. The node is no leaf, parallel
// or custom composite.
func (c Context[B]) activeChild(i int32, n *node[B]) int32 {
	switch {
	case opTraits[n.op].cursor:
		return max(c.cursor(n).child, i+1)
	case n.op == opConditional || n.op == opWhen:
		return c.node(i + 1).end
	}
	return i + 1
}

// tick starts or resumes node i.
func (c Context[B]) tick(i int32, bb B) Status {
	if result := c.step(i, bb); result != refused {
		return result
	}
	return Failure
}

// step is tick, but may answer refused. A node that is not Running is always in its authored state.
func (c Context[B]) step(i int32, bb B) Status {
	n, status := c.node(i), c.status(i)
	entering := *status&statusBits != Running
	if entering {
		switch {
		case *status&flagPending != 0:
			result := *status & statusBits
			*status = 0
			return result
		case n.fact:
			return c.tickFact(i, bb)
		case n.op.isGate() && !c.admit(i, n, bb):
			c.trace(bb, Refused, i, Failure)
			return refused
		}
		c.trace(bb, Started, i, Running)
	}
	var result Status
	if n.op == opLeaf {
		result = c.custom(i, n, bb)
	} else {
		result = c.run(i, n, bb, entering)
	}
	if result == Running {
		*status = Running
		return Running
	}
	*status = 0
	for at := n.data; at < n.data+n.words; at++ {
		*c.word(at) = c.layout.defaults[at]
	}
	if c.layout.tracer != nil {
		c.traceFinish(bb, i, result)
	}
	return result
}

// run gives a node that has started its turn.
func (c Context[B]) run(i int32, n *node[B], bb B, entering bool) Status {
	switch n.op {
	case opSequence:
		return c.sequence(i, n, bb)
	case opSelector, opPriority:
		return c.selector(i, n, bb)
	case opReactiveSequence, opReactiveSelector:
		return c.reactive(i, n, bb)
	case opRandomSequence, opRandomSelector:
		return c.random(n, bb, entering)
	case opParallel:
		return c.parallel(i, n, bb)
	case opConditional, opWhen:
		return c.conditional(i, bb)
	case opOn:
		return c.on(i, n, bb, entering)
	case opCooldown:
		return c.cooldown(i, n, bb)
	case opLimit:
		return c.limit(i, n, bb, entering)
	case opInvert, opForceSuccess, opForceFailure:
		return n.op.translate(c.tick(i+1, bb))
	case opLoop, opRetry:
		return c.repeat(i, n, bb)
	case opTimeLimit:
		return c.timeLimit(i, n, bb, entering)
	case opWait:
		return c.wait(n, entering)
	case opChance:
		return statusOf(c.Random() < n.chance)
	case opSucceed, opFail:
		return statusOf(n.op == opSucceed)
	case opIdle:
		return Running
	}
	return c.custom(i, n, bb)
}

func statusOf(succeeded bool) Status {
	if succeeded {
		return Success
	}
	return Failure
}
