package engine

// Sequence runs its children in order, and resumes at the one that is Running. Failure and Blocked
// end it and pass through; it succeeds when every child has.
func Sequence[B any](children ...Node[B]) Node[B] { return build(opSequence, settings{}, children...) }

// ResumingSequence is a Sequence that, when it is entered after a halt, starts at the child that was
// Running. It forgets that place when it finishes, and at Layout.Halt.
func ResumingSequence[B any](children ...Node[B]) Node[B] {
	return build(opResumingSequence, settings{}, children...)
}

// resumingSequence takes its place from its lasting word, where a halt left it.
func (u *update[B]) resumingSequence(n *node[B], entering bool) Status {
	if entering {
		place := u.word(n.lasting)
		u.cursor(n).child, *place = int32(*place), 0
	}
	return u.sequence(n)
}

func (u *update[B]) sequence(n *node[B]) Status {
	for child := u.atCursor(n); child != nil; child = child.next {
		u.cursor(n).child = child.index
		result := u.step(child)
		if result == refused && (child.index != n.index+1 || !child.fact) {
			return Failure // only a false first fact speaks for the observers after it
		}
		if result != Success {
			return result
		}
	}
	return Success
}
