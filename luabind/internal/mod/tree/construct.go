package tree

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// call is one constructor call being checked.
type call struct {
	*Constructor
	module *Module
	L      *lua.LState
	node   *Node
}

func (c call) refuse(code, format string, args ...any) {
	c.module.report(c.L, c.node, code, "bt."+string(c.Kind)+": "+fmt.Sprintf(format, args...))
}

func (c call) construct() {
	t, ok := c.L.Get(1).(*lua.LTable)
	if !ok || c.L.GetTop() > 1 {
		c.refuse(CodeWrongType, "it takes one table; write bt.%s { ... } with braces", c.Kind)
		c.node.Kind = Broken
		return
	}
	positional := sandbox.ArrayLen(t)
	charge(c.L, positional)
	c.readOptions(t, positional)
	for i, param := range c.Values {
		c.node.Values = append(c.node.Values, c.checked(param, t.RawGetInt(i+1), "its "+param.Name))
	}
	c.readChildren(t, positional)
	c.checkCombination()
}

// checked returns v, or nil if it was refused. Lists and records are copied, as nodes are immutable.
func (c call) checked(param Param, v lua.LValue, what string) lua.LValue {
	switch {
	case v == lua.LNil && !param.Optional:
		c.refuse(CodeMissing, "%s is missing or nil; it must be %s", what, param.Type.Wanted)
	case v != lua.LNil && !param.Type.Accepts(v):
		c.refuse(CodeWrongType, "%s must be %s, but is %s%s", what, param.Type.Wanted, value.Describe(v), suggest.Hint(Text(v), param.Type.choices))
	case is[*lua.LTable](v) && param.Type.copied:
		return copyTable(c.L, v.(*lua.LTable))
	default:
		return v
	}
	return lua.LNil
}

func copyTable(L *lua.LState, t *lua.LTable) *lua.LTable {
	charge(L, entries(t))
	copied := sandbox.NewTable(t.Len(), 0)
	for key, item := t.Next(lua.LNil); key != lua.LNil; key, item = t.Next(key) {
		sandbox.Set(copied, key, item)
	}
	return copied
}

func (c call) readOptions(t *lua.LTable, positional int) {
	for key, v := t.Next(lua.LNil); key != lua.LNil; key, v = t.Next(key) {
		if n, ok := key.(lua.LNumber); ok && wholeFrom(1)(key) && int(n) <= positional {
			continue
		}
		charge(c.L, 1)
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
			c.refuseOption(key)
		}
	}
	for _, param := range c.Options {
		if !param.Optional && t.RawGetString(param.Name) == lua.LNil {
			c.checked(param, lua.LNil, "the option "+param.Name)
		}
	}
}

func (c call) refuseOption(key lua.LValue) {
	names := []string{"name"}
	for _, param := range c.Options {
		names = append(names, param.Name)
	}
	hint := suggest.Hint(Text(key), names)
	if slices.ContainsFunc(c.Values, func(p Param) bool { return p.Name == Text(key) }) {
		hint = fmt.Sprintf("; give the %s without a name", Text(key))
	} else if hint == "" {
		hint = fmt.Sprintf("; it takes %s", words.List(names))
	}
	c.refuse(CodeUnknownOption, "there is no option %s%s", value.Describe(key), hint)
}

func (c call) readChildren(t *lua.LTable, positional int) {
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
		c.node.Kind = Broken
	}
	switch {
	case given > want && want == 0:
		c.refuse(CodeChildCount, "it takes no children, but item %d is %s", len(c.Values)+1, value.Describe(t.RawGetInt(len(c.Values)+1)))
	case given > want:
		c.refuse(CodeChildCount, "it takes %s, but has %d; put several in a bt.sequence", c.Shape.Wanted(), given)
	case given < want:
		c.refuse(CodeChildCount, "it takes %s, but has %d", c.Shape.Wanted(), given)
	}
	for k := range want {
		child := &Node{Kind: Broken, File: c.node.File, Line: c.node.Line, size: 1, depth: 1}
		v := t.RawGetInt(len(c.Values) + k + 1)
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

func (c call) refuseChild(place int, v lua.LValue) {
	switch v := v.(type) {
	case *lua.LNilType:
		c.refuse(CodeMissing, "child %d is nil; look for a misspelled field, a local that is set later, or a function that returns nothing", place)
	case *lua.LFunction:
		c.refuse(CodeWrongType, "child %d is a built-in function; a constructor needs its braces, as in bt.idle {}", place)
	case *Node:
		c.refuse(CodeWrongType, "child %d is a bt.key, which is a value and no node; to test the key, use bt.compare", place)
	case *lua.LTable:
		c.refuse(CodeWrongType, "child %d is a plain table; put a constructor such as bt.sequence before its brace", place)
	default:
		c.refuse(CodeWrongType, "child %d must be a node or a function, but is %s", place, value.Describe(v))
	}
}

func (c call) checkCombination() {
	n := c.node
	switch {
	case n.Option("reactive") == lua.LTrue && n.Option("abort") == lua.LString("lower_priority"):
		c.refuse(CodeWrongType, "reactive and abort are two ways to interrupt; keep one")
	case n.Option("reactive") == lua.LTrue && n.Option("resume") == lua.LTrue:
		c.refuse(CodeWrongType, "a reactive sequence always starts from its first child, so it cannot resume; keep one")
	case c.Kind.Is(JoinsFacts) && n.Option("every") != lua.LNil && n.Option("reactive") != lua.LTrue:
		c.refuse(CodeWrongType, "every says how often it looks again from its first child; add reactive = true")
	case c.Kind == KindGo && (len(n.Children) > 0) == (n.Option("on") != lua.LNil):
		c.refuse(CodeChildCount, `it takes either a fact or an event, as in on = "hit"; give it one of the two`)
	case c.Kind == KindGo && len(n.Children) > 0 && n.Option("into") != lua.LNil:
		c.refuse(CodeUnknownOption, "into stores the payload of an event, but this waits for a fact; remove it")
	case (c.Kind == KindSet || c.Kind == KindRequest) && holdsKey(n.Value(1)):
		c.refuse(CodeWrongType, "bt.key stands for a whole value, not for a part of a table; build the table in a function")
	case c.Kind.Is(Compares) && Key(n.Value(2)) == "":
		operator, against := Text(n.Value(1)), n.Value(2)
		if operator != "" && operator != "==" && operator != "~=" && !is[lua.LNumber](against) && !is[lua.LString](against) {
			c.refuse(CodeWrongType, "%s needs a number or a string to compare with, but has %s", operator, value.Describe(against))
		}
	}
}

// From returns the node that v stands for: a node, or a function written in Lua.
func From(v lua.LValue) (*Node, bool) {
	if fn, ok := v.(*lua.LFunction); ok && !fn.IsG {
		return &Node{Kind: Bare, File: fn.Proto.SourceName, Line: fn.Proto.LineDefined, Values: []lua.LValue{fn}, size: 1, depth: 1}, true
	}
	node, ok := v.(*Node)
	return node, ok && node.Kind != keyKind
}
