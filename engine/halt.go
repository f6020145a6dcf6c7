package engine

import "github.com/btlua/btlua/engine/internal/raw"

// Halt stops each running leaf of an agent once, in authored order. The next update starts afresh;
// the clock, cooldowns and limits go on. The error is for a State that does not fit.
func (l *Layout[B]) Halt(s State, bb B, why Reason) error {
	if !l.owns(s) {
		return l.misfit(s)
	}
	c := l.context(s)
	h := c.header()
	h.dt = 0
	c.abort(0, 0, -1, bb, why)
	h.resume, h.scanDue = 0, 0
	return nil
}

// abort halts subtree i, if it is Running, on behalf of owner.
func (c Context[B]) abort(owner, i, cause int32, bb B, why Reason) {
	if !c.running(i) {
		return
	}
	if c.layout.tracer != nil {
		c.traceAbort(bb, owner, i, cause, why)
	}
	c.stop(i, bb, why)
	c.reset(i)
}

// haltChildren leaves none of node i's children Running or with a kept result.
func (c Context[B]) haltChildren(i, cause int32, bb B, why Reason) {
	for _, child := range c.node(i).children {
		c.abort(i, child, cause, bb, why)
		*c.status(child) = 0
	}
}

// stop runs the hooks of the running nodes in subtree i, children first.
func (c Context[B]) stop(i int32, bb B, why Reason) {
	n := c.node(i)
	for _, child := range n.children {
		if c.running(child) {
			c.stop(child, bb, why)
		}
	}
	if n.op == opCooldown {
		c.startCooling(n)
	}
	if k := n.kind; k != nil {
		if k.halt != nil {
			k.halt(c.at(i), bb, why)
		}
		if k.reset != nil {
			k.reset(c.at(i), bb)
		}
	}
	if tracer := c.layout.tracer; tracer != nil {
		tracer(bb, Event{Type: Halted, Node: int(i), Reason: why, Owner: -1, Cause: -1})
	}
}

// reset returns subtree i to its authored state with one clear and one copy.
func (c Context[B]) reset(i int32) {
	n := c.node(i)
	clear(raw.Slice(c.status(i), int(n.end-i)))
	if authored := c.layout.defaults[n.data:c.node(n.end).data]; len(authored) > 0 {
		copy(raw.Slice(c.word(n.data), len(authored)), authored)
	}
}
