package engine

import "github.com/btlua/btlua/engine/internal/raw"

// Halt stops each running leaf of an agent once, in authored order. The next update starts afresh;
// the clock, cooldowns and limits go on. The error is for a State that does not fit.
func (l *Layout[B]) Halt(s State, bb B, why Reason) error {
	if !l.owns(&s) {
		return l.misfit(s)
	}
	u := l.open(&s, bb)
	h := u.header()
	h.dt = 0
	u.abort(u.node(0), u.node(0), nil, why)
	*u.statuses, h.resume, h.scanDue = 0, 0, 0
	for _, n := range l.treeOf(s).kept {
		if n.op == opResumingSequence {
			s.Data[n.lasting] = 0
		}
	}
	return nil
}

// abort halts a branch, if it is Running, on behalf of owner.
func (u *update[B]) abort(owner, branch, cause *node[B], why Reason) {
	if !u.running(branch) {
		return
	}
	if u.layout.tracer != nil {
		u.traceAbort(owner, branch, cause, why)
	}
	u.stop(branch, why)
	*u.status(branch) = 0
	clear(raw.Slice(u.data, int(branch.dataEnd))[branch.data:])
}

// haltChildren leaves none of n's children Running or with a kept result.
func (u *update[B]) haltChildren(n, cause *node[B], why Reason) {
	for _, child := range n.children {
		u.abort(n, child, cause, why)
		*u.status(child) = 0
	}
}

// stop runs the hooks of the running nodes in subtree n, children first, and clears the
// statuses below n.
func (u *update[B]) stop(n *node[B], why Reason) {
	children := n.children
	if n.body != nil || opTraits[n.op].cursor {
		children = []*node[B]{u.activeChild(n)}
	}
	for _, child := range children {
		if u.running(child) {
			u.stop(child, why)
		}
		*u.status(child) = 0
	}
	switch n.op {
	case opCooldown:
		u.startCooling(n)
	case opResumingSequence:
		*u.word(n.lasting) = uint64(u.cursor(n).child)
	}
	if k := n.kind; k != nil {
		if k.hooks.Stop != nil {
			k.hooks.Stop(u.context(n), u.bb, 0, why)
		}
		if k.halt != nil {
			k.halt(u.context(n), u.bb, why)
		}
		if k.reset != nil {
			k.reset(u.context(n), u.bb)
		}
		if k.tick != nil {
			u.haltChildren(n, n, why) // a hook may have started a child
		}
	}
	if tracer := u.layout.tracer; tracer != nil {
		tracer(u.bb, Event{Type: Halted, Node: int(n.index), Reason: why, Owner: -1, Cause: -1})
	}
}
