package plan

import (
	"slices"
	"strings"
)

// The limits of a tree, with every subtree counted wherever it is used.
const (
	MaxNodes = 100_000
	MaxDepth = 200
)

// TooDeep is the error for a tree that passes MaxDepth at p.
func (p Place) TooDeep() error {
	return p.Errorf("the tree is more than %d levels deep here; flatten it", MaxDepth)
}

// Cycle is the error for nodes of which each leads to the next, and the last to the first.
func Cycle(cycle []Place) error {
	const most = 8
	var steps []string
	for _, p := range cycle[:min(len(cycle), most)] {
		steps = append(steps, p.What)
	}
	if len(cycle) > most {
		steps = append(steps, "...")
	}
	return Errorf(cycle[0].Line, "there is a cycle: %s -> %s; a tree cannot contain itself, so remove one of these links",
		strings.Join(steps, " -> "), cycle[0].What)
}

// extent is the size of an expanded subtree.
type extent struct{ nodes, depth int }

// Checker finds cycles and trees past the limits. It visits each Node of a valid tree once,
// however often it is used. The zero value is ready.
type Checker struct {
	extents map[*Node]extent
	path    []*Node
}

// Check returns the first fault of any tree.
func (p *Project) Check() error {
	var c Checker
	for _, tree := range p.Trees {
		if err := c.Check(tree); err != nil {
			return err
		}
	}
	return nil
}

// Check returns the first fault of a tree or of one that it uses.
func (c *Checker) Check(tree *Tree) error {
	if tree.Fault != nil {
		return tree.Fault
	}
	if c.extents == nil {
		c.extents = map[*Node]extent{}
	}
	_, err := c.measure(tree.Root)
	for _, unfinished := range c.path {
		delete(c.extents, unfinished)
	}
	c.path = nil
	return err
}

func (c *Checker) measure(n *Node) (extent, error) {
	total, seen := c.extents[n]
	switch {
	case seen && total.nodes == 0:
		var cycle []Place
		for _, member := range c.path[slices.Index(c.path, n):] {
			cycle = append(cycle, member.Place)
		}
		return total, Cycle(cycle)
	case seen:
		return total, nil
	case len(c.path) == MaxDepth:
		return total, n.TooDeep()
	case n.Uses != nil && n.Uses.Fault != nil:
		return total, n.Uses.Fault
	}
	c.extents[n] = extent{}
	c.path = append(c.path, n)
	below := n.Children
	total = extent{nodes: 1, depth: 1}
	if n.Uses != nil {
		below, total.nodes = []*Node{n.Uses.Root}, 0
	}
	for _, child := range below {
		part, err := c.measure(child)
		if err != nil {
			return total, err
		}
		total = extent{total.nodes + part.nodes, max(total.depth, part.depth+1)}
		if total.nodes > MaxNodes {
			return total, n.Errorf("this holds more than %d nodes once each subtree is counted wherever it is used; use fewer",
				MaxNodes)
		}
	}
	if total.depth > MaxDepth {
		return total, n.TooDeep()
	}
	c.path = c.path[:len(c.path)-1]
	c.extents[n] = total
	return total, nil
}
