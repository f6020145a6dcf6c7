package behavior3

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// resumeAfterLoops keeps a reactive sequence from starving what follows a counted loop. In
// behavior3 such a loop can end within the tick. Here it is Running between passes, so starting it
// again on every update would halt a later child for ever. The loop and what follows it become a
// resuming sequence; the children before the loop, and those after it, stay reactive.
func (r *reader) resumeAfterLoops(n *plan.Node) {
	isInstant := func(child *plan.Node) bool {
		return child.Kind == tree.KindCondition || child.Kind == tree.KindSucceed || child.Kind == tree.KindFail
	}
	mayRun := false // some child after the current one
	var rest []*plan.Node
	isSplit := false
	for _, child := range slices.Backward(n.Children) {
		if mayRun && child.Kind == tree.KindLoop && child.Option("times").Number > 1 {
			r.Note(child.Place, "a counted loop in a Sequence is not run again while a later child is Running, "+
				"or that child could never finish")
			if slices.Reverse(rest); len(rest) > 1 {
				rest = []*plan.Node{{Kind: tree.KindSequence, Options: n.Options, Children: rest, Place: n.Place}}
			}
			child = &plan.Node{Kind: tree.KindSequence, Children: []*plan.Node{child, rest[0]}, Place: n.Place}
			rest, isSplit = nil, true
		}
		rest, mayRun = append(rest, child), mayRun || !isInstant(child)
	}
	slices.Reverse(rest)
	if n.Children = rest; isSplit && len(rest) == 1 {
		n.Options, n.Children = nil, rest[0].Children
	}
}
