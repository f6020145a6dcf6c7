package tree

import (
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
)

// Kinds that no constructor has.
const (
	// Bare is a function given as a child: an action, or a condition inside a gate's fact.
	Bare = "function"
	// Broken stands for a child that was refused, so that checking can go on.
	Broken = "broken"
)

// Node is one constructor call. It is immutable, and may stand in several places.
type Node struct {
	Kind, Name string
	File       string
	Line       int
	Values     []lua.LValue // the positional values that are not children
	Options    []Option     // as written, without name
	Children   []*Node      // a gate's fact comes first
	Case       string       // the name that its switch knows it by, if a patch has wrapped the node that had it

	size, depth  int
	functionName FunctionNamer // its Module's

	// Patches leave these for later patches.
	origin     *Node   // the node that this is a copy of, or nil
	marks      []*mark // beside Children, or nil
	meanWeight float64 // what an added child gets, if that is known
	shrunk     bool    // a mod has removed a child
}

// FunctionNamer gives the name that a leaf takes from its function.
type FunctionNamer func(*lua.LFunction) string

func sameValue(a, b Option) bool { return a.Value == b.Value }

// Option is a named value of a node.
type Option struct {
	Name  string
	Value lua.LValue
}

// Value returns positional value i, counted from 0, or nil's Lua value.
func (n *Node) Value(i int) lua.LValue {
	if i >= 0 && i < len(n.Values) {
		return n.Values[i]
	}
	return lua.LNil
}

// Option returns the value of an option, or nil's Lua value.
func (n *Node) Option(name string) lua.LValue {
	for _, o := range n.Options {
		if o.Name == name {
			return o.Value
		}
	}
	return lua.LNil
}

// WithChildren returns a copy of n that has other children.
func (n *Node) WithChildren(children []*Node) *Node {
	copied := *n
	copied.Children, copied.origin = slices.Clone(children), n.identity()
	if len(children) != len(n.Children) {
		copied.marks = nil
	}
	copied.measure()
	return &copied
}

// measure counts the expanded subtree, up to just over the engine's limit.
func (n *Node) measure() {
	n.size, n.depth = 0, 0
	for _, child := range n.Children {
		n.size = min(n.size+child.size, engine.MaxNodes+1)
		n.depth = max(n.depth, child.depth)
	}
	n.depth++
	if n.Kind != "tree" {
		n.size++
	}
}

func (n *Node) String() string {
	if n.Name != "" {
		return "bt." + n.Kind + ": " + n.Name
	}
	return "bt." + n.Kind
}

// Type, TypeName, Index and Holds make a Node a sandbox object.

func (*Node) Type() lua.LValueType { return lua.LTUserData }

func (n *Node) TypeName() string {
	if n.Kind == keyKind {
		return "bt.key"
	}
	return "node"
}

func (n *Node) Index(L *lua.LState, key lua.LValue) lua.LValue {
	switch key {
	case lua.LString("kind"):
		return lua.LString(n.Kind)
	case lua.LString("name"):
		if n.Name != "" {
			return lua.LString(n.Name)
		}
	default:
		sandbox.Raisef(L, "a node shows only its name and kind; to change a tree, use bt.patch")
	}
	return lua.LNil
}

func (n *Node) Holds() []lua.LValue {
	held := slices.Clone(n.Values)
	for _, o := range n.Options {
		held = append(held, o.Value)
	}
	for _, child := range n.Children {
		held = append(held, child)
	}
	return held
}

// Seconds converts a checked number of seconds to whole nanoseconds. Nil is 0.
func Seconds(v lua.LValue) time.Duration {
	n, _ := v.(lua.LNumber)
	if nanoseconds := float64(n*1e9) + 0.5; nanoseconds < float64(engine.Never) {
		return time.Duration(nanoseconds)
	}
	return engine.Never
}

// Text returns a checked string. Nil is "".
func Text(v lua.LValue) string {
	s, _ := v.(lua.LString)
	return string(s)
}

// List returns the positional items of a checked table. Nil has none.
func List(v lua.LValue) []lua.LValue {
	t, ok := v.(*lua.LTable)
	if !ok {
		return nil
	}
	items := make([]lua.LValue, t.Len())
	for i := range items {
		items[i] = t.RawGetInt(i + 1)
	}
	return items
}

// Texts returns a list of names. Nil has none, and anything else is not ok.
func Texts(v lua.LValue) (names []string, ok bool) {
	for _, item := range List(v) {
		names = append(names, Text(item))
	}
	return names, v == lua.LNil || texts.Accepts(v)
}

// Fields returns the entries of a table that have string keys, in its order. Nil has none.
func Fields(v lua.LValue) []Option {
	t, ok := v.(*lua.LTable)
	if !ok {
		return nil
	}
	var fields []Option
	for key, item := t.Next(lua.LNil); key != lua.LNil; key, item = t.Next(key) {
		if name, ok := key.(lua.LString); ok {
			fields = append(fields, Option{string(name), item})
		}
	}
	return fields
}
