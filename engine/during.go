package engine

// Hooks are the functions that During and Gate call around their child. Each may be nil.
type Hooks[B any] struct {
	// Start is called on entry. If it returns false the node fails, and no other hook is called.
	Start func(c Context[B], bb B) bool
	// Update is called after Start, and then before the abort scan of each update that is due.
	Update func(c Context[B], bb B)
	// Stop is called once, after the child has finished with result or was halted for why. The
	// other of the two is 0.
	Stop func(c Context[B], bb B, result Status, why Reason)
}

// During calls hooks around its child, and ends as that does. Every gives Update a beat.
func During[B any](kind string, hooks Hooks[B], child Node[B]) Node[B] {
	n := withKind(build(opDuring, settings{}, child), kind)
	n.spec.kind.hooks = hooks
	return n
}

// Gate is a gate of your own, such as a claim on something scarce. It fails unless open reads True,
// and a Priority or Utility watches it, so open must change nothing. Take what the child needs in
// hooks.Start, and give it back in hooks.Stop.
func Gate[B any](kind string, open func(c Context[B], bb B) Reading, hooks Hooks[B], child Node[B]) Node[B] {
	if open == nil {
		return Node[B]{}
	}
	n := withKind(build(opGate, settings{}, child), kind)
	n.spec.kind.read, n.spec.kind.hooks = open, hooks
	return n
}

func (u *update[B]) during(n *node[B], entering bool) Status {
	hooks := &n.kind.hooks
	if entering {
		if hooks.Start != nil && !hooks.Start(u.context(n), u.bb) {
			return Failure
		}
		u.updateHook(n)
	}
	result := u.tick(n.body)
	if result != Running && hooks.Stop != nil {
		hooks.Stop(u.context(n), u.bb, result, 0)
	}
	return result
}

// updateHook calls the Update of n if it has one that is due, and asks for a scan at its next beat.
func (u *update[B]) updateHook(n *node[B]) {
	if n.kind == nil || n.kind.hooks.Update == nil {
		return
	}
	if u.takeBeat(n) {
		n.kind.hooks.Update(u.context(n), u.bb)
	}
	u.header().scanBy(u.nextBeat(n))
}

// updateHooks calls updateHook for the running nodes of subtree n, outermost first.
func (u *update[B]) updateHooks(n *node[B]) {
	for n.updates && u.running(n) {
		if n.op.isConcurrent() {
			for _, child := range n.children {
				u.updateHooks(child)
			}
			return
		}
		u.updateHook(n)
		n = u.activeChild(n)
	}
}
