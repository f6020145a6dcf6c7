package luatest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// A failure shows so much of a string or a list, and so many steps of the way to a difference.
const shownBytes, shownItems, shownSteps = 2000, 100, 12

// assertion is the cause of a failed check.
type assertion string

func (a assertion) Error() string { return string(a) }

func fail(t *vm.Thread, note value.Value, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if text, ok := note.Text(); ok {
		message = text + ": " + message
	} else if !note.IsNil() {
		message = value.Describe(note) + ": " + message
	}
	t.Raise(assertion(message))
}

// show is value.Describe with room for long strings and lists.
func show(v value.Value) string {
	if text, ok := v.Text(); ok && len(text) <= shownBytes {
		return strconv.Quote(text)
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

func equal(t *vm.Thread, args vm.Args) value.Value {
	got, want := args.Get(1), args.Get(2)
	d := difference(t, got, want)
	switch {
	case d == nil:
	case d.parent == nil:
		fail(t, args.Get(3), "%s", d.gotAndWant())
	default:
		fail(t, args.Get(3), "got %s, want %s; at %s: %s", show(got), show(want), d.path(), d.gotAndWant())
	}
	return value.None()
}

func contains(t *vm.Thread, args vm.Args) value.Value {
	item, found := args.Get(2), false
	if whole, isText := args.Get(1).Text(); isText {
		part, ok := item.Text()
		if !ok {
			t.Raise(luahost.Wrong(item, "what t.contains looks for in a string", "a string"))
		}
		luahost.Charge(t, len(whole)/bytesPerInstruction, 0)
		found = strings.Contains(whole, part)
	} else {
		found = slices.ContainsFunc(tree.List(args.Get(1)), func(v value.Value) bool { return difference(t, v, item) == nil })
	}
	if !found {
		fail(t, args.Get(3), "%s does not contain %s", show(args.Get(1)), show(item))
	}
	return value.None()
}

func raises(t *vm.Thread, args vm.Args) value.Value {
	fn, text := args.Get(1), args.Get(2)
	if !fn.IsFunction() || !text.IsNil() && !text.IsString() {
		t.Raisef(`t.raises takes a function and a part of its error, as in t.raises(function() ... end, "no such")`)
	}
	switch _, raised := t.Protect(fn); {
	case raised == nil:
		fail(t, value.Value{}, "the function raised no error")
	case raised.Limit != "":
		t.Raise(raised)
	case !strings.Contains(vm.Text(raised), tree.Text(text)):
		fail(t, value.Value{}, "the error %s does not contain %s", show(value.String(vm.Text(raised))), show(text))
	}
	return value.None()
}

// valuePair is two values that ought to be equal, and the key at which their parents hold them.
type valuePair struct {
	got, want, key value.Value
	parent         *valuePair
}

const valuePairBytes = 64

// difference compares deeply, and returns the first place that differs, or nil. NaN equals itself.
func difference(t *vm.Thread, got, want value.Value) *valuePair {
	seen := map[[2]*value.Table]bool{}
	for queue := []*valuePair{{got: got, want: want}}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		luahost.Charge(t, 1, 0)
		if same(p.got, p.want) {
			continue
		}
		a, gotTable := p.got.Table()
		b, wantTable := p.want.Table()
		if !gotTable || !wantTable {
			return p
		}
		if !seen[[2]*value.Table{a, b}] {
			seen[[2]*value.Table{a, b}] = true
			queue = append(queue, p.unequalEntries(t, a, b)...)
		}
	}
	return nil
}

func same(a, b value.Value) bool { return a.RawEqual(b) || a.Same(b) }

func (p *valuePair) unequalEntries(t *vm.Thread, a, b *value.Table) (entries []*valuePair) {
	for _, table := range []*value.Table{a, b} {
		for key := range table.All() {
			luahost.Charge(t, 1, 0)
			if got, want := a.Get(key), b.Get(key); (table == a || got.IsNil()) && !same(got, want) {
				luahost.Charge(t, 0, valuePairBytes)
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

func exactly(v value.Value) string {
	if n, ok := v.Number(); ok {
		return fmt.Sprint(n)
	}
	if vec, ok := v.Vec(); ok {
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
