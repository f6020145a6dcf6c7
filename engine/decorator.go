package engine

import "time"

// Invert swaps Success and Failure. Blocked passes through.
func Invert[B any](child Node[B]) Node[B] { return build(opInvert, settings{}, child) }

// ForceSuccess turns any finished result into Success.
func ForceSuccess[B any](child Node[B]) Node[B] { return build(opForceSuccess, settings{}, child) }

// ForceFailure turns any finished result into Failure.
func ForceFailure[B any](child Node[B]) Node[B] { return build(opForceFailure, settings{}, child) }

// Loop runs its child at most once an update, and succeeds after so many passes, or never with
// Forever. A result equal to stopOn ends it and passes through; Blocked matches Failure, and 0
// matches nothing. With Every, a pass starts only on a beat.
func Loop[B any](times int, stopOn Status, child Node[B]) Node[B] {
	return build(opLoop, settings{times: times, stopOn: stopOn}, child)
}

// Retry makes at most one attempt an update, until one succeeds. It fails after so many attempts,
// or never with Forever.
func Retry[B any](times int, child Node[B]) Node[B] {
	return build(opRetry, settings{times: times, stopOn: Success}, child)
}

// TimeLimit halts a child that is still Running when the time is up, and fails.
func TimeLimit[B any](limit time.Duration, child Node[B]) Node[B] {
	return build(opTimeLimit, settings{span: limit}, child)
}

func (o op) translate(result Status) Status {
	switch {
	case result == Running, o == opInvert && result == Blocked:
		return result
	case o == opInvert:
		return statusOf(result == Failure)
	}
	return statusOf(o == opForceSuccess)
}

// repeat is Loop and Retry, which differ in what running out means.
func (u *update[B]) repeat(n *node[B]) Status {
	times := u.times(n)
	if times == 0 {
		return statusOf(n.op == opLoop)
	}
	if n.beat != 0 && *u.status(n.body) == 0 && !u.takeBeat(n) {
		u.header().tickBy(u.nextBeat(n))
		return Running
	}
	result := u.tick(n.body)
	if result == Running || result == n.stopOn || result == Blocked && n.stopOn == Failure {
		return result
	}
	if times != Forever {
		passes := u.count(n.data)
		*passes++
		if *passes >= int64(times) {
			return statusOf(n.op == opLoop)
		}
	}
	u.header().tickBy(u.nextBeat(n))
	return Running
}

func (u *update[B]) timeLimit(n *node[B], entering bool) Status {
	h, due := u.header(), u.timer(n.data)
	if entering {
		*due = h.after(u.span(n))
	}
	result := u.tick(n.body)
	if result == Running && h.now >= *due {
		u.abort(n, n.body, n, HaltTimeLimit)
		return Failure
	}
	h.tickBy(*due)
	return result
}
