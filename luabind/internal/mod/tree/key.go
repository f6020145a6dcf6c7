package tree

import (
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// keyKind is the Kind of what bt.key returns: a Node that holds the key's name, and can be no child.
const keyKind = "key"

// NewKey returns what bt.key does.
func NewKey(name string) *Node { return &Node{Kind: keyKind, Name: name} }

// keyFunction is bt.key.
func keyFunction(t *vm.Thread, args vm.Args) value.Value {
	key := NewKey(Text(args.Get(1)))
	charge(t, 1)
	if key.Name == "" || args.Len() > 1 {
		t.Raise(&vm.Error{Code: CodeWrongType, Message: `bt.key: it takes the name of a blackboard key, as in bt.key "hp", but got ` + value.Describe(args.Get(1))})
	}
	return value.FromObject(key)
}

// Key returns the name in a bt.key, or "" for any other value.
func Key(v value.Value) string {
	if n, ok := v.Object().(*Node); ok && n.Kind == keyKind {
		return n.Name
	}
	return ""
}

// KeyOrText is Key for a place where a plain string names a key too.
func KeyOrText(v value.Value) string { return Key(v) + Text(v) }

// isFromAgent reports whether v names a key, or is a function. A number in quotes is
// taken for a mistake.
func isFromAgent(v value.Value) bool {
	if v.IsFunction() {
		return true
	}
	_, err := strconv.ParseFloat(Text(v), 64)
	return KeyOrText(v) != "" && (err != nil || !strings.ContainsAny(Text(v), "0123456789"))
}

// fromAgent lets a key or a function stand for a number.
func fromAgent(t Type) Type {
	constant := t.Accepts
	t.Accepts = func(v value.Value) bool { return constant(v) || isFromAgent(v) }
	t.Wanted, t.FromAgent = t.Wanted+", or a key's name or a function", true
	return t
}

// orKey lets a bt.key stand for a value.
func orKey(t Type) Type {
	constant := t.Accepts
	t.Accepts = func(v value.Value) bool { return constant(v) || Key(v) != "" }
	return t
}

// holdsKey reports whether v is a table with a bt.key among its values, however deep.
func holdsKey(t *vm.Thread, v value.Value) bool {
	if !v.IsTable() {
		return false
	}
	seen := map[value.Value]bool{v: true}
	for queue := []value.Value{v}; len(queue) > 0; queue = queue[1:] {
		for _, item := range queue[0].AsTable().All() {
			t.Spend(vm.StepsPerInstruction)
			if Key(item) != "" {
				return true
			}
			if item.IsTable() && !seen[item] {
				seen[item], queue = true, append(queue, item)
			}
		}
	}
	return false
}

// KeyIn returns the key that v names as a value of this type, or "".
func (t *Type) KeyIn(v value.Value) string {
	if t.textIsItself {
		return Key(v)
	}
	return KeyOrText(v)
}

func isClaim(v value.Value) bool {
	const longest = 256
	return v.IsFunction() || Key(v) != "" || score.Accepts(v) || Text(v) != "" && len(Text(v)) <= longest
}
