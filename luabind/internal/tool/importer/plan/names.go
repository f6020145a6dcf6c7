package plan

import (
	"strings"
	"unicode"

	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// kindsByName has each kind under its own name, and under those that other libraries give it. It is never written.
var kindsByName = func() map[string]tree.Kind {
	otherNames := map[tree.Kind]string{
		tree.KindSequence:       "seq → MemSequence",
		tree.KindSelector:       "fallback sel ? MemSelector MemPriority",
		tree.KindRandomSelector: "RandomPriority RandomFallback",
		tree.KindParallel:       "⇉",
		tree.KindInvert:         "inverter not",
		tree.KindForceSuccess:   "AlwaysSucceed AlwaysSuccess ReturnSuccess Succeeder",
		tree.KindForceFailure:   "AlwaysFail AlwaysFailure ReturnFailure ForceFail Failer",
		tree.KindLoop:           "repeat repeater",
		tree.KindRetry:          "RepeatUntilSuccess UntilSuccess RetryUntilSuccessful",
		tree.KindLimit:          "limiter",
		tree.KindTimeLimit:      "timeout MaxTime",
	}
	kinds := map[string]tree.Kind{}
	for _, c := range tree.Constructors() {
		if IsEverydayWord(c.Kind) {
			continue
		}
		for _, name := range strings.Fields(string(c.Kind) + " " + otherNames[c.Kind]) {
			kinds[Fold(name)] = c.Kind
		}
	}
	return kinds
}()

// IsEverydayWord reports whether a kind's name, such as "go" or "state", is too likely to mean
// something else in another tool's tree.
func IsEverydayWord(k tree.Kind) bool {
	return k.Is(tree.Chooses|tree.NamesChildren) || k == tree.KindClaim || k == tree.KindOption || k == tree.KindState || k == tree.KindGo || k == tree.KindDuring
}

// KindNamed returns the kind that a name usually means, or "".
func KindNamed(name string) tree.Kind { return kindsByName[Fold(name)] }

// WithoutChild returns the leaf that a name such as AlwaysFail means on a node without a child, or "".
func WithoutChild(k tree.Kind) tree.Kind {
	return map[tree.Kind]tree.Kind{tree.KindForceSuccess: tree.KindSucceed, tree.KindForceFailure: tree.KindFail}[k]
}

// Fold makes time_limit, time-limit and TimeLimit the same.
func Fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
}

// PlaceholderKind returns the kind that a custom node acts as until it is filled in, going by its name.
func PlaceholderKind(name string, children int) tree.Kind {
	name = Fold(name)
	switch {
	case children == 0:
		return tree.KindAction
	case children > 1 && strings.Contains(name, "parallel"):
		return tree.KindParallel
	case children > 1 && (strings.Contains(name, "select") || strings.Contains(name, "priority")):
		return tree.KindSelector
	}
	return tree.KindSequence
}
