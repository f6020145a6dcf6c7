package outline

// shape is how one family of nodes is drawn.
type shape struct {
	open, close string // Mermaid's brackets
	dot         string // Graphviz attributes
}

// shape tells conditions, other leaves, decorators and composites apart.
func (n *Node) shape() shape {
	switch n.Kind {
	case "condition", "compare", "member":
		return shape{"([", "])", "shape=ellipse"}
	case "sequence", "selector", "priority", "random_sequence", "random_selector", "parallel":
		return shape{"[", "]", "shape=box"}
	}
	if len(n.Children) == 0 {
		return shape{"(", ")", "shape=box, style=rounded"}
	}
	return shape{"{{", "}}", "shape=hexagon"}
}
