package engine

// defaultCase names the child of a Switch that runs when no other has the name.
const defaultCase = "default"

// Switch runs the child with the name that read gives, else the one named "default", and ends as
// that does. With neither, or if the reading is Broken, it fails. When the abort scan finds that
// another child is picked, the running one is halted with HaltSelf and the switch starts over. Like
// a Sensor, read must change nothing, and may add Stable.
func Switch[B any](kind string, read func(c Context[B], bb B) (string, Reading), cases ...Node[B]) Node[B] {
	if read == nil {
		return Node[B]{}
	}
	n := withKind(build(opSwitch, settings{}, cases...), kind)
	n.spec.kind.text = read
	return n
}

// pick returns the case that a switch would run now, or nil.
func (u *update[B]) pick(n *node[B]) *node[B] {
	name, reading := n.kind.text(u.context(n), u.bb)
	if u.noteStability(reading) == Broken {
		return nil
	}
	if picked := n.byName[name]; picked != nil {
		return picked
	}
	return n.byName[defaultCase]
}

func (u *update[B]) switchCase(n *node[B]) Status {
	cursor := u.cursor(n)
	if cursor.child == 0 {
		picked := u.pick(n)
		if picked == nil {
			return Failure
		}
		cursor.child = picked.index
		u.traceChoice(n, nil, picked, nil)
	}
	return u.tick(u.node(cursor.child))
}

// switchChanged reports whether a running switch now picks another case.
func (u *update[B]) switchChanged(n *node[B]) bool {
	current := u.cursor(n).child
	return current != 0 && u.pick(n) != u.node(current)
}

// startOver halts the child of a switch or a state machine, which chooses again at its next tick.
func (u *update[B]) startOver(n *node[B]) {
	u.abort(n, u.atCursor(n), n, HaltSelf)
	*u.cursor(n) = cursor{}
}
