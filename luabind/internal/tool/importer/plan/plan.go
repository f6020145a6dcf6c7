package plan

import (
	"errors"
	"fmt"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Formats ends the error for a file in an unknown format.
const Formats = "btlua reads Mermaid flowcharts, and the JSON of the behavior3 and behavior3lua editors"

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
	Shared     *outline.Literal // nil unless c.shared is declared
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

// Errorf returns a *problem.Error at a line of the source. The importer adds the file.
func Errorf(line int, format string, args ...any) error {
	return &problem.Error{Line: line, Message: fmt.Sprintf(format, args...)}
}

// Message returns an error's text without its line.
func Message(err error) string {
	if at := (*problem.Error)(nil); errors.As(err, &at) {
		return at.Message
	}
	return err.Error()
}

// Short quotes the start of a text from the source for a message.
func Short(s string) string {
	const most = 60
	if start := fmt.Sprintf("%.*s", most, s); start != s {
		return words.LuaQuote(start) + "..."
	}
	return words.LuaQuote(s)
}
