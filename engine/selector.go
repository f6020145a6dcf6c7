package engine

// Selector tries its children in order, and resumes at the one that is Running. Success ends it;
// it fails when no child is left.
func Selector[B any](children ...Node[B]) Node[B] { return build(opSelector, settings{}, children...) }

// Priority is a Selector that watches the facts and gates in the branches above the running one.
// When one turns true, its branch takes over in that update.
func Priority[B any](children ...Node[B]) Node[B] { return build(opPriority, settings{}, children...) }

func (c Context[B]) selector(i int32, n *node[B], bb B) Status {
	cursor := c.cursor(n)
	for child := max(cursor.child, i+1); child < n.end; child = c.node(child).end {
		cursor.child = child
		result := c.step(child, bb)
		if result == Success || result == Running {
			return result
		}
		if n.op == opPriority && c.node(child).end < n.end {
			c.startWatching(i, child, result == refused, bb)
		}
	}
	return Failure
}
