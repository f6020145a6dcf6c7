package engine

// Sequence runs its children in order, and resumes at the one that is Running. Failure and Blocked
// end it and pass through; it succeeds when every child has.
func Sequence[B any](children ...Node[B]) Node[B] { return build(opSequence, settings{}, children...) }

func (c Context[B]) sequence(i int32, n *node[B], bb B) Status {
	cursor := c.cursor(n)
	for child := max(cursor.child, i+1); child < n.end; child = c.node(child).end {
		cursor.child = child
		result := c.step(child, bb)
		if result == refused && (child != i+1 || !c.node(child).fact) {
			return Failure // only a false first fact speaks for the observers after it
		}
		if result != Success {
			return result
		}
	}
	return Success
}
