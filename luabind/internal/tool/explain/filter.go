package explain

import "slices"

// Filter picks the lines that a Narrator tells. An empty list picks all.
type Filter struct {
	Agents []int    // by ID
	Nodes  []string // by name, each with all that is below it
}

// HasAgent reports whether the lines of an agent are told.
func (f Filter) HasAgent(id int) bool { return len(f.Agents) == 0 || slices.Contains(f.Agents, id) }

// apply drops the lines of a story that f does not pick. It must come before they are folded, so that
// a count of repeats holds only what is picked.
func (f Filter) apply(s *story, t *Tree) {
	switch {
	case !f.HasAgent(s.agent.ID()):
		s.lines = s.lines[:0]
	case len(f.Nodes) > 0:
		s.lines = slices.DeleteFunc(s.lines, func(l Line) bool {
			return l.Event != eventRepeat && (l.index == 0 || !f.hasNode(&t.nodes[l.index-1]))
		})
	}
}

func (f Filter) hasNode(n *node) bool {
	for ; n != nil; n = n.parent {
		if n.Name != "" && slices.Contains(f.Nodes, n.Name) {
			return true
		}
	}
	return false
}
