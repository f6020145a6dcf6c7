package engine

import "cmp"

// An interruption happens in two steps. First scan takes every reading along the running paths and
// only marks what it finds: flagLetGo on a When, Switch or StateMachine, and the winner in the
// cursor of a Priority or Utility. Then applyAborts halts branches and moves cursors. So no hook
// runs between two readings of one scan.

// scan reads the running paths of subtree n, and reports whether it marked anything.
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
			holds := u.read(n.test, false) == True
			if (!holds || n.words != 0) && u.letsGo(n, holds) {
				*u.status(n) |= flagLetGo
				return true
			}
			n = n.body
		case opParallel, opComposite:
			for _, child := range n.children {
				if u.visits.add() {
					u.reportVisits()
				}
				found = u.scan(child) || found
			}
			return found
		case opUtility:
			found = u.scanUtility(n) || found
			n = u.atCursor(n)
		case opSwitch, opMachine:
			if n.op == opSwitch && u.switchChanged(n) || n.op == opMachine && u.machineChanged(n) {
				*u.status(n) |= flagLetGo
				return true
			}
			n = u.atCursor(n)
		default:
			n = u.activeChild(n)
		}
	}
	return found
}

// letsGo decides for a running When. With a grace, its first word is when that runs out, or 0.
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
		*due = h.after(u.span(n))
	}
	h.scanBy(*due)
	return h.now >= *due
}

// applyAborts acts on the scan's marks: first on the nodes that let go, then on the takeovers, each
// from the root down.
func (u *update[B]) applyAborts() {
	u.applyMarked(u.node(0), false)
	u.applyMarked(u.node(0), true)
}

func (u *update[B]) applyMarked(n *node[B], takeovers bool) {
	switch {
	case !n.scanned || !u.running(n):
	case n.op.isConcurrent():
		for _, child := range n.children {
			u.applyMarked(child, takeovers)
		}
	case !takeovers && *u.status(n)&flagLetGo != 0:
		u.letGo(n)
	case takeovers && n.op == opPriority && u.cursor(n).other != 0:
		u.takeOver(n)
	case takeovers && n.op == opUtility && u.cursor(n).other != 0:
		running, winner := u.atCursor(n), u.node(u.cursor(n).other)
		if !u.running(running) {
			running = nil // a When has halted it already
		} else {
			u.abort(n, running, winner, HaltLowerPriority)
		}
		u.choose(n, running, winner)
	default:
		u.applyMarked(u.activeChild(n), takeovers)
	}
}

func (u *update[B]) letGo(n *node[B]) {
	switch n.op {
	case opWhen:
		u.cancelSelf(n)
	case opSwitch:
		*u.status(n) = Running
		u.startOver(n)
	case opMachine:
		*u.status(n) = Running
		u.leaveState(n)
	}
}

// cancelSelf makes the selector or utility above a When start over. Under any other catcher only
// the gate's child is halted; the gate keeps its flag, and fails at its next tick.
func (u *update[B]) cancelSelf(gate *node[B]) {
	catcher := gate.catcher
	if catcher.op == opParallel || catcher.op == opSwitch || catcher.op == opMachine {
		u.abort(gate, gate.body, gate.test, HaltSelf)
		return
	}
	u.abort(gate, u.atCursor(catcher), gate.test, HaltSelf)
	u.cursor(catcher).child = 0
	switch catcher.op {
	case opRandomSelector:
		u.cursor(catcher).other = 0
	case opUtility:
		u.forgetSpent(catcher)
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
