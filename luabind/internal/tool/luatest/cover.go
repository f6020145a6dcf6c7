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
type Coverage struct{ ran map[Position]bool }

// Node is a node as it is written.
type Node struct {
	File       string
	Line       int
	Kind, Name string
}

// Position identifies a node across loads of its file, patched or not.
//
// Usually the line, kind and name that it was written with are enough. But a helper function or a loop makes
// several nodes from one line, and each must be covered by itself. Those under one parent are told apart by their
// order. Those under different parents are told apart by the nearest ancestor that is the only node of its line,
// and by the path down from it.
type Position struct {
	Node
	// Under is that ancestor, or zero if none is needed.
	Under   Node
	route   uint64 // a digest of the way down from Under
	ordinal int    // among the siblings that are written alike
}

func sourceOf(n *tree.Node) Node { return Node{n.File, n.Line, string(n.Kind), n.Name} }

func unwrapped(n *tree.Node) *tree.Node {
	for n.Kind == tree.KindTree {
		n = n.Children[0]
	}
	return n
}

// repeated finds the source lines that made different nodes under different parents.
func repeated(root *tree.Node) map[Node]bool {
	several, parents, seen := map[Node]bool{}, map[Node]*tree.Node{}, map[*tree.Node]bool{}
	var walk func(parent *tree.Node)
	walk = func(parent *tree.Node) {
		for _, n := range parent.Children {
			n = unwrapped(n)
			if seen[n] {
				continue
			}
			if first, ok := parents[sourceOf(n)]; ok && first != parent {
				several[sourceOf(n)] = true
			}
			seen[n], parents[sourceOf(n)] = true, parent
			walk(n)
		}
	}
	walk(unwrapped(root))
	return several
}

// positionsOf returns the positions of a tree's nodes by layout index.
func positionsOf(root *tree.Node) (positions []Position) {
	several := repeated(root)
	var walk func(parent Position, siblings []*tree.Node)
	walk = func(parent Position, siblings []*tree.Node) {
		seenAlike := map[Node]int{}
		for _, n := range siblings {
			n = unwrapped(n)
			at := Position{Node: sourceOf(n), ordinal: seenAlike[sourceOf(n)]}
			seenAlike[at.Node]++
			if several[at.Node] {
				route := fnv.New64a()
				fmt.Fprint(route, parent)
				at.Under, at.route = cmp.Or(parent.Under, parent.Node), route.Sum64()
			}
			positions = append(positions, at)
			walk(at, n.Children)
		}
	}
	walk(Position{}, []*tree.Node{root})
	return positions
}

// declare adds a tree's nodes, before any is replaced by a stub.
func (c *Coverage) declare(root *tree.Node) {
	if c == nil {
		return
	}
	if c.ran == nil {
		c.ran = map[Position]bool{}
	}
	for _, at := range positionsOf(root) {
		if !strings.HasSuffix(at.File, suffix) && !c.ran[at] {
			c.ran[at] = false
		}
	}
}

func (c *Coverage) mark(at Position) {
	if _, declared := c.ran[at]; declared {
		c.ran[at] = true
	}
}

// Missed returns the nodes that never ran, by file and line, and the number of all nodes.
func (c *Coverage) Missed() (missed []Position, total int) {
	for at, ran := range c.ran {
		if !ran {
			missed = append(missed, at)
		}
	}
	slices.SortFunc(missed, func(a, b Position) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.Under.File, b.Under.File), a.Under.Line-b.Under.Line, cmp.Compare(a.Under.Kind, b.Under.Kind))
	})
	return missed, len(c.ran)
}
