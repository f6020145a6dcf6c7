package mod

import "github.com/btlua/btlua/luabind/internal/mod/tree"

// Flat is a tree as a list, with what its bt.tree wrappers declare. Of two defaults for one key, the
// outer or earlier tree's wins.
type Flat struct {
	Root  *tree.Node
	Nodes []*tree.Node // in layout order, without the bt.tree wrappers
	// Defaults are those of the blackboard over all kinds, and SharedDefaults those of c.shared.
	Defaults, SharedDefaults []tree.Option
	inputs                   []string

	all      declarations
	declared []declarations // by kind
	fields   int            // how many were looked at, counted up to just over maxWeight
}

// declarations are what some bt.tree wrappers say together.
type declarations struct {
	defaults  []tree.Option
	hasShared bool
}

// DefaultsOf returns the defaults of one kind's blackboard.
func (f *Flat) DefaultsOf(kind int) []tree.Option { return f.declared[kind].defaults }

// flatten lists the nodes below root.
func flatten(root *tree.Node) Flat {
	f := Flat{Root: root}
	f.list(root)
	trees := appendTrees(nil, root, map[*tree.Node]bool{})
	f.all = f.declare(trees)
	f.Defaults, f.SharedDefaults = f.all.defaults, f.merge(trees, "shared")
	for _, n := range trees {
		inputs, _ := tree.Texts(n.Option("inputs"))
		f.inputs = append(f.inputs, inputs...)
	}
	if f.Nodes[0].Kind != tree.KindKinds {
		f.declared = []declarations{f.all}
		return f
	}
	var outer []*tree.Node
	for n := root; n != f.Nodes[0]; n = n.Children[0] {
		outer = append(outer, n)
	}
	for _, kind := range f.Nodes[0].Children {
		f.declared = append(f.declared, f.declare(appendTrees(outer[:len(outer):len(outer)], kind, map[*tree.Node]bool{})))
	}
	return f
}

func (f *Flat) list(n *tree.Node) {
	if n.Kind != tree.KindTree {
		f.Nodes = append(f.Nodes, n)
	}
	for _, child := range n.Children {
		f.list(child)
	}
}

// appendTrees adds each bt.tree of a subtree once, outer and earlier ones first.
func appendTrees(trees []*tree.Node, n *tree.Node, seen map[*tree.Node]bool) []*tree.Node {
	if n.Kind == tree.KindTree {
		if seen[n] {
			return trees
		}
		seen[n], trees = true, append(trees, n)
	}
	for _, child := range n.Children {
		trees = appendTrees(trees, child, seen)
	}
	return trees
}

func (f *Flat) declare(trees []*tree.Node) declarations {
	d := declarations{defaults: f.merge(trees, "blackboard")}
	for _, n := range trees {
		d.hasShared = d.hasShared || !n.Option("shared").IsNil()
	}
	return d
}

// merge returns the first value that the trees give each key in an option.
func (f *Flat) merge(trees []*tree.Node, option string) (defaults []tree.Option) {
	has := map[string]bool{}
	for _, n := range trees {
		if f.fields > maxWeight {
			break // the planner refuses the tree
		}
		for _, field := range tree.Fields(n.Option(option)) {
			f.fields += useWeight
			if !has[field.Name] {
				has[field.Name], defaults = true, append(defaults, field)
			}
		}
	}
	return defaults
}
