package mermaid

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

func abortsItself(n *plan.Node) bool {
	return n.Kind == tree.KindWhen || n.Kind == tree.KindConditional && n.Option("abort").Text == "self"
}

// adaptToContext applies the rules that depend on what is above and below a node. Where the runtime would
// refuse n and there is a plain equivalent, it uses that and says so.
func (b *builder) adaptToContext(n *plan.Node, children []*built, above ancestry) (*built, error) {
	observes := func(child *built) bool { return child.hasObserver }
	result := &built{Node: n, hasObserver: slices.ContainsFunc(children, observes)}
	switch {
	case n.Kind.Is(tree.Test):
		result.isFact = true
	case n.Kind.Is(tree.JoinsFacts):
		result.isFact = !slices.ContainsFunc(children, func(child *built) bool { return !child.isFact })
	case n.Kind == tree.KindStates:
		result.hasObserver = false
	case n.Kind.Is(tree.Gate | tree.Chooses):
		result.hasObserver = true
	case n.Kind == tree.KindNode: // The game may have registered a condition.
		result.isFact = len(children) == 0
	}
	result.hasObserver = result.hasObserver || result.isFact
	if above.inFact && !result.isFact {
		return nil, n.Errorf("a gate's first child is its fact, and a %s cannot be part of one; "+
			"link a :::condition to the gate first", n.Kind)
	}
	isPriority := n.Kind == tree.KindPriority || n.Kind == tree.KindSelector && n.Option("abort").Text == "lower_priority"
	if isPriority && !slices.ContainsFunc(children[:len(children)-1], observes) {
		b.Note(n.Place, "a priority with no condition or gate above its last branch became a plain selector")
		n.Kind = tree.KindSelector
		n.Options = slices.DeleteFunc(n.Options, func(o outline.Option) bool { return o.Name == "abort" })
	}
	if abortsItself(n) && !above.catchesWhen {
		b.Note(n.Place, "a gate that aborts itself needs a selector above it, so it got one")
		result.Node = &plan.Node{Kind: tree.KindSelector, Children: []*plan.Node{n}, Place: n.Place}
	}
	return result, nil
}
