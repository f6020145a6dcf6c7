package engine

// ReactiveSequence is a Sequence that starts from its first child in every update. If it stops at
// an earlier child than before, the later one is halted with HaltSelf.
func ReactiveSequence[B any](children ...Node[B]) Node[B] {
	return build(opReactiveSequence, settings{}, children...)
}

// ReactiveSelector is a Selector that starts from its first child in every update. If it stops at
// an earlier child than before, the later one is halted with HaltLowerPriority.
func ReactiveSelector[B any](children ...Node[B]) Node[B] {
	return build(opReactiveSelector, settings{}, children...)
}

func (u *update[B]) reactive(n *node[B]) Status {
	cursor := u.cursor(n)
	isSequence, why := n.op == opReactiveSequence, HaltLowerPriority
	if isSequence {
		why = HaltSelf
	}
	for _, child := range n.children {
		result := u.tick(child)
		if endsComposite(isSequence, result) {
			if cursor.child > child.index {
				u.abort(n, u.node(cursor.child), child, why)
			}
			cursor.child = child.index
			return result
		}
		if !child.fact {
			u.header().tickDue = 0 // it runs again in the next update
		}
	}
	return statusOf(isSequence)
}

// endsComposite reports whether a sequence, or else a selector, stops at a child with this result.
func endsComposite(isSequence bool, result Status) bool {
	return result == Running || (result == Success) != isSequence
}
