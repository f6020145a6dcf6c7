package engine

import "github.com/btlua/btlua/engine/internal/raw"

// observer is a fact or gate below a priority. Observers lie in pre-order, so those of a
// priority's higher branches are one range. One running priority at most watches each.
type observer[B any] struct {
	node   *node[B]
	fact   *node[B]     // what to read: the node itself, or a conditional's fact; nil for another gate
	holds  func(B) bool // that fact, if it is a plain Condition
	skipTo int32        // the next observer to read when this one is false
	unsure int32        // the nearest On above it, or sequence with an action before it; else -1
}

// findObservers numbers the observers in subtree n. watched says that a priority is above it.
func (l *Layout[B]) findObservers(n *node[B], watched bool, unsure int32) {
	n.observer = int32(len(l.observers))
	if watched && (n.fact || n.gate) {
		o := observer[B]{node: n, fact: n.test, unsure: unsure}
		if n.fact {
			o.fact = n
		}
		if o.fact != nil && o.fact.span == 0 {
			o.holds = o.fact.holds
		}
		l.observers = append(l.observers, o)
	}
	watched = (watched || n.op == opPriority) && !n.fact
	if n.op == opOn {
		unsure = n.index
	}
	for _, child := range n.children {
		l.findObservers(child, watched && child != n.test, unsure)
		if n.op.isSequence() && !child.fact {
			unsure = n.index
		}
	}
	n.observerEnd = int32(len(l.observers))
}

// linkObservers lets a false gate skip what is below it, and a false fact the rest of its sequence.
func (l *Layout[B]) linkObservers() {
	for k := range l.observers {
		n := l.observers[k].node
		if n.fact && n.parent.op.isSequence() {
			n = n.parent
		}
		l.observers[k].skipTo = n.observerEnd
	}
}

func (u *update[B]) lastReading(k int32) *uint8 {
	return raw.Index(raw.As[uint8](raw.Index(u.data, u.layout.readings)), k)
}

// observe reads observers first to end for a priority. Unless armed, it only takes their first
// readings. If armed, it stops at the first that fires and returns it. Otherwise it returns -1.
func (u *update[B]) observe(priority *node[B], first, end int32, armed bool) int32 {
	for k := first; k < end; {
		o := &u.layout.observers[k]
		var open bool
		if o.holds != nil {
			headerOf(u.data).scanDue = 0
			open = o.holds(u.bb)
		} else {
			open = u.readObserver(o, o.unsure > priority.index)
		}
		last := u.lastReading(k)
		if !open {
			if *last != 0 || o.skipTo != k+1 {
				u.recordFalse(priority, k, o.skipTo)
			}
			k = o.skipTo
			continue
		}
		was, pulse := *last, o.node.op == opOn
		if *last = 1; armed && (was == 0 || pulse) {
			u.traceReading(Observed, priority, k, Success)
			return k
		}
		if !armed && !pulse {
			u.traceReading(Spent, priority, k, Success)
		}
		k++
	}
	return -1
}

func (u *update[B]) readObserver(o *observer[B], speculative bool) bool {
	switch {
	case o.fact == nil:
		return u.isOpen(o.node)
	case !speculative:
		return u.read(o.fact, false) == True
	}
	*u.statuses |= flagSpeculative
	open := u.read(o.fact, false) == True
	*u.statuses &^= flagSpeculative
	return open
}

func (u *update[B]) recordFalse(priority *node[B], first, end int32) {
	for k := first; k < end; k++ {
		if last := u.lastReading(k); *last != 0 {
			*last = 0
			u.traceReading(Observed, priority, k, Failure)
		}
	}
}
