package engine

import "math"

// Utility runs the Option that scores highest above 0, and succeeds when that does. One that fails
// is spent, and the next best runs; with none left, the utility fails. While an option runs, the
// abort scan scores them all, and one that beats it by more than inertia takes over with
// HaltLowerPriority. Every gives that scoring a beat.
func Utility[B any](inertia float64, options ...Node[B]) Node[B] {
	return build(opUtility, settings{amount: inertia}, options...)
}

// Option is a child of a Utility. A score that is Broken or NaN counts as 0. So does an option
// that is not running while the gates at the top of its child are closed.
func Option[B any](score Number[B], child Node[B]) Node[B] {
	n := build(opOption, settings{amount: score.constant}, child)
	if score.source != nil {
		return n.With("score", score)
	}
	return n
}

// spentPerWord is how many options share one word of a utility's set of spent options.
const spentPerWord = 32

func spentWords(options int) int32 { return int32(options+spentPerWord-1) / spentPerWord }

// spentBit returns the word and the bit that say whether an option is spent. The set follows its
// utility's cursor.
func (u *update[B]) spentBit(option *node[B]) (*uint64, uint64) {
	place := uint32(option.place)
	return u.word(option.parent.data + 1 + int32(place/spentPerWord)), 1 << (place % spentPerWord)
}

func (u *update[B]) forgetSpent(n *node[B]) { clear(u.runData(n)[1 : 1+spentWords(len(n.children))]) }

func (u *update[B]) utility(n *node[B], entering bool) Status {
	if entering {
		u.takeBeat(n)
	}
	cursor := u.cursor(n)
	for {
		if cursor.child == 0 {
			best := u.best(n, nil)
			if best == nil {
				return Failure
			}
			u.choose(n, nil, best)
		}
		option := u.node(cursor.child)
		result := u.tick(option)
		if result == Running || result == Success {
			return result
		}
		spent, bit := u.spentBit(option)
		*spent |= bit
		cursor.child = 0
	}
}

// choose makes option the one that runs. The next scan that is due has a new rival to compare with,
// so it must happen even if no reading changes.
func (u *update[B]) choose(n, from, option *node[B]) {
	*u.cursor(n) = cursor{child: option.index}
	u.header().scanBy(u.nextBeat(n))
	u.traceChoice(n, from, option, nil)
}

// scanUtility scores the options if that is due, and marks the one that takes over.
func (u *update[B]) scanUtility(n *node[B]) (found bool) {
	cursor := u.cursor(n)
	if cursor.child != 0 && u.takeBeat(n) {
		if winner := u.best(n, u.node(cursor.child)); winner != nil {
			cursor.other, found = winner.index, true
		}
	}
	if next := u.nextBeat(n); next != 0 {
		u.header().scanBy(next)
	}
	return found
}

// best returns the highest option that is not spent, scores above 0 and beats the running one, or
// nil. While one is running the spent ones are scored too, and stay spent only if they beat it.
func (u *update[B]) best(n, running *node[B]) (winner *node[B]) {
	traced := u.layout.tracer != nil
	toBeat := 0.0
	if running != nil {
		score, inertia := u.score(running), u.amount(n)
		toBeat = max(0, score+inertia)
		if traced {
			u.traceScore(running, nil, Running, score, inertia)
		}
	}
	highest := toBeat
	for _, option := range n.children {
		spent, bit := u.spentBit(option)
		if option == running || running == nil && *spent&bit != 0 {
			continue
		}
		var closed *node[B]
		if option.body.gate {
			closed = u.closedGate(option.body)
		}
		score, status := 0.0, Blocked
		if closed == nil {
			score, status = u.score(option), Success
		}
		switch {
		case score <= toBeat:
			*spent &^= bit
		case *spent&bit != 0:
			status = Failure
		case score > highest:
			winner, highest = option, score
		}
		if traced {
			u.traceScore(option, closed, status, score, 0)
		}
	}
	return winner
}

func (u *update[B]) score(option *node[B]) float64 {
	if option.score == nil {
		return option.amount
	}
	score, reading := option.score(Context[B]{u.layout, u.statuses, u.data, option}, u.bb)
	if reading&Stable == 0 {
		headerOf(u.data).scanDue = 0
	}
	if reading&Broken != 0 || math.IsNaN(score) {
		return 0
	}
	return score
}

// closedGate follows the gates that lie one inside the other from n down, and returns the first
// that would refuse, or nil. Those under an On are read before it has accepted its event.
func (u *update[B]) closedGate(n *node[B]) (closed *node[B]) {
	speculative := *u.statuses & flagSpeculative
	for ; n.gate && closed == nil; n = n.body {
		if !u.admit(n, false) {
			closed = n
		} else if n.op == opOn {
			*u.statuses |= flagSpeculative
		}
	}
	*u.statuses = *u.statuses&^flagSpeculative | speculative
	return closed
}
