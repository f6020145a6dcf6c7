package luatest

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Coverage collects which nodes ran, over any number of files. The zero Coverage is ready. It
// leaves out the nodes that are written in a test file.
type Coverage struct{ ran map[Place]bool }

// Node is a node as it is written.
type Node struct {
	File       string
	Line       int
	Kind, Name string
}

// Place is the same for a node in each load of its file, patched or not.
type Place struct {
	Node
	// Under is set if the node's line has made one like it elsewhere in the tree, as a helper or a
	// loop does. It is the nearest node above that is the only one of its line.
	Under Node
	route uint64 // a digest of the way down from Under
	twin  int    // among the siblings that are written alike
}

func written(n *tree.Node) Node { return Node{n.File, n.Line, n.Kind, n.Name} }

func unwrapped(n *tree.Node) *tree.Node {
	for n.Kind == "tree" {
		n = n.Children[0]
	}
	return n
}

// repeated finds what is written once, but was made anew under several parents.
func repeated(root *tree.Node) map[Node]bool {
	several, parents, seen := map[Node]bool{}, map[Node]*tree.Node{}, map[*tree.Node]bool{}
	var walk func(parent *tree.Node)
	walk = func(parent *tree.Node) {
		for _, n := range parent.Children {
			if n = unwrapped(n); seen[n] {
				continue
			}
			if first, ok := parents[written(n)]; ok && first != parent {
				several[written(n)] = true
			}
			seen[n], parents[written(n)] = true, parent
			walk(n)
		}
	}
	walk(unwrapped(root))
	return several
}

// placesOf returns the places of a tree's nodes by layout index.
func placesOf(root *tree.Node) (places []Place) {
	several := repeated(root)
	var walk func(parent Place, siblings []*tree.Node)
	walk = func(parent Place, siblings []*tree.Node) {
		twins := map[Node]int{}
		for _, n := range siblings {
			n = unwrapped(n)
			at := Place{Node: written(n), twin: twins[written(n)]}
			if twins[at.Node]++; several[at.Node] {
				route := fnv.New64a()
				fmt.Fprint(route, parent)
				at.Under, at.route = cmp.Or(parent.Under, parent.Node), route.Sum64()
			}
			places = append(places, at)
			walk(at, n.Children)
		}
	}
	walk(Place{}, []*tree.Node{root})
	return places
}

// declare adds a tree's nodes, before any is replaced by a stub.
func (c *Coverage) declare(root *tree.Node) {
	if c == nil {
		return
	}
	if c.ran == nil {
		c.ran = map[Place]bool{}
	}
	for _, at := range placesOf(root) {
		if !strings.HasSuffix(at.File, suffix) && !c.ran[at] {
			c.ran[at] = false
		}
	}
}

func (c *Coverage) mark(at Place) {
	if _, declared := c.ran[at]; declared {
		c.ran[at] = true
	}
}

// Missed returns the nodes that never ran, by file and line, and the number of all nodes.
func (c *Coverage) Missed() (missed []Place, total int) {
	for at, ran := range c.ran {
		if !ran {
			missed = append(missed, at)
		}
	}
	slices.SortFunc(missed, func(a, b Place) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.Under.File, b.Under.File), a.Under.Line-b.Under.Line, cmp.Compare(a.Under.Kind, b.Under.Kind))
	})
	return missed, len(c.ran)
}
