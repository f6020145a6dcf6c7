package explain

import (
	"fmt"
	"path"
	"strings"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// maxSpelled is the most nodes that an unnamed fact may have to be spelled out.
const maxSpelled = 10

// Tree is what the sentences need to know of a program's nodes. It outlasts a reload.
type Tree struct{ nodes []node }

type node struct {
	*mod.Site
	kind     tree.Kind
	parent   *node
	children []*node
	end      int // its subtree is the indices from its own up to end
	// label names the node in a line: by its name, or else by its kind, file and line. A small fact
	// is spelled out instead.
	label Phrase
	path  string // filled when first needed

	fact, observer bool
	watches        bool // it is a priority
	rereads        bool // it is a gate that goes on reading its fact
}

// NewTree describes the tree that p runs now.
func NewTree(p *agent.Program) *Tree {
	nodes := make([]node, len(p.Sites()))
	for i, site := range p.Sites() {
		info, n := p.Node(i), &nodes[i]
		*n = node{
			Site: site, kind: site.Kind, end: info.End, fact: info.Fact, observer: info.Observer,
			watches: tree.Kind(info.Kind) == tree.KindPriority, rereads: tree.Kind(info.Kind) == tree.KindWhen,
		}
		if info.Parent >= 0 {
			n.parent = &nodes[info.Parent]
			n.parent.children = append(n.parent.children, n)
		}
	}
	for i := len(nodes) - 1; i >= 0; i-- {
		nodes[i].label = nodes[i].spell()
	}
	return &Tree{nodes}
}

func (n *node) link(text string) Phrase { return Phrase{{Text: text, Node: n.Index}} }

// spell makes the label of a node whose children have theirs.
func (n *node) spell() Phrase {
	switch {
	case n.Name != "":
		return n.link(words.Printable(n.Name))
	case !n.isSpelled():
		return n.link(words.Printable(fmt.Sprintf("%s (%s)", n.kind, n.place())))
	case n.kind.Is(tree.Compares):
		source := n.Source
		return n.link(words.Printable(tree.Text(source.Value(0))) + " " + tree.Text(source.Value(1)) + " " + n.value(2))
	case n.kind == tree.KindInvert:
		if part := n.children[0]; part.kind.Is(tree.Compares) && part.Name == "" {
			return say("not (%s)", part.label)
		}
		return say("not %s", n.children[0].label)
	}
	parts, operator := make([]Phrase, len(n.children)), " or "
	for i, part := range n.children {
		parts[i] = part.label
	}
	if n.isSequence() {
		operator = " and "
	}
	return say("(%s)", join(parts, operator))
}

// isSpelled reports whether the node is a fact that can be written as a short Lua expression.
func (n *node) isSpelled() bool {
	return n.fact && n.end-n.Index <= maxSpelled && (n.kind.Is(tree.Compares) || len(n.children) > 0)
}

func (n *node) place() string { return fmt.Sprintf("%s:%d", path.Base(n.Source.File), n.Source.Line) }

// value describes one of the node's positional values.
func (n *node) value(i int) string { return describe(n.Source.Value(i)) }

// describe spells a value of a node, which may be a bt.key.
func describe(v value.Value) string {
	if key := tree.Key(v); key != "" {
		return "bb." + words.Printable(key)
	}
	return value.Describe(v)
}

func (n *node) fullPath() string {
	if n.path == "" {
		n.path = n.Path()
	}
	return n.path
}

func (n *node) contains(other *node) bool { return n.Index <= other.Index && other.Index < n.end }

func (n *node) isSequence() bool {
	return n.kind == tree.KindSequence || n.kind == tree.KindRandomSequence
}

// isSelector reports whether the node tries its children until one does not fail.
func (n *node) isSelector() bool {
	return n.kind == tree.KindSelector || n.kind == tree.KindPriority || n.kind == tree.KindRandomSelector
}

func (n *node) isRandom() bool {
	return n.kind == tree.KindRandomSelector || n.kind == tree.KindRandomSequence
}

func (n *node) isReactive() bool { return n.Source.Option("reactive") == value.Bool(true) }

// isPart reports whether the node is a part of a larger fact.
func (n *node) isPart() bool { return n.parent != nil && n.parent.fact }

// test returns a gate's fact, or else the node itself.
func (n *node) test() *node {
	if n.kind.HasFact() && len(n.children) > 0 {
		return n.children[0]
	}
	return n
}

// reader returns the gate whose fact the node is, or else the node itself.
func (n *node) reader() *node {
	if n.parent != nil && n.parent.test() == n {
		return n.parent
	}
	return n
}

// namesake returns the node that a person would call a branch by: the outermost with a name on its
// way down to a leaf, not counting facts.
func (n *node) namesake() *node {
	for below := n; below != nil; below = below.body() {
		if below.Name != "" {
			return below
		}
	}
	return n
}

// body returns the node's only child that is no fact, or nil.
func (n *node) body() (only *node) {
	for _, child := range n.children {
		if child.fact {
			continue
		}
		if only != nil {
			return nil
		}
		only = child
	}
	return only
}

// Caption is how a drawing of the tree names a node.
type Caption struct {
	// Title is the node's name, or else its kind and values. Detail is the rest of what was written.
	Title, Detail string
	// Namesake is the node after which the branch that starts here is called.
	Namesake int
}

// Caption returns that of node i.
func (t *Tree) Caption(i int) Caption {
	n := &t.nodes[i]
	var details []string
	if n.Name != "" {
		details = append(details, n.call())
	}
	for _, option := range n.Source.Options {
		if !option.Value.IsFunction() {
			details = append(details, words.Printable(option.Name)+" "+unquoted(option.Value))
		}
	}
	if details == nil {
		details = append(details, words.Printable(n.place()))
	}
	return Caption{n.title().String(), strings.Join(details, " · "), n.namesake().Index}
}

func (n *node) title() Phrase {
	switch fact := n.test(); {
	case n.Name != "", n.kind.Is(tree.Compares):
		return n.label
	case fact != n && (fact.Name != "" || fact.isSpelled()):
		return n.link(n.call() + " " + fact.label.String())
	}
	return n.link(n.call())
}

// call spells the node's kind and positional values.
func (n *node) call() string {
	switch {
	case n.kind.Is(tree.Compares):
		return unquoted(n.Source.Value(0)) + " " + unquoted(n.Source.Value(1)) + " " + n.value(2)
	case n.kind == tree.KindSet:
		return "set " + unquoted(n.Source.Value(0)) + " = " + n.value(1)
	}
	text := words.Printable(string(n.kind))
	for _, v := range n.Source.Values {
		if !v.IsNil() && !v.IsFunction() {
			text += " " + unquoted(v)
		}
	}
	return text
}

// unquoted describes a value, but leaves out the quotes of a string that needs none.
func unquoted(v value.Value) string {
	text := describe(v)
	if bare := tree.Text(v); bare != "" && text == `"`+bare+`"` {
		return bare
	}
	return text
}
