package engine

import "fmt"

// Policy says when a Parallel ends. The zero Policy requires all children to succeed;
// Policy{Success: 1} requires one.
type Policy struct {
	// Success and Failure say how many children it takes, from 1 to their number N. One that is
	// left 0 is N - other + 1. Blocked counts as a failure, and failure wins a tie.
	Success, Failure int
	// Master, counted from 1, replaces both: the parallel ends when and as that child does.
	Master int
	// Retick runs finished children again in every update. Facts are always read again.
	Retick bool
}

// Parallel ticks its children in order in every update, on the caller's goroutine. When it ends,
// it halts those that are Running with HaltParallel.
func Parallel[B any](policy Policy, children ...Node[B]) Node[B] {
	return build(opParallel, settings{policy: policy}, children...)
}

func (p Policy) check(children int) string {
	switch {
	case min(p.Success, p.Failure) < 0 || max(p.Success, p.Failure) > children:
		return fmt.Sprintf("success and failure count children, so they are from 1 to %d here", children)
	case p.Master < 0 || p.Master > children:
		return fmt.Sprintf("master is the place of a child, from 1 to %d here", children)
	case p.Master != 0 && (p.Success != 0 || p.Failure != 0):
		return "master replaces success and failure; leave out one or the other"
	}
	return ""
}

// tally counts down what a parallel still needs in this update.
type tally struct{ successes, failures, unticked int }

func (p Policy) tally(children int) tally {
	switch {
	case p.Success == 0 && p.Failure == 0:
		return tally{successes: children, failures: 1}
	case p.Success == 0:
		return tally{successes: children - p.Failure + 1, failures: p.Failure}
	case p.Failure == 0:
		return tally{successes: p.Success, failures: children - p.Success + 1}
	}
	return tally{successes: p.Success, failures: p.Failure}
}

func (t *tally) add(result Status) {
	switch result {
	case Success:
		t.successes--
	case Failure, Blocked:
		t.failures--
	}
}

func (t *tally) outcome() Status {
	switch {
	case t.failures <= 0:
		return Failure
	case t.successes <= 0 && t.unticked < t.failures:
		return Success
	}
	return Running
}

// parallel keeps a finished child's result in that child's status entry.
func (u *update[B]) parallel(n *node[B]) Status {
	policy := n.policy
	needed := policy.tally(len(n.children))
	for _, child := range n.children {
		if kept := *u.status(child); kept != 0 && !u.running(child) {
			needed.add(kept)
		} else {
			needed.unticked++
		}
	}
	outcome, cause, anyRunning := Running, n, false
	for k, child := range n.children {
		if *u.status(child) != 0 && !u.running(child) {
			continue
		}
		result := u.tick(child)
		switch {
		case result == Running:
			anyRunning = true
		case child.fact:
		case policy.Retick:
			u.header().tickDue = 0
		default:
			*u.status(child) = result
		}
		needed.unticked--
		needed.add(result)
		if policy.Master == 0 {
			outcome = needed.outcome()
		} else if k+1 == policy.Master && result != Running {
			outcome = statusOf(result == Success)
		}
		if outcome != Running {
			cause = child
			break
		}
	}
	if outcome == Running && anyRunning {
		return Running
	}
	u.haltChildren(n, cause, HaltParallel)
	return statusOf(outcome == Success)
}
