package engine

import "cmp"

// scan takes the readings of the priorities and Self gates on the running paths of subtree n, and
// marks those that have an abort to apply. It reports whether there is any.
func (u *update[B]) scan(n *node[B]) (found bool) {
	for n.scanned && u.running(n) {
		switch n.op {
		case opPriority:
			branch := u.atCursor(n)
			first := n.children[0].observer
			if fired := u.observe(n, first, branch.observer, true); fired >= 0 {
				u.cursor(n).other, found = 1+fired, true
			}
			n = branch
		case opWhen:
			if holds := u.read(n.test, false) == True; (!holds || n.words != 0) && u.letsGo(n, holds) {
				*u.status(n) |= flagLetGo
				return true
			}
			n = n.body
		case opParallel, opComposite:
			for _, child := range n.children {
				found = u.scan(child) || found
			}
			return found
		default:
			n = u.activeChild(n)
		}
	}
	return found
}

// letsGo decides for a running Self gate. With a grace, its data word is when that runs out, or 0.
func (u *update[B]) letsGo(n *node[B], holds bool) bool {
	if n.words == 0 {
		return !holds
	}
	h, due := u.header(), u.timer(n.data)
	if holds {
		*due = 0
		return false
	}
	if *due == 0 {
		*due = h.after(n.span)
	}
	h.scanBy(*due)
	return h.now >= *due
}

// applyAborts acts on what the scan marked: Self cancellations, then takeovers, outermost first.
func (u *update[B]) applyAborts() {
	u.applyMarked(u.node(0), opWhen)
	u.applyMarked(u.node(0), opPriority)
}

func (u *update[B]) applyMarked(n *node[B], marked op) {
	switch {
	case !n.scanned || !u.running(n):
	case n.op == opParallel || n.op == opComposite:
		for _, child := range n.children {
			u.applyMarked(child, marked)
		}
	case n.op == marked && marked == opWhen && *u.status(n)&flagLetGo != 0:
		u.cancelSelf(n)
	case n.op == marked && marked == opPriority && u.cursor(n).other != 0:
		u.takeOver(n)
	default:
		u.applyMarked(u.activeChild(n), marked)
	}
}

// cancelSelf sends the gate's host back to its first child. Under a parallel, the gate keeps its
// mark, and fails when the cursor reaches it.
func (u *update[B]) cancelSelf(gate *node[B]) {
	host := gate.host
	if host.op == opParallel {
		u.abort(gate, gate.body, gate.test, HaltSelf)
		return
	}
	u.abort(gate, u.atCursor(host), gate.test, HaltSelf)
	if u.cursor(host).child = 0; host.op == opRandomSelector {
		u.cursor(host).other = 0
	}
}

func (u *update[B]) takeOver(priority *node[B]) {
	fired := &u.layout.observers[u.cursor(priority).other-1]
	winner := fired.node
	for winner.parent != priority {
		winner = winner.parent
	}
	u.abort(priority, u.atCursor(priority), cmp.Or(fired.fact, fired.node), HaltLowerPriority)
	*u.cursor(priority) = cursor{child: winner.index}
}
