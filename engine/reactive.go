package engine

// ReactiveSequence is a Sequence that starts from its first child in every update. If it stops at
// an earlier child than before, the later one is halted with HaltSelf. With Every, it does so only
// on its beats.
func ReactiveSequence[B any](children ...Node[B]) Node[B] {
	return build(opReactiveSequence, settings{}, children...)
}

// ReactiveSelector is a Selector that starts from its first child in every update. If it stops at
// an earlier child than before, the later one is halted with HaltLowerPriority. With Every, it
// does so only on its beats.
func ReactiveSelector[B any](children ...Node[B]) Node[B] {
	return build(opReactiveSelector, settings{}, children...)
}

func (u *update[B]) reactive(n *node[B]) Status {
	cursor := u.cursor(n)
	isSequence, why := n.op == opReactiveSequence, HaltLowerPriority
	if isSequence {
		why = HaltSelf
	}
	child := n.children[0]
	if !u.takeBeat(n) {
		child = u.atCursor(n)
	}
	nextBeat := u.nextBeat(n)
	if nextBeat != 0 {
		u.header().tickBy(nextBeat)
	}
	for ; child != nil; child = child.next {
		result := u.tick(child)
		if endsComposite(isSequence, result) {
			if cursor.child > child.index {
				u.abort(n, u.node(cursor.child), child, why)
			}
			cursor.child = child.index
			return result
		}
		if !child.fact {
			u.header().tickBy(nextBeat) // it runs again as soon as the composite is due
		}
	}
	return statusOf(isSequence)
}

// endsComposite reports whether a sequence, or else a selector, stops at a child with this result.
func endsComposite(isSequence bool, result Status) bool {
	return result == Running || (result == Success) != isSequence
}
