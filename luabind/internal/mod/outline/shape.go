package outline

import "github.com/btlua/btlua/luabind/internal/mod/tree"

// shape is how one family of nodes is drawn.
type shape struct {
	open, close string // Mermaid's brackets
	dot         string // Graphviz attributes
}

// shape tells conditions, other leaves, decorators and composites apart.
func (n *Node) shape() shape {
	switch {
	case n.Kind.Is(tree.Test):
		return shape{"([", "])", "shape=ellipse"}
	case n.Kind.IsComposite():
		return shape{"[", "]", "shape=box"}
	case len(n.Children) == 0:
		return shape{"(", ")", "shape=box, style=rounded"}
	}
	return shape{"{{", "}}", "shape=hexagon"}
}
