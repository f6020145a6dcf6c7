package engine

import "github.com/btlua/btlua/engine/internal/raw"

// StateMachine runs one MachineState at a time. Its children are those, and the transitions that
// apply in every state. The current state's name lives in your blackboard, so that it outlasts a
// halt and can be set from outside: get reads it, and set writes it. The Reading of get is True if
// there is a name and False if there is none yet; it may be Broken, and may add Stable. A name that
// is no state fails the machine. docs/ticking.md has the rules.
func StateMachine[B any](kind string, get func(c Context[B], bb B) (string, Reading), set func(c Context[B], bb B, state string), children ...Node[B]) Node[B] {
	if get == nil || set == nil {
		return Node[B]{}
	}
	n := withKind(build(opMachine, settings{}, children...), kind)
	n.spec.kind.text, n.spec.kind.setText = get, set
	return n
}

// MachineState is a state of a StateMachine. Its children are one node to run and any number of
// transitions. When that node finishes the machine moves to next, or ends if next is "".
func MachineState[B any](name, next string, children ...Node[B]) Node[B] {
	return build(opState, settings{name: name, key: next}, children...)
}

// Transition leads to the state named to when its fact is true.
func Transition[B any](fact Node[B], to string) Node[B] {
	return build(opTransition, settings{key: to}, fact)
}

// TransitionOn is a Transition for an event. Its functions are those of On.
func TransitionOn[B any](kind string, delivered func(c Context[B], bb B) Reading, accept func(c Context[B], bb B), to string) Node[B] {
	if delivered == nil {
		return Node[B]{}
	}
	n := withKind(build[B](opTransitionOn, settings{key: to}), kind)
	n.spec.kind.read, n.spec.kind.enter = delivered, accept
	return n
}

// linkMachine points each transition and state of machine n at the state that it leads to.
func (n *node[B]) linkMachine() {
	link := func(from *node[B]) {
		if from.op.isTransition() || from.op == opState {
			from.target = n.byName[from.key]
		}
	}
	for _, child := range n.children {
		link(child)
		if child.op != opState {
			continue
		}
		if n.target == nil {
			n.target = child
		}
		for _, inner := range child.children {
			link(inner)
		}
	}
}

// A mark is a byte that lasts for one update, even if its node is halted and entered again. A
// machine's says that it has taken a transition, and a state's that it has started. Setting one
// asks for a scan, and each scan begins by clearing them all.

// placeMarks gives out the marks from word on, and returns the first word that is left.
func (l *Layout[B]) placeMarks(word int32) int32 {
	count := int32(0)
	for i := range l.nodes {
		if n := &l.nodes[i]; n.op == opMachine || n.op == opState {
			n.mark = count
			count++
		}
	}
	l.marks, l.markWords = word, (count+7)/8
	return word + l.markWords
}

func (u *update[B]) markOf(n *node[B]) *bool {
	return raw.Index(raw.As[bool](u.word(u.layout.marks)), n.mark)
}

func (u *update[B]) setMark(n *node[B]) {
	*u.markOf(n) = true
	u.header().scanDue = 0
}

func (u *update[B]) clearMarks() {
	if l := u.layout; l.markWords > 0 {
		clear(raw.Slice(u.word(l.marks), int(l.markWords)))
	}
}

// namedState returns the state that the blackboard names, or nil if that is no state. If it names
// nothing, that is the first state, and unset is true.
func (u *update[B]) namedState(n *node[B]) (state *node[B], unset bool) {
	name, reading := n.kind.text(u.context(n), u.bb)
	switch u.noteStability(reading) {
	case True:
		return n.byName[name], false
	case False:
		return n.target, true
	}
	return nil, false
}

func (u *update[B]) machine(n *node[B]) Status {
	cursor := u.cursor(n)
	if cursor.child == 0 && !u.enterMachine(n) {
		return Failure
	}
	for {
		state := u.node(cursor.child)
		if *u.status(state) == 0 {
			u.setMark(state)
		}
		result := u.tick(state)
		if result == Running {
			return Running
		}
		next, unset := u.namedState(n)
		switch {
		case next == nil:
			return Failure
		case next != state || unset:
			u.moveTo(n, state, next, n)
		case state.target != nil:
			u.moveTo(n, state, state.target, state)
		default:
			return result
		}
		if *u.markOf(u.node(cursor.child)) {
			return Running // it has started in this update, so it waits for the next
		}
	}
}

// enterMachine finds the state to run, and reports whether there is one.
func (u *update[B]) enterMachine(n *node[B]) bool {
	state, unset := u.namedState(n)
	if state == nil {
		return false
	}
	if unset {
		n.kind.setText(u.context(n), u.bb, state.name)
	}
	if transition := u.openTransition(n, state, u.layout.tracer != nil); transition != nil {
		u.take(n, state, transition)
		return true
	}
	u.cursor(n).child = state.index
	u.traceChoice(n, nil, state, nil)
	return true
}

// openTransition returns the first transition out of state that holds, or nil.
func (u *update[B]) openTransition(n, state *node[B], traced bool) *node[B] {
	if *u.markOf(n) {
		return nil
	}
	for _, t := range n.transitions {
		if t.target != state && u.admit(t, traced) {
			return t
		}
	}
	for _, t := range state.transitions {
		if u.admit(t, traced) {
			return t
		}
	}
	return nil
}

// machineChanged reports whether a running machine must leave its state. If a transition is the
// reason, the cursor notes it.
func (u *update[B]) machineChanged(n *node[B]) bool {
	cursor := u.cursor(n)
	if cursor.child == 0 {
		return false
	}
	state := u.node(cursor.child)
	if named, unset := u.namedState(n); named != state || unset {
		return true
	}
	transition := u.openTransition(n, state, false)
	if transition != nil {
		cursor.other = transition.index
	}
	return transition != nil
}

// leaveState applies what machineChanged found.
func (u *update[B]) leaveState(n *node[B]) {
	cursor := *u.cursor(n)
	if cursor.other == 0 {
		u.startOver(n)
		return
	}
	state, transition := u.node(cursor.child), u.node(cursor.other)
	u.abort(n, state, transition, HaltSelf)
	u.take(n, state, transition)
}

func (u *update[B]) take(n, from, transition *node[B]) {
	u.setMark(n)
	if k := transition.kind; k != nil && k.enter != nil {
		k.enter(u.context(transition), u.bb)
	}
	u.moveTo(n, from, transition.target, transition)
}

func (u *update[B]) moveTo(n, from, to, cause *node[B]) {
	n.kind.setText(u.context(n), u.bb, to.name)
	*u.cursor(n) = cursor{child: to.index}
	u.traceChoice(n, from, to, cause)
}
