package luatest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/core"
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

// place tells a node from others on its line, and is the same in each load of its file.
type place struct {
	Node
	parent Node
	child  int
}

func written(n *tree.Node) Node { return Node{n.File, n.Line, n.Kind, n.Name} }

// placeOf takes a node that a test put into a tree of its own as a root.
func placeOf(n, parent *tree.Node, child int) place {
	if parent == nil || parent.File != n.File {
		return place{Node: written(n)}
	}
	return place{written(n), written(parent), child}
}

// declare adds a tree's nodes, before any is replaced by a stub.
func (c *Coverage) declare(root *tree.Node) {
	if c == nil {
		return
	}
	if c.ran == nil {
		c.ran = map[place]bool{}
	}
	var walk func(n, parent *tree.Node, child int)
	walk = func(n, parent *tree.Node, child int) {
		for n.Kind == "tree" {
			n = n.Children[0]
		}
		if at := placeOf(n, parent, child); !strings.HasSuffix(n.File, suffix) && !c.ran[at] {
			c.ran[at] = false
		}
		for i, below := range n.Children {
			walk(below, n, i)
		}
	}
	walk(root, nil, 0)
}

func (c *Coverage) mark(e core.Event) {
	if c == nil || e.Type != engine.Started && e.Type != engine.Read && e.Type != engine.Refused {
		return
	}
	site := e.Agent.Program().Sites()[e.Node]
	at := placeOf(site.Source, nil, 0)
	if parent := site.Parent; parent != nil {
		child, _ := slices.BinarySearchFunc(parent.Children, site.Index, func(s *core.Site, index int) int { return s.Index - index })
		at = placeOf(site.Source, parent.Source, child)
	}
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
