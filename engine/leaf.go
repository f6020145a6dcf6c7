package engine

import "time"

// Wait is Running until the time has passed. Wait(0) succeeds at once.
func Wait[B any](d time.Duration) Node[B] { return WaitBetween[B](d, d) }

// WaitBetween is a Wait whose time is drawn on entry.
func WaitBetween[B any](least, most time.Duration) Node[B] {
	return build[B](opWait, settings{span: least, most: most})
}

// Chance succeeds with the given probability. It is not a fact.
func Chance[B any](probability float64) Node[B] {
	return build[B](opChance, settings{amount: probability})
}

// Succeed succeeds at once.
func Succeed[B any]() Node[B] { return build[B](opSucceed, settings{}) }

// Fail fails at once.
func Fail[B any]() Node[B] { return build[B](opFail, settings{}) }

// Idle is Running until it is halted.
func Idle[B any]() Node[B] { return build[B](opIdle, settings{}) }

func (u *update[B]) wait(n *node[B], entering bool) Status {
	h, due := u.header(), u.timer(n.data)
	if entering {
		d := u.span(n)
		if spread := u.most(n) - d; spread > 0 {
			d += time.Duration(min(uint64(h.random()*float64(spread)), uint64(spread)))
		}
		*due = h.after(d)
	}
	if h.now >= *due {
		return Success
	}
	h.tickBy(*due)
	return Running
}
