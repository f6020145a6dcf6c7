package outline

import (
	"strings"

	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Tree is a root with the declarations of its bt.tree.
type Tree struct {
	Root       *Node
	Blackboard []Option
	Kinds      []Option // by a kind's name, the table of defaults that it has besides Blackboard
	Inputs     []string
	Shared     *Literal // nil unless c.shared is declared
}

// Node is one constructor call. The same Node may stand in several places.
type Node struct {
	Kind     tree.Kind
	Name     string    // the name option, or ""
	Label    string    // shown where Name is empty: a leaf function's own name, or ""
	Args     []Literal // the positional values that are neither children nor the leaf's function
	Options  []Option  // as authored, without name
	Children []*Node   // a gate's fact comes first
	File     string
	Line     int
	Mod      string // that added it, or ""
}

// Option is a named value: an option of a node, or a blackboard default.
type Option struct {
	Name  string
	Value Literal
}

// Summary returns the arguments and options on one line, as they would stand between the
// constructor's braces. ParseArguments reads it back.
func (n *Node) Summary() string {
	var b strings.Builder
	Record(n.Args, n.Options).writeItems(&b)
	return b.String()
}

// call returns the kind followed by the summary.
func (n *Node) call() string {
	return strings.TrimSuffix(string(n.Kind)+" "+n.Summary(), " ")
}

// inputs returns the input keys as a Lua list.
func (t Tree) inputs() Literal {
	keys := make([]Literal, len(t.Inputs))
	for i, key := range t.Inputs {
		keys[i] = String(key)
	}
	return Table(keys, nil)
}

// declarations returns a line each for the blackboard, the kinds' defaults, c.shared and the inputs, if there are any.
func (t Tree) declarations() []string {
	var lines []string
	if len(t.Blackboard) > 0 {
		lines = append(lines, "blackboard = "+Record(nil, t.Blackboard).String())
	}
	if len(t.Kinds) > 0 {
		lines = append(lines, "kinds = "+Record(nil, t.Kinds).String())
	}
	if t.Shared != nil {
		lines = append(lines, "shared = "+t.Shared.String())
	}
	if len(t.Inputs) > 0 {
		lines = append(lines, "inputs = "+t.inputs().String())
	}
	return lines
}

// occurrence is one use of a node in a tree. They are numbered from 1 in pre-order.
type occurrence struct {
	*Node
	id, parent int // the root's parent is 0
	isFact     bool
}

// walk visits every occurrence in pre-order.
func (t Tree) walk(visit func(occurrence)) {
	count := 0
	var descend func(n *Node, parent int, isFact bool)
	descend = func(n *Node, parent int, isFact bool) {
		count++
		id := count
		visit(occurrence{n, id, parent, isFact})
		for i, child := range n.Children {
			descend(child, id, i == 0 && n.Kind.HasFact())
		}
	}
	descend(t.Root, 0, false)
}
