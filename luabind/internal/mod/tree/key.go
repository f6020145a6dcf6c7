package tree

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// keyKind is the Kind of what bt.key returns: a Node that holds the key's name, and can be no child.
const keyKind = "key"

// NewKey returns what bt.key does.
func NewKey(name string) *Node { return &Node{Kind: keyKind, Name: name} }

// keyFunction is bt.key.
func keyFunction(L *lua.LState) int {
	key := NewKey(Text(L.Get(1)))
	charge(L, 1)
	if key.Name == "" || L.GetTop() > 1 {
		sandbox.Raise(L, &sandbox.Error{Code: CodeWrongType, Message: `bt.key: it takes the name of a blackboard key, as in bt.key "hp", but got ` + value.Describe(L.Get(1))})
	}
	L.Push(key)
	return 1
}

// Key returns the name in a bt.key, or "" for any other value.
func Key(v lua.LValue) string {
	if n, ok := v.(*Node); ok && n.Kind == keyKind {
		return n.Name
	}
	return ""
}

// KeyOrText is Key for a place where a plain string names a key too.
func KeyOrText(v lua.LValue) string { return Key(v) + Text(v) }

// isFromAgent reports whether v names a key, or is a function. A number in quotes is
// taken for a mistake.
func isFromAgent(v lua.LValue) bool {
	if is[*lua.LFunction](v) {
		return true
	}
	_, err := strconv.ParseFloat(Text(v), 64)
	return KeyOrText(v) != "" && (err != nil || !strings.ContainsAny(Text(v), "0123456789"))
}

// fromAgent lets a key or a function stand for a number.
func fromAgent(t Type) Type {
	constant := t.Accepts
	t.Accepts = func(v lua.LValue) bool { return constant(v) || isFromAgent(v) }
	t.Wanted, t.FromAgent = t.Wanted+", or a key's name or a function", true
	return t
}

// orKey lets a bt.key stand for a value.
func orKey(t Type) Type {
	constant := t.Accepts
	t.Accepts = func(v lua.LValue) bool { return constant(v) || Key(v) != "" }
	return t
}

// holdsKey reports whether v is a table with a bt.key among its own values.
func holdsKey(v lua.LValue) bool {
	for _, field := range Fields(v) {
		if Key(field.Value) != "" {
			return true
		}
	}
	for _, item := range List(v) {
		if Key(item) != "" {
			return true
		}
	}
	return false
}
