package view

import (
	"fmt"
	"slices"
	"strings"
)

// matching pairs the nodes of a tree with those of an edited one, so that breakpoints stay on the
// nodes that they were set on. A node's place among its siblings says nothing, as a branch may have
// been added above it. The evidence is used from the strongest to the weakest:
//
//  1. The roots are a pair.
//  2. Children of a pair are a pair if their subtrees are alike, and no sibling's is.
//  3. Nodes with the same kind and name are a pair if no other has them, and so are the unpaired
//     parents of a pair, if they have the same kind and name.
//  4. Children of a pair are a pair if they alone are left with that kind and name, and neither has
//     a name below it that the other lacks.
//  5. Subtrees that are alike, and the only such below the same names, are a pair.
//
// What stays unpaired is lost: to guess would put a breakpoint on the wrong node.
type matching struct {
	old, edited side
}

// side is one of the two trees.
type side struct {
	nodes    []node
	children [][]int
	partner  []int // in the other tree, or -1
	// Equal numbers stand for equal subtrees: in kinds, names, values and options, and for text in
	// their lines of source too.
	shape, text []int
	// Likewise for the kind and name of a node, the names below it, and the names above it.
	identity, below, above []int
}

// matchNodes returns, for each new node, the old one that it is, or -1.
func matchNodes(old, edited []node) []int {
	numbers := numbering{}
	m := matching{newSide(old, numbers), newSide(edited, numbers)}
	m.pair(0, 0)
	m.pairChildren(false)
	m.pairAnywhere(func(s *side, i int) string {
		if s.nodes[i].Name == "" {
			return ""
		}
		return fmt.Sprint(s.identity[i])
	})
	m.pairParents()
	m.pairChildren(true)
	m.pairAnywhere(func(s *side, i int) string { return fmt.Sprint(s.shape[i], s.above[i]) })
	m.pairChildren(true)
	return m.edited.partner
}

// numbering gives equal texts equal numbers.
type numbering map[string]int

func (n numbering) of(text string) int {
	if _, ok := n[text]; !ok {
		n[text] = len(n) + 1
	}
	return n[text]
}

func newSide(nodes []node, numbers numbering) side {
	list := func() []int { return make([]int, len(nodes)) }
	s := side{nodes, make([][]int, len(nodes)), slices.Repeat([]int{-1}, len(nodes)), list(), list(), list(), list(), list()}
	for i, n := range nodes {
		s.identity[i] = numbers.of(n.Kind + " " + n.Name)
		if n.Parent < 0 {
			continue
		}
		s.children[n.Parent], s.above[i] = append(s.children[n.Parent], i), s.above[n.Parent]
		if name := nodes[n.Parent].Name; name != "" {
			s.above[i] = numbers.of(fmt.Sprint(s.above[i], " ", name))
		}
	}
	for i, n := range slices.Backward(nodes) {
		var shapes, texts, names []int
		for _, child := range s.children[i] {
			shapes, texts = append(shapes, s.shape[child]), append(texts, s.text[child])
			if nodes[child].Name != "" {
				names = append(names, s.identity[child])
			} else if s.below[child] != 0 {
				names = append(names, s.below[child])
			}
		}
		s.shape[i] = numbers.of(fmt.Sprint(s.identity[i], n.Values, n.Options, shapes))
		s.text[i] = numbers.of(fmt.Sprint(s.shape[i], texts, strings.TrimSpace(n.source)))
		if names != nil {
			s.below[i] = numbers.of(fmt.Sprint(names))
		}
	}
	return s
}

func (m *matching) pair(old, edited int) { m.old.partner[old], m.edited.partner[edited] = edited, old }

// key groups the nodes that may be the same. Those with "" are left out.
type key func(s *side, i int) string

func (s *side) group(nodes []int, by key) map[string][]int {
	groups := map[string][]int{}
	for _, i := range nodes {
		if s.partner[i] >= 0 {
			continue
		}
		if k := by(s, i); k != "" {
			groups[k] = append(groups[k], i)
		}
	}
	return groups
}

// pairGroups pairs, in order, the nodes of each group that has the same size on both sides, up to most.
func (m *matching) pairGroups(old, edited []int, most int, by key) {
	newGroups := m.edited.group(edited, by)
	for k, group := range m.old.group(old, by) {
		if len(group) != len(newGroups[k]) || len(group) > most {
			continue
		}
		for place, i := range group {
			m.pair(i, newGroups[k][place])
		}
	}
}

// pairChildren works down from each pair. If loosely, it also pairs children that were edited.
func (m *matching) pairChildren(loosely bool) {
	for i := range m.old.nodes {
		if m.old.partner[i] < 0 || m.old.children[i] == nil {
			continue
		}
		old, edited := m.old.children[i], m.edited.children[m.old.partner[i]]
		m.pairGroups(old, edited, len(old), func(s *side, i int) string { return fmt.Sprint(s.text[i]) })
		m.pairGroups(old, edited, len(old), func(s *side, i int) string { return fmt.Sprint(s.shape[i]) })
		if loosely {
			m.pairGroups(old, edited, 1, func(s *side, i int) string {
				if s.nodes[i].Name != "" {
					return fmt.Sprint(s.identity[i])
				}
				return fmt.Sprint(s.identity[i], s.below[i])
			})
		}
	}
}

func (m *matching) pairAnywhere(by key) { m.pairGroups(m.old.all(), m.edited.all(), 1, by) }

func (s *side) all() []int {
	nodes := make([]int, len(s.nodes))
	for i := range nodes {
		nodes[i] = i
	}
	return nodes
}

// pairParents works up from each pair. A fact does not speak for its gate, as several may use it.
func (m *matching) pairParents() {
	for i, n := range slices.Backward(m.old.nodes) {
		if m.old.partner[i] <= 0 || n.Parent < 0 || n.Fact && !m.old.nodes[n.Parent].Fact {
			continue
		}
		parent := m.edited.nodes[m.old.partner[i]].Parent
		if m.old.partner[n.Parent] < 0 && m.edited.partner[parent] < 0 && m.old.identity[n.Parent] == m.edited.identity[parent] {
			m.pair(n.Parent, parent)
		}
	}
}
