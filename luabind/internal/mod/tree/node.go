package tree

import (
	"slices"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Kinds that no constructor has.
const (
	// Bare is a function given as a child: an action, or a condition inside a gate's fact.
	Bare Kind = "function"
	// Broken stands for a child that was refused, so that checking can go on.
	Broken Kind = "broken"
)

// Node is one constructor call. It is immutable, and may stand in several places.
type Node struct {
	Kind     Kind
	Name     string
	File     string
	Line     int
	Values   []value.Value // the positional values that are not children
	Options  []Option      // as written, without name
	Children []*Node       // a gate's fact comes first
	Case     string        // the name that its switch knows it by, if a patch has wrapped the node that had it

	size, depth  int
	functionName FunctionNamer // its Module's

	// Patches leave these for later patches.
	origin     *Node   // the node that this is a copy of, or nil
	marks      []*mark // beside Children, or nil
	meanWeight float64 // what an added child gets, if that is known
	shrunk     bool    // a mod has removed a child
}

// FunctionNamer gives the name that a leaf takes from its function.
type FunctionNamer func(*value.Function) string

func sameValue(a, b Option) bool { return a.Value.RawEqual(b.Value) }

// Option is a named value of a node.
type Option struct {
	Name  string
	Value value.Value
}

// Value returns positional value i, counted from 0, or nil.
func (n *Node) Value(i int) value.Value {
	if i >= 0 && i < len(n.Values) {
		return n.Values[i]
	}
	return value.Value{}
}

// Option returns the value of an option, or nil.
func (n *Node) Option(name string) value.Value {
	for _, o := range n.Options {
		if o.Name == name {
			return o.Value
		}
	}
	return value.Value{}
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
	if n.Kind != KindTree {
		n.size++
	}
}

func (n *Node) String() string {
	if n.Name != "" {
		return "bt." + string(n.Kind) + ": " + n.Name
	}
	return "bt." + string(n.Kind)
}

// TypeName, Index and Holds make a Node a value.Object.

func (n *Node) TypeName() string {
	if n.Kind == keyKind {
		return "bt.key"
	}
	return "node"
}

func (n *Node) Index(t *vm.Thread, key value.Value) value.Value {
	switch Text(key) {
	case "kind":
		return value.String(string(n.Kind))
	case "name":
		if n.Name != "" {
			return value.String(n.Name)
		}
	default:
		t.Raisef("a node shows only its name and kind; to change a tree, use bt.patch")
	}
	return value.Value{}
}

func (n *Node) Holds() []value.Value {
	held := slices.Clone(n.Values)
	for _, o := range n.Options {
		held = append(held, o.Value)
	}
	for _, child := range n.Children {
		held = append(held, value.FromObject(child))
	}
	return held
}

// Seconds converts a checked number of seconds to whole nanoseconds. Nil is 0.
func Seconds(v value.Value) time.Duration {
	if nanoseconds := float64(Number(v)*1e9) + 0.5; nanoseconds < float64(engine.Never) {
		return time.Duration(nanoseconds)
	}
	return engine.Never
}

// Number returns a checked number. Anything else is 0.
func Number(v value.Value) float64 {
	if v.IsNumber() {
		return v.Float()
	}
	return 0
}

// Text returns a checked string. Nil is "".
func Text(v value.Value) string {
	s, _ := v.Text()
	return s
}

// List returns the positional items of a checked table. Nil has none.
func List(v value.Value) []value.Value {
	t, ok := v.Table()
	if !ok {
		return nil
	}
	items := make([]value.Value, t.Len())
	for i := range items {
		items[i] = t.GetInt(i + 1)
	}
	return items
}

// Texts returns a list of names. Nil has none, and anything else is not ok.
func Texts(v value.Value) (names []string, ok bool) {
	for _, item := range List(v) {
		names = append(names, Text(item))
	}
	return names, v.IsNil() || texts.Accepts(v)
}

// Fields returns the entries of a table that have string keys, in its order. Nil has none.
func Fields(v value.Value) []Option {
	t, ok := v.Table()
	if !ok {
		return nil
	}
	var fields []Option
	for key, item := range t.All() {
		if name, ok := key.Text(); ok {
			fields = append(fields, Option{name, item})
		}
	}
	return fields
}
