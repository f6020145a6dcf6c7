package tree

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// call is one constructor call being checked.
type call struct {
	*Constructor
	module *Module
	t      *vm.Thread
	args   vm.Args
	node   *Node
}

func (c call) refuse(code, format string, args ...any) {
	c.module.report(c.t, c.node, code, "bt."+string(c.Kind)+": "+fmt.Sprintf(format, args...))
}

// giveUp makes the node Broken. Paths still call it by its kind.
func (c call) giveUp() {
	c.node.Kind, c.node.Name = Broken, cmp.Or(c.node.Name, string(c.Kind))
}

func (c call) construct() {
	table, ok := c.args.Get(1).Table()
	if !ok || c.args.Len() > 1 {
		c.refuse(CodeWrongType, "it takes one table; write bt.%s { ... } with braces", c.Kind)
		c.giveUp()
		return
	}
	positional := table.Reach()
	charge(c.t, positional)
	c.readOptions(table, positional)
	for i, param := range c.Values {
		c.node.Values = append(c.node.Values, c.checked(param, table.GetInt(i+1), "its "+param.Name))
	}
	c.readChildren(table, positional)
	c.checkCombination()
}

// checked returns v, or nil if it was refused. Lists and records are copied, as nodes are immutable.
func (c call) checked(param Param, v value.Value, what string) value.Value {
	switch {
	case v.IsNil() && !param.Optional:
		c.refuse(CodeMissing, "%s is missing or nil; it must be %s", what, param.Type.Wanted)
	case !v.IsNil() && !param.Type.Accepts(v):
		c.refuse(CodeWrongType, "%s must be %s, but is %s%s", what, param.Type.Wanted, value.Describe(v), suggest.Hint(Text(v), param.Type.choices))
	case v.IsTable() && param.Type.copied:
		return copyTable(c.t, v.AsTable()).Value()
	default:
		return v
	}
	return value.Value{}
}

func copyTable(t *vm.Thread, table *value.Table) *value.Table {
	charge(t, entries(table))
	copied := value.NewTable(table.Len(), 0)
	for key, item := range table.All() {
		copied.Set(key, item)
	}
	return copied
}

func (c call) readOptions(t *value.Table, positional int) {
	for key, v := range t.All() {
		if wholeFrom(1)(key) && int(key.Float()) <= positional {
			continue
		}
		charge(c.t, 1)
		name := Text(key)
		known := slices.IndexFunc(c.Options, func(p Param) bool { return p.Name == name })
		switch {
		case name == "name":
			c.node.Name = Text(c.checked(Param{Type: text}, v, "name"))
		case known >= 0:
			c.node.Options = append(c.node.Options, Option{name, c.checked(c.Options[known], v, name)})
		case c.Open && name != "":
			c.node.Options = append(c.node.Options, Option{name, v})
		default:
			c.refuseOption(key, v)
		}
	}
	for _, param := range c.Options {
		if !param.Optional && t.GetString(param.Name).IsNil() {
			c.checked(param, value.Value{}, "the option "+param.Name)
		}
	}
}

func (c call) refuseOption(key, v value.Value) {
	names := []string{"name"}
	for _, param := range c.Options {
		names = append(names, param.Name)
	}
	hint := suggest.Hint(Text(key), names)
	if slices.ContainsFunc(c.Values, func(p Param) bool { return p.Name == Text(key) }) {
		hint = fmt.Sprintf("; give the %s without a name", Text(key))
	} else if _, isNode := v.Object().(*Node); isNode && isText(key) && (c.Kind.Is(NamesChildren) || c.Kind == KindStates) {
		hint = fmt.Sprintf("; list the child without a key, and give it name = %s", value.Describe(key))
	} else if hint == "" {
		hint = fmt.Sprintf("; it takes %s", words.List(names))
	}
	c.refuse(CodeUnknownOption, "there is no option %s%s", value.Describe(key), hint)
}

