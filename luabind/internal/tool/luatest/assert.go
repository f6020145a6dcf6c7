package luatest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// A failure shows so much of a string or a list, and so many steps of the way to a difference.
const shownBytes, shownItems, shownSteps = 2000, 100, 12

// assertion is the cause of a failed check.
type assertion string

func (a assertion) Error() string { return string(a) }

func fail(L *lua.LState, note lua.LValue, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if text, ok := note.(lua.LString); ok {
		message = string(text) + ": " + message
	} else if note != lua.LNil {
		message = value.Describe(note) + ": " + message
	}
	sandbox.Raise(L, assertion(message))
}

// show is value.Describe with room for long strings and lists.
func show(v lua.LValue) string {
	if text, ok := v.(lua.LString); ok && len(text) <= shownBytes {
		return strconv.Quote(string(text))
	}
	items := tree.List(v)
	if len(items) == 0 || len(items) > shownItems || len(tree.Fields(v)) > 0 {
		return value.Describe(v)
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = value.Describe(item)
	}
	return "{ " + strings.Join(texts, ", ") + " }"
}

func equal(L *lua.LState) int {
	got, want := L.Get(1), L.Get(2)
	d := difference(L, got, want)
	switch {
	case d == nil:
	case d.parent == nil:
		fail(L, L.Get(3), "%s", d.gotAndWant())
	default:
		fail(L, L.Get(3), "got %s, want %s; at %s: %s", show(got), show(want), d.path(), d.gotAndWant())
	}
	return 0
}

func contains(L *lua.LState) int {
	item, found := L.Get(2), false
	switch whole := L.Get(1).(type) {
	case lua.LString:
		part, ok := item.(lua.LString)
		if !ok {
			sandbox.Raise(L, luahost.Wrong(item, "what t.contains looks for in a string", "a string"))
		}
		luahost.Charge(L, len(whole)/bytesPerInstruction, 0)
		found = strings.Contains(string(whole), string(part))
	case *lua.LTable:
		found = slices.ContainsFunc(tree.List(whole), func(v lua.LValue) bool { return difference(L, v, item) == nil })
	}
	if !found {
		fail(L, L.Get(3), "%s does not contain %s", show(L.Get(1)), show(item))
	}
	return 0
}

func raises(L *lua.LState) int {
	fn, text := L.Get(1), L.Get(2)
	if fn.Type() != lua.LTFunction || text != lua.LNil && text.Type() != lua.LTString {
		sandbox.Raisef(L, `t.raises takes a function and a part of its error, as in t.raises(function() ... end, "no such")`)
	}
	switch _, raised := sandbox.From(L).Call(fn); {
	case raised == nil:
		fail(L, lua.LNil, "the function raised no error")
	case raised.Limit != "":
		sandbox.Raise(L, raised)
	case !strings.Contains(raised.Error(), tree.Text(text)):
		fail(L, lua.LNil, "the error %s does not contain %s", show(lua.LString(raised.Error())), show(text))
	}
	return 0
}

// valuePair is two values that ought to be equal, and the key at which their parents hold them.
type valuePair struct {
	got, want, key lua.LValue
	parent         *valuePair
}

const valuePairBytes = 64

// difference compares deeply, and returns the first place that differs, or nil. NaN equals itself.
func difference(L *lua.LState, got, want lua.LValue) *valuePair {
	seen := map[[2]*lua.LTable]bool{}
	for queue := []*valuePair{{got: got, want: want}}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		luahost.Charge(L, 1, 0)
		if same(p.got, p.want) {
			continue
		}
		a, gotTable := p.got.(*lua.LTable)
		b, wantTable := p.want.(*lua.LTable)
		if !gotTable || !wantTable {
			return p
		}
		if !seen[[2]*lua.LTable{a, b}] {
			seen[[2]*lua.LTable{a, b}] = true
			queue = append(queue, p.unequalEntries(L, a, b)...)
		}
	}
	return nil
}

func same(a, b lua.LValue) bool {
	x, y := value.FromLua(a), value.FromLua(b)
	return x.RawEqual(y) || x.Same(y)
}

func (p *valuePair) unequalEntries(L *lua.LState, a, b *lua.LTable) (entries []*valuePair) {
	for _, t := range []*lua.LTable{a, b} {
		for key, _ := sandbox.Next(t, lua.LNil); key != lua.LNil; key, _ = sandbox.Next(t, key) {
			luahost.Charge(L, 1, 0)
			if got, want := sandbox.Get(a, key), sandbox.Get(b, key); (t == a || got == lua.LNil) && !same(got, want) {
				luahost.Charge(L, 0, valuePairBytes)
				entries = append(entries, &valuePair{got, want, key, p})
			}
		}
	}
	return entries
}

// gotAndWant shows both values, with all their digits if they would look alike.
func (p *valuePair) gotAndWant() string {
	got, want := show(p.got), show(p.want)
	if got == want {
		got, want = exactly(p.got), exactly(p.want)
	}
	return fmt.Sprintf("got %s, want %s", got, want)
}

func exactly(v lua.LValue) string {
	if n, ok := v.(lua.LNumber); ok {
		return fmt.Sprint(float64(n))
	}
	if vec, ok := value.FromLua(v).Vec(); ok {
		return fmt.Sprintf("vec(%v, %v, %v)", vec.X, vec.Y, vec.Z)
	}
	return show(v)
}

func (p *valuePair) path() (path string) {
	for steps := 0; p.parent != nil; p, steps = p.parent, steps+1 {
		switch name := tree.Text(p.key); {
		case steps == shownSteps:
			return "..." + path
		case value.IsShortWord(name):
			path = "." + name + path
		default:
			path = "[" + value.Describe(p.key) + "]" + path
		}
	}
	return path
}
