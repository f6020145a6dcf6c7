package check

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// outcomes is a set of the statuses that a node may answer. It may hold too many, never too few.
type outcomes uint8

const (
	succeeds outcomes = 1 << iota
	fails
	blocks
	runs

	failsOrBlocks = fails | blocks
	ends          = succeeds | failsOrBlocks
	anything      = ends | runs
)

func (o outcomes) may(some outcomes) bool { return o&some != 0 }

// mapped gives `to` if o has any of `from`.
func (o outcomes) mapped(from, to outcomes) outcomes {
	if o.may(from) {
		return to
	}
	return 0
}

// leafOutcomes returns the statuses that a leaf may give. A Lua function may give any.
func leafOutcomes(s *mod.Site) outcomes {
	switch first := s.Source.Value(0); s.Kind {
	case tree.KindSucceed, tree.KindSet:
		return succeeds
	case tree.KindFail:
		return fails
	case tree.KindIdle:
		return runs
	case tree.KindWaitFor:
		return succeeds | runs
	case tree.KindWait:
		if tree.Seconds(first) == engine.Never {
			return runs
		}
		return succeeds | runs
	case tree.KindChance:
		switch {
		case first.RawEqual(value.Int(0)):
			return fails
		case first.RawEqual(value.Int(1)):
			return succeeds
		}
		return succeeds | fails
	case tree.KindCondition, tree.KindCompare, tree.KindMember:
		return succeeds | fails
	}
	return anything
}

// decorated returns the statuses of a decorator or gate, given those of its last child. A kind that has
// no rule here may give any.
func decorated(s *mod.Site, child outcomes) outcomes {
	counted := !s.Source.Option("times").IsNil()
	switch s.Kind {
	case tree.KindOption:
		return child
	case tree.KindDuring:
		if s.Start.Lua != nil {
			return child | fails
		}
		return child
	case tree.KindInvert:
		return child&(blocks|runs) | child.mapped(succeeds, fails) | child.mapped(fails, succeeds)
	case tree.KindForceSuccess:
		return child&runs | child.mapped(ends, succeeds)
	case tree.KindForceFailure:
		return child&runs | child.mapped(ends, fails)
	case tree.KindTimeLimit:
		return child | child.mapped(runs, fails)
	case tree.KindRetry:
		return repeated(child, succeeds, counted, fails)
	case tree.KindLoop:
		stopOn, _ := s.Source.Option("stop_on").Status()
		stops := map[engine.Status]outcomes{engine.Success: succeeds, engine.Failure: failsOrBlocks, engine.Blocked: blocks}[stopOn]
		return repeated(child, stops, counted, succeeds)
	}
	if s.Kind.Is(tree.Gate) {
		return child | fails
	}
	return anything
}

// repeated returns the statuses of a loop or a retry. A child's status in stops ends it with that status, and any
// other starts the next pass. If the passes are counted, the last one ends it with runOut.
func repeated(child, stops outcomes, counted bool, runOut outcomes) outcomes {
	result := child&stops | child.mapped(anything&^stops, runs)
	if counted {
		result |= child.mapped(ends&^stops, runOut)
	}
	return result
}

// policy returns how many children a parallel needs to succeed, and to fail.
func policy(s *mod.Site) (success, failure int) {
	n := len(s.Children)
	count := func(option string) int {
		switch v := s.Source.Option(option); tree.Text(v) {
		case "one":
			return 1
		case "all":
			return n
		default:
			return int(tree.Number(v))
		}
	}
	success, failure = count("success"), count("failure")
	switch {
	case success == 0 && failure == 0:
		return n, 1
	case success == 0:
		return n - failure + 1, failure
	case failure == 0:
		return success, n - success + 1
	}
	return success, failure
}
