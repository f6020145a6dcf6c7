package engine

import (
	"errors"
	"time"
)

// refused is a Failure that tells a priority that all of a branch's observers read false.
const refused Status = 5

var errNegativeStep = errors.New("a time step cannot be negative")

// An update does not walk down from the root. The header remembers the deepest node that has work to
// do, since those above it only pass Running on. Tick calls that node. If it finishes, climb stores
// the result in its status entry with flagPending and ticks the parent, whose own rule then asks
// for the child and receives the stored result.

// Tick runs one update of an agent and returns the root's status. A root that has finished starts
// afresh. The error is for a negative dt or a State that does not fit; nothing runs then.
func (l *Layout[B]) Tick(s State, bb B, dt time.Duration) (Status, error) {
	if !l.owns(&s) {
		return 0, l.misfit(s)
	}
	if dt < 0 {
		return 0, errNegativeStep
	}
	u := l.open(&s, bb)
	h := u.header()
	h.now, h.dt = h.after(dt), dt
	if h.now >= h.scanDue {
		h.scanDue = Never
		if l.hasPrelude {
			u.clearMarks()
			u.updateHooks(&l.nodes[0])
		}
		if u.scan(&l.nodes[0]) {
			u.applyAborts()
			h.resume = 0
		}
	} else if h.now < h.tickDue && l.tracer == nil {
		return Running, nil
	}
	h.tickDue = Never
	n := &l.nodes[h.resume]
	if n.op != opLeaf || h.resume == 0 && !u.running(n) {
		return u.climb(n, u.tick(n)), nil
	}
	result := n.tick(u.context(n), bb)
	if result == Running && h.tickDue == Never { // it did not call SleepUntil, so its status is right
		h.tickDue = 0
		return Running, nil
	}
	return u.climb(n, u.answered(n, result)), nil
}

// climb takes the result of the node at which the update resumed to the root, and notes where the
// next update resumes.
func (u *update[B]) climb(from *node[B], result Status) Status {
	for from.parent != nil && result != Running {
		*u.status(from) = result | flagPending
		from = from.parent
		result = u.tick(from)
	}
	h := u.header()
	if result != Running {
		*u.status(from), h.resume, h.scanDue = result, 0, 0
		return result
	}
	for from.passes {
		child := u.activeChild(from)
		if !u.running(child) {
			break
		}
		from = child
	}
	h.resume = from.index
	return Running
}

// tick starts or resumes n.
func (u *update[B]) tick(n *node[B]) Status {
	if result := u.step(n); result != refused {
		return result
	}
	return Failure
}

// step is tick, but may answer refused. The words of a node that starts are always zero.
func (u *update[B]) step(n *node[B]) Status {
	if u.visits.add() {
		u.reportVisits()
	}
	status := u.status(n)
	entering := *status&statusBits != Running
	if entering {
		switch {
		case *status&flagPending != 0:
			result := *status & statusBits
			*status = 0
			return result
		case n.fact:
			return u.tickFact(n)
		case n.gate && !u.admit(n, u.layout.tracer != nil):
			u.trace(Refused, n, Failure)
			return refused
		}
		for k, word := range n.authored {
			*u.word(n.data + int32(k)) = word
		}
		u.trace(Started, n, Running)
	}
	var result Status
	switch n.op {
	case opLeaf, opDecorator, opComposite:
		return u.answered(n, n.tick(u.context(n), u.bb))
	case opSequence:
		result = u.sequence(n)
	case opSelector, opPriority:
		result = u.selector(n)
	default:
		result = u.run(n, entering)
	}
	if result == Running {
		*status = Running
		return Running
	}
	return u.finish(n, result)
}

// finish ends the run of n, whose children have all ended theirs.
func (u *update[B]) finish(n *node[B], result Status) Status {
	*u.status(n) = 0
	for at := n.data; at < n.data+n.words; at++ {
		*u.word(at) = 0
	}
	if result == refused {
		u.trace(Finished, n, Failure)
	} else {
		u.trace(Finished, n, result)
	}
	return result
}

// run gives one of the less common nodes its turn.
func (u *update[B]) run(n *node[B], entering bool) Status {
	if entering && n.dynamic && !u.readOperands(n) {
		return Failure
	}
	switch n.op {
	case opResumingSequence:
		return u.resumingSequence(n, entering)
	case opDuring, opGate:
		return u.during(n, entering)
	case opSwitch:
		return u.switchCase(n)
	case opUtility:
		return u.utility(n, entering)
	case opMachine:
		return u.machine(n)
	case opOption, opState:
		return u.tick(n.body)
	case opKinds:
		return u.runKind(n)
	case opReactiveSequence, opReactiveSelector:
		return u.reactive(n)
	case opRandomSequence, opRandomSelector:
		return u.random(n, entering)
	case opParallel:
		return u.parallel(n)
	case opConditional, opWhen:
		return u.conditional(n)
	case opOn:
		return u.on(n, entering)
	case opCooldown:
		return u.cooldown(n)
	case opLimit:
		return u.limit(n, entering)
	case opInvert, opForceSuccess, opForceFailure:
		return n.op.translate(u.tick(n.body))
	case opLoop, opRetry:
		return u.repeat(n)
	case opTimeLimit:
		return u.timeLimit(n, entering)
	case opWait:
		return u.wait(n, entering)
	case opChance:
		return statusOf(u.header().random() < u.amount(n))
	case opIdle:
		return Running
	}
	return statusOf(n.op == opSucceed)
}

func statusOf(succeeded bool) Status {
	if succeeded {
		return Success
	}
	return Failure
}
