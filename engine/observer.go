package engine

import "github.com/btlua/btlua/engine/internal/raw"

// observer is something that a priority watches: a fact, a gate, a case of a switch or an option
// of a utility. Observers lie in pre-order, so those of a priority's higher branches are one
// range. One running priority at most watches each.
//
// Nothing inside a case, an option or a state machine is watched from above, though a priority in
// there has observers in the same range. So a case or an option skips its subtree whatever it
// reads, and a machine has a stand-in that always reads false.
type observer[B any] struct {
	node  *node[B]
	fact  *node[B]     // what to read: the node itself, or a conditional's fact; otherwise nil
	holds func(B) bool // that fact, if it is a plain Condition

	ifTrue, ifFalse int32 // the next observer to read
	// readsEarly is the nearest node above that acts before this one is reached: an On, a During,
	// or a sequence with an action before it. It is -1 if there is none. For a priority above that
	// node, the reading is speculative.
	readsEarly int32
	role       role
}

// role says how an observer is read.
type role uint8

const (
	roleGate  role = iota // or a fact
	roleEvent             // an On, which fires at each delivery
	roleCase
	roleOption
	roleMachine // the stand-in
)

// roleOf returns what n is to a priority above it, if anything.
func (n *node[B]) roleOf() (role, bool) {
	switch {
	case n.parent.op == opSwitch:
		return roleCase, true
	case n.op == opOption:
		return roleOption, true
	case n.op == opMachine:
		return roleMachine, true
	case n.op == opOn:
		return roleEvent, true
	}
	return roleGate, n.fact || n.gate
}

// findObservers numbers the observers in subtree n. watched says that a priority above can see n.
func (l *Layout[B]) findObservers(n *node[B], watched bool, readsEarly int32) {
	n.observer = int32(len(l.observers))
	if watched {
		watched = l.addObserver(n, readsEarly)
	}
	watched = (watched || n.op == opPriority) && !n.fact
	if n.op == opOn || n.op == opDuring {
		readsEarly = n.index
	}
	for _, child := range n.children {
		l.findObservers(child, watched && child != n.test, readsEarly)
		if n.op.isSequence() && !child.fact {
			readsEarly = n.index
		}
	}
	n.observerEnd = int32(len(l.observers))
}

// addObserver adds n if it is an observer, and reports whether its children are watched too.
func (l *Layout[B]) addObserver(n *node[B], readsEarly int32) bool {
	role, ok := n.roleOf()
	if !ok {
		return true
	}
	o := observer[B]{node: n, readsEarly: readsEarly, role: role}
	if role == roleGate {
		o.fact = n.test
		if n.fact {
			o.fact = n
		}
	}
	if o.fact != nil && o.fact.span == 0 {
		o.holds = o.fact.holds
	}
	l.observers = append(l.observers, o)
	return role < roleCase
}

// linkObservers lets a false gate skip what is below it, and a false fact the rest of its sequence.
func (l *Layout[B]) linkObservers() {
	for k := range l.observers {
		o := &l.observers[k]
		o.ifTrue, o.ifFalse = int32(k+1), o.node.observerEnd
		if o.role >= roleCase {
			o.ifTrue = o.ifFalse
		} else if o.node.fact && o.node.parent.op.isSequence() {
			o.ifFalse = o.node.parent.observerEnd
		}
	}
}

// watchesAny reports whether a priority has an observer above its last branch.
func (l *Layout[B]) watchesAny(priority *node[B]) bool {
	end := priority.children[len(priority.children)-1].observer
	for k := priority.children[0].observer; k < end; k = l.observers[k].ifTrue {
		if l.observers[k].role != roleMachine {
			return true
		}
	}
	return false
}

func (u *update[B]) lastReading(k int32) *uint8 {
	return raw.Index(raw.As[uint8](raw.Index(u.data, u.layout.readings)), k)
}

// observe reads observers first to end for a priority. Unless armed, it only takes their first
// readings. If armed, it stops at the first that fires and returns it. Otherwise it returns -1.
func (u *update[B]) observe(priority *node[B], first, end int32, armed bool) int32 {
	var picked *node[B] // by the switch whose cases are being read
	for k := first; k < end; {
		if u.visits.add() {
			u.reportVisits()
		}
		o := &u.layout.observers[k]
		var open bool
		switch {
		case o.holds != nil:
			headerOf(u.data).scanDue = 0
			open = o.holds(u.bb)
		case o.fact != nil && o.readsEarly <= priority.index:
			open = u.read(o.fact, false) == True
		default:
			open, picked = u.readObserver(o, o.readsEarly > priority.index, picked)
		}
		last := u.lastReading(k)
		if !open {
			if *last != 0 || o.ifFalse != k+1 {
				u.recordFalse(priority, k, o.ifFalse)
			}
			k = o.ifFalse
			continue
		}
		was := *last
		*last = 1
		if armed && (was == 0 || o.role == roleEvent) {
			u.traceReading(Observed, priority, k, Success)
			return k
		}
		if !armed && o.role != roleEvent {
			u.traceReading(Spent, priority, k, Success)
		}
		k = o.ifTrue
	}
	return -1
}

// readObserver reads any observer. A switch is read once, at its first case; the caller hands the
// pick on to the others.
func (u *update[B]) readObserver(o *observer[B], speculative bool, picked *node[B]) (open bool, _ *node[B]) {
	if speculative {
		*u.statuses |= flagSpeculative
	}
	switch n := o.node; {
	case o.fact != nil:
		open = u.read(o.fact, false) == True
	case o.role == roleCase:
		if n.place == 0 {
			picked = u.pick(n.parent)
		}
		open = n == picked
	case o.role == roleOption:
		open = u.closedGate(n.body) == nil && u.score(n) > 0
	case o.role != roleMachine:
		open = u.isOpen(n)
	}
	*u.statuses &^= flagSpeculative
	return open, picked
}

func (u *update[B]) recordFalse(priority *node[B], first, end int32) {
	for k := first; k < end; k = u.layout.observers[k].ifTrue {
		if last := u.lastReading(k); *last != 0 {
			*last = 0
			u.traceReading(Observed, priority, k, Failure)
		}
	}
}