func (c call) readChildren(t *value.Table, positional int) {
	given := max(0, positional-len(c.Values))
	want, fixed := c.Shape.Count()
	if !fixed {
		want = given
	}
	if c.Shape == MaybeFact {
		want = min(given, 1)
	}
	if c.Shape == Children && given == 0 {
		c.refuse(CodeChildCount, "it has no children; give it at least one")
		c.giveUp()
	}
	switch {
	case given > want && want == 0:
		c.refuse(CodeChildCount, "it takes no children, but item %d is %s", len(c.Values)+1, value.Describe(t.GetInt(len(c.Values)+1)))
	case given > want && c.Kind == KindDuring && t.GetInt(1).IsFunction():
		c.refuse(CodeChildCount, "it takes one child, but has %d; give a function as start, update or stop", given)
	case given > want:
		c.refuse(CodeChildCount, "it takes %s, but has %d; put several in a bt.sequence", c.Shape.Wanted(), given)
	case given < want:
		c.refuse(CodeChildCount, "it takes %s, but has %d", c.Shape.Wanted(), given)
	}
	for k := range want {
		child := &Node{Kind: Broken, File: c.node.File, Line: c.node.Line, size: 1, depth: 1}
		v := t.GetInt(len(c.Values) + k + 1)
		if k < given {
			if node, ok := From(v); ok {
				child = node
			} else {
				c.refuseChild(k+1, v)
			}
		}
		c.node.Children = append(c.node.Children, child)
	}
}

// Count returns how many children the shape takes, if that is fixed.
func (s Shape) Count() (count int, fixed bool) { return int(s), s <= FactAndChild }

// Wanted completes "it takes ...".
func (s Shape) Wanted() string {
	return [...]string{"no children", "one child", "a fact and one child", "one child or more", "any children", "one fact at most"}[s]
}

func (c call) refuseChild(place int, v value.Value) {
	switch {
	case v.IsNil():
		c.refuse(CodeMissing, "child %d is nil; look for a misspelled field, a local that is set later, or a function that returns nothing", place)
	case v.IsFunction():
		c.refuse(CodeWrongType, "child %d is a built-in function; a constructor needs its braces, as in bt.idle {}", place)
	case Key(v) != "":
		c.refuse(CodeWrongType, "child %d is a bt.key, which is a value and no node; to test the key, use bt.compare", place)
	case v.IsTable():
		c.refuse(CodeWrongType, "child %d is a plain table; put a constructor such as bt.sequence before its brace", place)
	case isText(v) && place == 1 && c.node.Name == "":
		c.refuse(CodeWrongType, "child 1 must be a node or a function, but is %s; to name this node, write name = %[1]s", value.Describe(v))
	default:
		c.refuse(CodeWrongType, "child %d must be a node or a function, but is %s", place, value.Describe(v))
	}
}

func (c call) checkCombination() {
	n := c.node
	switch {
	case n.Option("reactive") == value.Bool(true) && Text(n.Option("abort")) == "lower_priority":
		c.refuse(CodeWrongType, "reactive and abort are two ways to interrupt; keep one")
	case n.Option("reactive") == value.Bool(true) && n.Option("resume") == value.Bool(true):
		c.refuse(CodeWrongType, "a reactive sequence always starts from its first child, so it cannot resume; keep one")
	case c.Kind.Is(JoinsFacts) && !n.Option("every").IsNil() && n.Option("reactive") != value.Bool(true):
		c.refuse(CodeWrongType, "every says how often it looks again from its first child; add reactive = true")
	case c.Kind == KindGo && (len(n.Children) > 0) == (!n.Option("on").IsNil()):
		c.refuse(CodeChildCount, `it takes either a fact or an event, as in on = "hit"; give it one of the two`)
	case c.Kind == KindGo && len(n.Children) > 0 && !n.Option("into").IsNil():
		c.refuse(CodeUnknownOption, "into stores the payload of an event, but this waits for a fact; remove it")
	case (c.Kind == KindSet || c.Kind == KindRequest) && holdsKey(c.t, n.Value(1)):
		c.refuse(CodeWrongType, "bt.key stands for a whole value, not for a part of a table; build the table in a function")
	case c.Kind == KindTree && (holdsKey(c.t, n.Option("blackboard")) || holdsKey(c.t, n.Option("shared"))):
		c.refuse(CodeWrongType, "a first value cannot be a bt.key; copy the key with bt.set")
	case c.Kind.Is(Compares) && Key(n.Value(2)) == "":
		operator, against := Text(n.Value(1)), n.Value(2)
		if operator != "" && operator != "==" && operator != "~=" && !against.IsNumber() && !against.IsString() {
			c.refuse(CodeWrongType, "%s needs a number or a string to compare with, but has %s", operator, value.Describe(against))
		}
	}
}

// From returns the node that v stands for: a node, or a function written in Lua.
func From(v value.Value) (*Node, bool) {
	if fn := v.Function(); fn != nil && vm.CodeOf(fn).Proto != nil {
		file, line := fn.Code.Position()
		return &Node{Kind: Bare, File: file, Line: line, Values: []value.Value{v}, size: 1, depth: 1}, true
	}
	node, ok := v.Object().(*Node)
	return node, ok && node.Kind != keyKind
}
