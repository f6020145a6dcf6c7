package engine

import "time"

// A node with a period has a beat when it starts, and at each multiple of the period after that.
// Its beat word holds the time of the first beat that it has not acted on. The word stays 0 if the
// period is 0, and such a node is due in every update.

// hasBeat reports whether a run of n needs a beat word.
func (n *node[B]) hasBeat() bool {
	return opTraits[n.op].beats && (n.span > 0 || n.hasOperand(settingSpan))
}

func (n *node[B]) hasOperand(field setting) bool {
	for _, o := range n.operands {
		if o.field == field {
			return true
		}
	}
	return false
}

// nextBeat returns when n is due again, or 0 if it always is.
func (u *update[B]) nextBeat(n *node[B]) time.Duration {
	if n.beat == 0 {
		return 0
	}
	return *u.timer(n.beat)
}

// takeBeat reports whether n is due. If so, it counts all the beats up to now as used. A node calls
// it as it starts, too.
func (u *update[B]) takeBeat(n *node[B]) bool {
	if n.beat == 0 {
		return true
	}
	h, next := u.header(), u.timer(n.beat)
	if h.now < *next {
		return false
	}
	period := u.span(n)
	switch {
	case period == 0:
	case *next == 0:
		*next = h.after(period)
	default:
		*next = h.after(period - (h.now-*next)%period)
	}
	return true
}
