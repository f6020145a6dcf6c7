package check

import (
	"fmt"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// checkReach reports the children that can never start, and returns the statuses that s may give.
//
// It works bottom-up on sets of statuses. A leaf's set follows from its kind, and a Lua function may give any. A
// parent's set follows from its rule and its children's sets. A child is unreachable if no status in an earlier
// sibling's set lets the parent move on. Sets may be too large but never too small, so every report is certain.
func (c *checker) checkReach(s *mod.Site) outcomes {
	children := make([]outcomes, len(s.Children))
	for k, child := range s.Children {
		children[k] = c.checkReach(child)
	}
	result := c.outcomesOf(s, children)
	switch {
	case s.OperandFor("times") != nil: // it may be 0
		return result | succeeds | fails
	case len(s.Operands) > 0 && s.Kind != tree.KindOption: // a value that it cannot use fails it
		return result | fails
	}
	return result
}

func (c *checker) outcomesOf(s *mod.Site, children []outcomes) outcomes {
	switch {
	case c.faulty[s.Source] || s.Kind == tree.KindNode:
		return anything
	case len(children) == 0:
		return leafOutcomes(s)
	case s.Source.Option("times").RawEqual(value.Int(0)):
		c.unreachable(s, 0, 1, "its "+string(s.Kind)+" has times = 0", "raise times, or remove the "+string(s.Kind))
		if s.Kind == tree.KindLoop {
			return succeeds
		}
		return fails
	}
	switch s.Kind {
	case tree.KindSequence:
		return c.inOrder(s, children, succeeds, succeeds)
	case tree.KindSelector, tree.KindPriority:
		return c.inOrder(s, children, failsOrBlocks, fails)
	case tree.KindRandomSequence:
		return c.inAnyOrder(s, children, succeeds, succeeds)
	case tree.KindRandomSelector:
		return c.inAnyOrder(s, children, failsOrBlocks, fails)
	case tree.KindParallel:
		return c.inParallel(s, children)
	case tree.KindSwitch, tree.KindKinds:
		return union(children) | fails
	case tree.KindUtility:
		return union(children)&^blocks | fails
	}
	return decorated(s, children[len(children)-1])
}

func union(children []outcomes) (all outcomes) {
	for _, child := range children {
		all |= child
	}
	return all
}

// inOrder follows a composite that moves on after the results in onward, and gives last when it
// has no child left.
func (c *checker) inOrder(s *mod.Site, children []outcomes, onward, last outcomes) (result outcomes) {
	for k, child := range children {
		result |= child &^ onward
		if child.may(onward) {
			continue
		}
		if rest := len(children) - k - 1; rest > 0 {
			blocker := s.Children[k]
			why := fmt.Sprintf("the %s before it%s %s, so the %s never moves on", blocker.Kind, onLine(blocker, s), describeOutcomes(child), s.Kind)
			c.unreachable(s, k+1, rest, why, "put it before the "+string(blocker.Kind)+", remove it, or "+suggestFix(child, onward))
		}
		return result
	}
	return result | last
}

func onLine(s, parent *mod.Site) string {
	if s.Source.File != parent.Source.File {
		return ""
	}
	return fmt.Sprintf(" (line %d)", s.Source.Line)
}

func describeOutcomes(o outcomes) string {
	switch {
	case !o.may(ends):
		return "never ends"
	case o == succeeds:
		return "always succeeds"
	case o == fails:
		return "always fails"
	case o.may(succeeds):
		return "never fails"
	}
	return "never succeeds"
}

func suggestFix(o, onward outcomes) string {
	switch {
	case !o.may(ends):
		return "give that an end, such as times or a bt.time_limit"
	case onward == succeeds:
		return "wrap that in bt.force_success"
	}
	return "put a condition on that"
}

func (c *checker) inAnyOrder(s *mod.Site, children []outcomes, onward, last outcomes) (result outcomes) {
	weights := tree.List(s.Source.Option("weights"))
	for k, child := range children {
		if k < len(weights) && weights[k].RawEqual(value.Int(0)) {
			c.unreachable(s, k, 1, "its weight is 0", "raise the weight, or remove the child and its weight")
			continue
		}
		result |= child &^ onward
		if !child.may(onward) && len(s.Operands) == 0 { // a weight from the agent may be 0
			last = 0
		}
	}
	return result | last
}

// inParallel follows a parallel, which may be decided before its first update has reached every child.
func (c *checker) inParallel(s *mod.Site, children []outcomes) outcomes {
	success, failure := policy(s)
	master := int(tree.Number(s.Source.Option("master")))
	var all outcomes
	var mayWin, mustWin, mayLose, mustLose, mayEnd int
	count := func(holds bool, n *int) {
		if holds {
			*n++
		}
	}
	for k, child := range children {
		all |= child
		count(child.may(succeeds), &mayWin)
		count(child == succeeds, &mustWin)
		count(child.may(failsOrBlocks), &mayLose)
		count(!child.may(succeeds|runs), &mustLose)
		count(child.may(ends), &mayEnd)
		rest := len(children) - k - 1
		decided := mustLose >= failure || mustWin >= success && mayLose+rest < failure
		if master != 0 {
			decided = k+1 == master && !child.may(runs)
		}
		if decided && rest > 0 {
			c.unreachable(s, k+1, rest, "the children before it always end the parallel at once", "put it before them, or change when the parallel ends")
			break
		}
	}
	result := all & runs
	if master != 0 && master <= len(children) {
		return result | children[master-1]&succeeds | children[master-1].mapped(failsOrBlocks, fails)
	}
	if mayWin >= success {
		result |= succeeds
	}
	if mayLose >= failure || mayEnd == len(children) && success+failure > len(children)+1 {
		result |= fails
	}
	return result
}

// unreachable reports count children of s from index k on. A child that was made somewhere else
// may stand in other places too, so that is reported on the line of s.
func (c *checker) unreachable(s *mod.Site, k, count int, why, fix string) {
	child := s.Children[k]
	at := positionOf(child)
	if at.File != s.Source.File || at.Line < s.Source.Line {
		at = positionOf(s)
	}
	what := fmt.Sprintf("child %d of the %s", k+1, s.Kind)
	if count > 1 {
		what = fmt.Sprintf("children %d to %d of the %s", k+1, k+count, s.Kind)
	}
	c.report(child, at, codeUnreachable, what, func() (string, string) { return what + " can never be reached: " + why, fix })
}
