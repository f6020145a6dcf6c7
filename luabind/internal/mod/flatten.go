package mod

import "github.com/btlua/btlua/luabind/internal/mod/tree"

// Flat is a tree as a list.
type Flat struct {
	Root     *tree.Node
	Nodes    []*tree.Node  // in layout order, without the bt.tree wrappers
	Defaults []tree.Option // of the blackboard, as written
	inputs   []string
}

// flatten lists the nodes below root. Of two defaults for one key, the outer or earlier tree's wins.
func flatten(root *tree.Node) Flat {
	flat := Flat{Root: root}
	seen, declared := map[*tree.Node]bool{}, map[string]bool{}
	var walk func(n *tree.Node)
	walk = func(n *tree.Node) {
		if n.Kind != "tree" {
			flat.Nodes = append(flat.Nodes, n)
		} else if !seen[n] {
			seen[n] = true
			for _, field := range tree.Fields(n.Option("blackboard")) {
				if !declared[field.Name] {
					declared[field.Name] = true
					flat.Defaults = append(flat.Defaults, field)
				}
			}
			for _, input := range tree.List(n.Option("inputs")) {
				flat.inputs = append(flat.inputs, tree.Text(input))
			}
		}
		for _, child := range n.Children {
			walk(child)
		}
	}
	walk(root)
	return flat
}
