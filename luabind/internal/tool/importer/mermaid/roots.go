package mermaid

import (
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// chooseRoot refuses cycles, picks the vertex that the tree starts from, and notes the unattached.
func (c *chart) chooseRoot(wanted string, project *plan.Project) (*vertex, error) {
	if len(c.vertices) == 0 {
		return nil, plan.Errorf(c.line, "the flowchart has no nodes; add some, as in a:::sequence --> b:::action")
	}
	order, err := c.parentsFirst()
	if err != nil {
		return nil, err
	}
	root := c.byID[wanted]
	if wanted == "" {
		root = largest(order)
	} else if root == nil {
		var ids []string
		for _, v := range c.vertices {
			ids = append(ids, v.id)
		}
		return nil, fmt.Errorf("no node has the id %s%s", plan.Short(wanted), suggest.Hint(wanted, ids))
	}
	attached := map[*vertex]bool{root: true}
	var others []string
	for _, v := range order {
		if !attached[v] {
			others = append(others, plan.Short(v.id))
			continue
		}
		for _, e := range v.edges {
			attached[e.to] = true
		}
	}
	if others != nil {
		project.Note(plan.Place{}, "left out the unattached nodes %s; link them below the root %s, or pick another root with --tree",
			plan.List(others), plan.Short(root.id))
	}
	return root, nil
}

// parentsFirst orders the vertices so that each follows all its parents.
func (c *chart) parentsFirst() ([]*vertex, error) {
	var order []*vertex
	waiting := map[*vertex]int{}
	for _, v := range c.vertices {
		waiting[v] = len(v.parents)
		if waiting[v] == 0 {
			order = append(order, v)
		}
	}
	for i := 0; i < len(order); i++ {
		for _, e := range order[i].edges {
			waiting[e.to]--
			if waiting[e.to] == 0 {
				order = append(order, e.to)
			}
		}
	}
	isStuck := func(v *vertex) bool { return waiting[v] > 0 }
	first := slices.IndexFunc(c.vertices, isStuck)
	if first < 0 {
		return order, nil
	}
	// Every stuck vertex has a stuck parent, so going up must come round.
	var path []plan.Place
	step := map[*vertex]int{}
	v := c.vertices[first]
	for step[v] == 0 {
		path = append(path, v.place())
		step[v] = len(path)
		v = v.parents[slices.IndexFunc(v.parents, isStuck)]
	}
	cycle := path[step[v]-1:]
	slices.Reverse(cycle[1:])
	return nil, plan.Cycle(cycle)
}

// largest returns the first of the roots with the most nodes below them.
func largest(order []*vertex) *vertex {
	sizes := map[*vertex]int{}
	var best *vertex
	for _, v := range slices.Backward(order) {
		sizes[v] = 1
		for _, e := range v.edges {
			sizes[v] = min(sizes[v]+sizes[e.to], plan.MaxNodes+1)
		}
		if sizes[v] >= sizes[best] {
			best = v
		}
	}
	return best
}
