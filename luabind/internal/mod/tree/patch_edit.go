package tree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Replace returns root with another node in every place of the one that has the name. It is
// patch.replace, without a meter.
func Replace(root *Node, name string, with *Node) (*Node, error) {
	p := newPatch(root, root.functionName, nil)
	found, err := p.find(name)
	if err != nil {
		return nil, err
	}
	p.replace(found, with)
	return p.result(), nil
}

// replace gives the new node the old one's name, so that traces and later patches still find it.
func (p *patch) replace(found []*occurrence, with *Node) {
	switch old := found[0]; {
	case old.node.Kind == KindTree:
		with = old.node.WithChildren([]*Node{with})
	case with.Name == "" && len(newPatch(with, nil, p.t).matching([]string{old.name})) == 0:
		with = with.WithChildren(with.Children)
		with.Name = old.name
	}
	for _, s := range found {
		p.noteReplacement(s, with)
	}
	if with.Name == "" || found[0].node.Case != "" {
		with = with.inCaseOf(found[0])
	}
	put(found, with)
}

// inCaseOf returns n, ready to stand in the place of old. A switch still finds it by the old name.
func (n *Node) inCaseOf(old *occurrence) *Node {
	if old.parent == nil || !old.parent.node.Kind.Is(NamesChildren) {
		return n
	}
	copied := *n
	copied.Case = cmp.Or(old.node.Case, old.name)
	return &copied
}

func put(occurrences []*occurrence, n *Node) {
	for _, s := range occurrences {
		for s.becomes = n; s != nil && !s.changed; s = s.parent {
			s.changed = true
		}
	}
}

// result copies the nodes above the edits. A node that stood in several places still does, if they
// all changed alike.
func (p *patch) result() *Node {
	copies := map[*Node]*Node{}
	var rebuild func(s *occurrence) *Node
	rebuild = func(s *occurrence) *Node {
		if s.becomes != nil {
			return s.becomes
		} else if !s.changed {
			return s.node
		}
		children := make([]*Node, len(s.children))
		for k := range children {
			children[k] = rebuild(&s.children[k])
		}
		if earlier := copies[s.node]; earlier == nil || !slices.Equal(earlier.Children, children) {
			p.payFor(len(children))
			copies[s.node] = s.node.WithChildren(children)
		}
		return copies[s.node]
	}
	return rebuild(p.root)
}

// branch is a child of a composite: a named node, with the decorators around it, and with all that
// other mods have wrapped around it.
type branch struct {
	composite *Node
	index     int
	places    []*occurrence // of the composite
}

// branchOf refuses a node that is a child in several lists, as that does not say which is meant.
func (p *patch) branchOf(found []*occurrence) (branch, error) {
	var b branch
	for _, s := range found {
		name := quoted(s.name)
		for ; s.parent != nil && (!s.parent.node.isComposite() || p.isWrapped(s)); s = s.parent {
			p.spend(1)
			if s.index == 0 && len(s.parent.children) == 2 && !p.isWrapped(s) {
				return b, fmt.Errorf("%s is the fact of a bt.%s, which takes exactly one; use patch.replace or patch.wrap", name, s.parent.node.Kind)
			}
		}
		switch {
		case s.parent == nil:
			return b, fmt.Errorf("%s has no sequence, selector or parallel above it; use patch.replace or patch.wrap", name)
		case b.composite != nil && (b.composite != s.parent.node || b.index != s.index):
			return b, fmt.Errorf("%s stands in %d places; %s", name, len(found), choices(found))
		}
		b = branch{s.parent.node, s.index, append(b.places, s.parent)}
	}
	return b, nil
}

func (n *Node) isComposite() bool {
	return n.Kind.IsComposite() || n.Kind == KindNode && len(n.Children) > 1
}

// withChild returns a composite with child at index. Among weights, it gets the mean.
func (n *Node) withChild(index int, child *Node) *Node {
	grown := n.WithChildren(slices.Insert(slices.Clone(n.Children), index, child))
	if weights := n.weights(); weights != nil {
		if n.marks == nil || n.meanWeight == 0 { // rounding must not depend on the order of mods
			grown.meanWeight = 0
			for _, weight := range weights {
				if !weight.IsNumber() {
					weight = value.Number(1) // it comes from the agent
				}
				grown.meanWeight += Number(weight) / float64(len(weights))
			}
		}
		grown.setOption("weights", listTable(slices.Insert(weights, index, value.Number(grown.meanWeight))))
	}
	if master := n.master(); master > index {
		grown.setOption("master", value.Int(master+1))
	}
	return grown
}

// withoutChild returns a composite without the child at index.
func (n *Node) withoutChild(index int) (*Node, error) {
	left := len(n.Children) - 1
	switch {
	case left == 0:
		return nil, fmt.Errorf("it is the only child of its bt.%s; remove that, or replace this with bt.succeed {} or bt.fail {}", n.Kind)
	case n.master() == index+1:
		return nil, errors.New("it is the master of its bt.parallel, which ends when it does; use patch.replace")
	case n.childrenCountedOn() > left:
		return nil, errors.New("its bt.parallel counts on more children than would be left; use patch.replace")
	}
	shrunk := n.WithChildren(slices.Delete(slices.Clone(n.Children), index, index+1))
	if weights := n.weights(); weights != nil {
		shrunk.setOption("weights", listTable(slices.Delete(weights, index, index+1)))
	}
	if master := n.master(); master > index {
		shrunk.setOption("master", value.Int(master-1))
	}
	shrunk.meanWeight = 0
	return shrunk, nil
}

// dropAborts is for a new copy with one branch, which has nothing to interrupt.
func (n *Node) dropAborts() {
	if n.Kind == KindPriority || n.Kind == KindSelector {
		n.Kind, n.Options = KindSelector, nil
	}
}

// childrenCountedOn returns how many children a parallel's options ask for, or 0.
func (n *Node) childrenCountedOn() int {
	if n.Kind != KindParallel {
		return 0
	}
	return int(max(Number(n.Option("success")), Number(n.Option("failure"))))
}

// weights returns nil unless n is a random composite with a weight for each child.
func (n *Node) weights() []value.Value {
	if weights := List(n.Option("weights")); n.Kind != KindNode && len(weights) == len(n.Children) {
		return weights
	}
	return nil
}

// master returns the place of a parallel's master, from 1, or 0.
func (n *Node) master() int {
	if n.Kind != KindParallel {
		return 0
	}
	return int(Number(n.Option("master")))
}

// setOption changes an option that n has. Only a copy that nobody has seen may be changed.
func (n *Node) setOption(name string, v value.Value) {
	n.Options = slices.Clone(n.Options)
	n.Options[slices.IndexFunc(n.Options, func(o Option) bool { return o.Name == name })].Value = v
}

func listTable(items []value.Value) value.Value { return value.NewList(items).Value() }
