package engine

import "time"

// Conditional reads its fact on entry. If that is false it fails, and the child is not entered.
func Conditional[B any](fact, child Node[B]) Node[B] {
	return build(opConditional, settings{}, fact, child)
}

// When is a Conditional that goes on reading its fact. Once that has been false for grace, the
// branch is halted with HaltSelf and the nearest selector above decides again.
func When[B any](fact Node[B], grace time.Duration, child Node[B]) Node[B] {
	return build(opWhen, settings{span: grace}, fact, child)
}

// On is a gate for an event: delivered says whether this update brought it. Every delivery fires
// as an observer, and restarts a Running child. If accept is not nil, it is called before each
// start of the child.
func On[B any](kind string, delivered func(c Context[B], bb B) Reading, accept func(c Context[B], bb B), child Node[B]) Node[B] {
	if delivered == nil {
		return Node[B]{}
	}
	n := withKind(build(opOn, settings{}, child), kind)
	n.spec.kind.read, n.spec.kind.enter = delivered, accept
	return n
}

// Cooldown fails without entering its child for a time after the child succeeds or is halted.
// Cooldowns with the same key, unless it is "", share one timer.
func Cooldown[B any](cooling time.Duration, key string, child Node[B]) Node[B] {
	return build(opCooldown, settings{span: cooling, key: key}, child)
}

// Limit lets its child start so many times in the agent's life, then fails.
func Limit[B any](times int, child Node[B]) Node[B] {
	return build(opLimit, settings{times: times}, child)
}

// admit reports whether gate i lets its child start, as the cursor arrives.
func (c Context[B]) admit(i int32, n *node[B], bb B) bool {
	if n.op == opConditional || n.op == opWhen {
		return c.read(i+1, bb, true) == True
	}
	return c.isOpen(i, n, bb)
}

// isOpen is admit for an On, a Cooldown or a Limit.
func (c Context[B]) isOpen(i int32, n *node[B], bb B) bool {
	switch n.op {
	case opOn:
		return c.sense(i, n, bb) == True
	case opLimit:
		return *c.count(n.life) < int64(n.times)
	}
	h, ready := c.header(), *c.timer(n.life)
	if h.now < ready {
		h.scanBy(ready)
	}
	return h.now >= ready
}

func (c Context[B]) conditional(i int32, bb B) Status {
	if *c.status(i)&flagLetGo != 0 {
		return Failure
	}
	return c.tick(c.node(i+1).end, bb)
}

func (c Context[B]) on(i int32, n *node[B], bb B, entering bool) Status {
	if !entering && c.isOpen(i, n, bb) {
		c.abort(i, i+1, i, bb, HaltRestart)
		entering = true
	}
	if entering && n.kind.enter != nil {
		n.kind.enter(c.at(i), bb)
	}
	return c.tick(i+1, bb)
}

func (c Context[B]) cooldown(i int32, n *node[B], bb B) Status {
	result := c.tick(i+1, bb)
	if result == Success {
		c.startCooling(n)
	}
	return result
}

func (c Context[B]) startCooling(n *node[B]) {
	h, ready := c.header(), c.timer(n.life)
	*ready = max(*ready, h.after(n.span))
	h.scanDue = 0 // an observer may share the timer
}

func (c Context[B]) limit(i int32, n *node[B], bb B, entering bool) Status {
	if entering {
		*c.count(n.life)++
	}
	return c.tick(i+1, bb)
}
