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

// admit reports whether a gate lets its child start, or a transition holds.
func (u *update[B]) admit(n *node[B], traced bool) bool {
	if n.test != nil {
		return u.read(n.test, traced) == True
	}
	return u.isOpen(n)
}

// isOpen is admit for a node without a fact.
func (u *update[B]) isOpen(n *node[B]) bool {
	switch n.op {
	case opOn, opGate, opTransitionOn:
		return u.noteStability(n.read(u.context(n), u.bb)) == True
	case opLimit:
		return *u.count(n.lasting) < int64(n.times)
	}
	h, ready := u.header(), *u.timer(n.lasting)
	if h.now < ready {
		h.scanBy(ready)
	}
	return h.now >= ready
}

func (u *update[B]) conditional(n *node[B]) Status {
	if *u.status(n)&flagLetGo != 0 {
		return Failure
	}
	return u.tick(n.body)
}

func (u *update[B]) on(n *node[B], entering bool) Status {
	if !entering && u.isOpen(n) {
		u.abort(n, n.body, n, HaltRestart)
		entering = true
	}
	if entering && n.kind.enter != nil {
		n.kind.enter(u.context(n), u.bb)
	}
	return u.tick(n.body)
}

func (u *update[B]) cooldown(n *node[B]) Status {
	result := u.tick(n.body)
	if result == Success {
		u.startCooling(n)
	}
	return result
}

func (u *update[B]) startCooling(n *node[B]) {
	h, ready := u.header(), u.timer(n.lasting)
	*ready = max(*ready, h.after(u.span(n)))
	h.scanDue = 0 // an observer may share the timer
}

func (u *update[B]) limit(n *node[B], entering bool) Status {
	if entering {
		*u.count(n.lasting)++
	}
	return u.tick(n.body)
}
