package plan

import (
	"fmt"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Project is a mod to be written.
type Project struct {
	Trees []*Tree // the main one first

	notes  []note
	noteAt map[string]int
}

// Tree becomes one file.
type Tree struct {
	Title      string
	Comments   []string
	Root       *Node
	Blackboard []outline.Option
	Inputs     []string
	// Written lists keys that the source's own leaves wrote. A placeholder writes them instead.
	Written []string
	// Fault is why the tree could not be read. Its Root is then of no use.
	Fault error
}

// Node is a constructor call or a use of another tree. It may have several parents in its tree.
type Node struct {
	Kind     tree.Kind
	Name     string
	Args     []outline.Literal
	Options  []outline.Option
	Children []*Node
	// Custom names a placeholder. On a leaf that is its function. On a node with children it is a
	// constructor of the mod's own, which builds a Kind until the user fills it in.
	Custom   string
	Uses     *Tree // set in place of Kind
	Comments []string
	Place
}

// NeedsFunction reports whether n is a leaf that runs Lua code.
func (n *Node) NeedsFunction() bool { return n.Kind.Is(tree.OwnFunction) }

// Option returns the value of an option, which is nil if n does not have it.
func (n *Node) Option(name string) outline.Literal {
	for _, option := range n.Options {
		if option.Name == name {
			return option.Value
		}
	}
	return outline.Literal{}
}

// Place is where a node stands in the source.
type Place struct {
	Line int
	What string // printable, such as `node "chase"`
}

// Errorf returns an error about the node at p.
func (p Place) Errorf(format string, args ...any) error {
	return Errorf(p.Line, "%s: %s", p.What, fmt.Sprintf(format, args...))
}

// Error is a refusal at a line of the source. Its text leaves the line out.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an *Error.
func Errorf(line int, format string, args ...any) error {
	return &Error{line, fmt.Sprintf(format, args...)}
}

// Short quotes the start of a text from the source for a message.
func Short(s string) string {
	const most = 60
	if start := fmt.Sprintf("%.*s", most, s); start != s {
		return words.LuaQuote(start) + "..."
	}
	return words.LuaQuote(s)
}

// StandIn returns the kind that a custom node acts as until it is filled in, going by its name.
func StandIn(name string, children int) tree.Kind {
	switch name = strings.ToLower(name); {
	case children == 0:
		return tree.KindAction
	case children > 1 && strings.Contains(name, "parallel"):
		return tree.KindParallel
	case children > 1 && (strings.Contains(name, "select") || strings.Contains(name, "priority")):
		return tree.KindSelector
	}
	return tree.KindSequence
}
