package engine

import "github.com/btlua/btlua/engine/internal/raw"

// observer is a fact or gate below a priority. Observers lie in pre-order, so those of a
// priority's higher branches are one range. One running priority at most watches each.
type observer struct {
	node   int32
	fact   int32 // what to read: the node itself, or a conditional's fact; 0 for another gate
	skipTo int32 // the next observer to read when this one is false
	unsure int32 // the nearest On above it, or sequence with an action before it; else -1
	pulse  bool  // every true reading fires
}

// findObservers numbers the observers in subtree i. watched says that a priority is above it.
func (l *Layout[B]) findObservers(i int32, watched bool, unsure int32) {
	n := &l.nodes[i]
	n.observer = int32(len(l.observers))
	hasFact := (n.op == opConditional || n.op == opWhen) && len(n.children) > 0
	if watched && (n.fact || n.op.isGate()) {
		o := observer{node: i, unsure: unsure, pulse: n.op == opOn}
		if n.fact {
			o.fact = i
		} else if hasFact {
			o.fact = i + 1
		}
		l.observers = append(l.observers, o)
	}
	watched = (watched || n.op == opPriority) && !n.fact
	if n.op == opOn {
		unsure = i
	}
	for k, child := range n.children {
		l.findObservers(child, watched && (!hasFact || k > 0), unsure)
		if n.op.isSequence() && !l.nodes[child].fact {
			unsure = i
		}
	}
}

// linkObservers lets a false gate skip what is below it, and a false fact the rest of its sequence.
func (l *Layout[B]) linkObservers() {
	for k := range l.observers {
		n := &l.nodes[l.observers[k].node]
		if parent := &l.nodes[n.parent]; n.fact && parent.op.isSequence() {
			n = parent
		}
		l.observers[k].skipTo = l.nodes[n.end].observer
	}
}

func (c Context[B]) lastReading(k int32) *uint8 {
	return raw.Index(raw.As[uint8](c.word(c.layout.readings)), k)
}

// startWatching takes the first readings of a branch that has just failed. allFalse saves reading
// again what refused it.
func (c Context[B]) startWatching(priority, branch int32, allFalse bool, bb B) {
	first, end := c.node(branch).observer, c.node(c.node(branch).end).observer
	if !allFalse {
		c.observe(priority, first, end, false, bb)
		return
	}
	c.recordFalse(priority, first, end, bb)
}

// observe reads observers first to end for a priority. If armed, it stops at the first that fires
// and returns it. Otherwise it returns -1.
func (c Context[B]) observe(priority, first, end int32, armed bool, bb B) int32 {
	for k := first; k < end; {
		o := &c.layout.observers[k]
		c.place.speculative = o.unsure > priority
		var open bool
		if o.fact != 0 {
			open = c.read(o.fact, bb, false) == True
		} else {
			open = c.isOpen(o.node, c.node(o.node), bb)
		}
		if !open {
			c.recordFalse(priority, k, o.skipTo, bb)
			k = o.skipTo
			continue
		}
		if last := c.lastReading(k); *last == 0 || !armed || o.pulse {
			*last = 1
			if armed {
				c.traceReading(bb, Observed, priority, k, Success)
				return k
			}
			if !o.pulse {
				c.traceReading(bb, Spent, priority, k, Success)
			}
		}
		k++
	}
	return -1
}

func (c Context[B]) recordFalse(priority, first, end int32, bb B) {
	for k := first; k < end; k++ {
		if last := c.lastReading(k); *last != 0 {
			*last = 0
			c.traceReading(bb, Observed, priority, k, Failure)
		}
	}
}
