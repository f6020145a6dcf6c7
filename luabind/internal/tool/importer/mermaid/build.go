package mermaid

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// builder turns vertices into nodes, each once for each ancestry that it has.
type builder struct {
	*plan.Project
	kinds catalog
	built map[occurrence]*built
	nodes []*plan.Node // in pre-order
}

// ancestry is what a node's ancestors mean for it. A vertex with several parents may become different nodes.
type ancestry struct {
	inFact      bool
	catchesWhen bool // a selector or parallel, which a gate that aborts itself needs
}

type occurrence struct {
	*vertex
	ancestry
}

type built struct {
	*plan.Node
	isFact      bool
	hasObserver bool // it is or holds a fact or a gate
}

func (b *builder) tree(c *chart, root *vertex) (*plan.Tree, error) {
	k, err := b.declaredKind(root)
	if err != nil {
		return nil, err
	}
	isMarker := len(root.classes) == 0 || plan.Fold(root.classes[0]) == "root"
	if k == nil && isMarker && len(root.edges) == 1 {
		b.Note(root.place(), "left out a top node with one child and no kind, since it only marks the start")
		root = root.edges[0].to
	}
	top, err := b.node(occurrence{vertex: root}, 1)
	if err != nil {
		return nil, err
	}
	made := &plan.Tree{Root: top.Node}
	return made, b.declare(made, c.declarations)
}

func (b *builder) node(at occurrence, depth int) (*built, error) {
	if done := b.built[at]; done != nil {
		return done, nil
	}
	if depth > plan.MaxDepth {
		return nil, at.place().TooDeep()
	}
	n, k, err := b.describe(at)
	if err != nil {
		return nil, err
	}
	b.nodes = append(b.nodes, n)
	isGate := k.Kind.HasFact()
	var children []*built
	if k.Shape == tree.FactAndChild && len(at.edges) == 1 {
		b.Note(n.Place, "a gate with one child got a placeholder condition as its fact")
		fact := &plan.Node{Kind: tree.KindCondition, Name: cmp.Or(n.Name, at.id), Place: n.Place}
		children, n.Name = append(children, &built{fact, true, true}), ""
	}
	for _, e := range b.ordered(at.vertex) {
		below := ancestry{
			inFact:      at.inFact || isGate && len(children) == 0,
			catchesWhen: at.catchesWhen || abortsItself(n) || n.Kind.Is(tree.CatchesWhen),
		}
		child, err := b.node(occurrence{e.to, below}, depth+1)
		if err != nil {
			return nil, err
		}
		children = append(children, child)
	}
	for _, child := range children {
		n.Children = append(n.Children, child.Node)
	}
	if err := checkSettings(k, n); err != nil {
		return nil, err
	}
	b.built[at], err = b.adaptToContext(n, children, at.ancestry)
	return b.built[at], err
}

// describe returns a vertex as a node without its children.
func (b *builder) describe(at occurrence) (*plan.Node, *kind, error) {
	k, custom, err := b.classify(at.vertex, at.inFact)
	if err != nil {
		return nil, nil, err
	}
	n := &plan.Node{Kind: k.Kind, Custom: custom, Place: at.place()}
	if err := b.readLabel(at.vertex, k, n); err != nil {
		return nil, nil, err
	}
	have := len(at.edges)
	if k.children != many && have > k.children {
		return nil, nil, n.Errorf("%s takes %s, but has %d; group them under a :::sequence",
			k.Kind, k.Shape.Wanted(), have)
	}
	k = b.substitute(k, n, have, at.inFact)
	b.complete(at.vertex, k, n)
	if k.Kind == tree.KindNode || k.Kind == tree.KindMember {
		b.Note(n.Place, "bt.%s is kept, and works only with the game that defines it", k.Kind)
	}
	return n, k, nil
}

// ordered returns v's edges as written, or by their labels if each has a number.
func (b *builder) ordered(v *vertex) []edge {
	rank := func(e edge) (int, error) { return strconv.Atoi(strings.TrimSuffix(e.label, ".")) }
	if slices.ContainsFunc(v.edges, func(e edge) bool { _, err := rank(e); return err != nil }) {
		for _, e := range v.edges {
			if e.label != "" {
				b.Note(e.to.place(), "ignored the link's label %s; only numbers on all of a node's links set the order",
					plan.Short(outline.UnescapeMermaid(e.label)))
			}
		}
		return v.edges
	}
	return slices.SortedStableFunc(slices.Values(v.edges), func(x, y edge) int {
		first, _ := rank(x)
		second, _ := rank(y)
		return cmp.Compare(first, second)
	})
}
