package engine

// Selector tries its children in order, and resumes at the one that is Running. Success ends it;
// it fails when no child is left.
func Selector[B any](children ...Node[B]) Node[B] { return build(opSelector, settings{}, children...) }

// Priority is a Selector that watches the facts and gates in the branches above the running one.
// When one turns true, its branch takes over in that update.
func Priority[B any](children ...Node[B]) Node[B] { return build(opPriority, settings{}, children...) }

func (u *update[B]) selector(n *node[B]) Status {
	for child := u.atCursor(n); child != nil; child = child.next {
		u.cursor(n).child = child.index
		result := u.step(child)
		switch {
		case result == Success || result == Running:
			return result
		case n.op != opPriority || child.next == nil:
		case result == refused: // all its observers have just read false, so they are not read again
			u.recordFalse(n, child.observer, child.observerEnd)
		default:
			u.observe(n, child.observer, child.observerEnd, false)
		}
	}
	return Failure
}
