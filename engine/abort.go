package engine

// scan takes the readings of the priorities and Self gates on the running paths of subtree i, and
// marks those that have an abort to apply. It reports whether there is any.
func (c Context[B]) scan(i int32, bb B) (found bool) {
	for {
		n := c.node(i)
		if !n.scanned || !c.running(i) {
			return found
		}
		switch n.op {
		case opPriority:
			cursor := c.cursor(n)
			above := c.node(max(cursor.child, i+1)).observer
			cursor.other = 1 + c.observe(i, c.node(i+1).observer, above, true, bb)
			found = found || cursor.other != 0
		case opWhen:
			if c.letsGo(i, n, bb) {
				*c.status(i) |= flagLetGo
				return true
			}
		case opParallel, opComposite:
			for _, child := range n.children {
				found = c.scan(child, bb) || found
			}
			return found
		}
		i = c.activeChild(i, n)
	}
}

// letsGo reads a running Self gate. With a grace, its data word is when that runs out, or 0.
func (c Context[B]) letsGo(i int32, n *node[B], bb B) bool {
	holds := c.read(i+1, bb, false) == True
	if n.words == 0 {
		return !holds
	}
	h, due := c.header(), c.timer(n.data)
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
func (c Context[B]) applyAborts(bb B) {
	c.applyMarked(0, opWhen, bb)
	c.applyMarked(0, opPriority, bb)
}

func (c Context[B]) applyMarked(i int32, marked op, bb B) {
	n := c.node(i)
	if !n.scanned || !c.running(i) {
		return
	}
	switch {
	case n.op == opParallel || n.op == opComposite:
		for _, child := range n.children {
			c.applyMarked(child, marked, bb)
		}
	case n.op == marked && marked == opWhen && *c.status(i)&flagLetGo != 0:
		c.cancelSelf(i, n, bb)
	case n.op == marked && marked == opPriority && c.cursor(n).other != 0:
		c.takeOver(i, n, bb)
	default:
		c.applyMarked(c.activeChild(i, n), marked, bb)
	}
}

// cancelSelf sends the gate's host back to its first child. Under a parallel, the gate keeps its
// mark, and fails when the cursor reaches it.
func (c Context[B]) cancelSelf(gate int32, n *node[B], bb B) {
	host := c.node(n.host)
	if host.op == opParallel {
		c.abort(gate, c.node(gate+1).end, gate+1, bb, HaltSelf)
		return
	}
	cursor := c.cursor(host)
	c.abort(gate, cursor.child, gate+1, bb, HaltSelf)
	cursor.child = 0
	if host.op == opRandomSelector {
		cursor.other = 0
	}
}

func (c Context[B]) takeOver(priority int32, n *node[B], bb B) {
	cursor := c.cursor(n)
	fired := c.layout.observers[cursor.other-1]
	cause, winner := max(fired.fact, fired.node), fired.node
	for c.node(winner).parent != priority {
		winner = c.node(winner).parent
	}
	if cursor.child != 0 {
		c.abort(priority, cursor.child, cause, bb, HaltLowerPriority)
	}
	cursor.child, cursor.other = winner, 0
}
