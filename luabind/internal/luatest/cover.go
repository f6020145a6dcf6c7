package luatest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/tree"
)

// Coverage collects which nodes ran, over any number of files. The zero Coverage is ready. It
// leaves out the nodes that are written in a test file.
type Coverage struct{ ran map[place]bool }

// Node is a node as it is written.
type Node struct {
	File       string
	Line       int
	Kind, Name string
}

// place is the same for a node in each load of its file, patched or not. twin tells it from the
// siblings that are written on the same line.
type place struct {
	Node
	twin int
}

// placesOf returns the places of a tree's nodes by layout index.
func placesOf(root *tree.Node) (places []place) {
	var walk func(siblings []*tree.Node)
	walk = func(siblings []*tree.Node) {
		twins := map[Node]int{}
		for _, n := range siblings {
			for n.Kind == "tree" {
				n = n.Children[0]
			}
			written := Node{n.File, n.Line, n.Kind, n.Name}
			places = append(places, place{written, twins[written]})
			twins[written]++
			walk(n.Children)
		}
	}
	walk([]*tree.Node{root})
	return places
}

// declare adds a tree's nodes, before any is replaced by a stub.
func (c *Coverage) declare(root *tree.Node) {
	if c == nil {
		return
	}
	if c.ran == nil {
		c.ran = map[place]bool{}
	}
	for _, at := range placesOf(root) {
		if !strings.HasSuffix(at.File, suffix) && !c.ran[at] {
			c.ran[at] = false
		}
	}
}

func (c *Coverage) mark(at place) {
	if _, declared := c.ran[at]; declared {
		c.ran[at] = true
	}
}

// Missed returns the nodes that never ran, by file and line, and the number of all nodes.
func (c *Coverage) Missed() (missed []Node, total int) {
	for at, ran := range c.ran {
		if !ran {
			missed = append(missed, at.Node)
		}
	}
	slices.SortFunc(missed, func(a, b Node) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return missed, len(c.ran)
}
