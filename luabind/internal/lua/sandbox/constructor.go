package sandbox

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// builder collects the fields of a constructor.
type builder struct {
	positional []lua.LValue
	keyed      []lua.LValue // keys and values in turn
	next       *lua.LFunction
}

func (*builder) String() string        { return "constructor" }
func (*builder) Type() lua.LValueType  { return lua.LTUserData }
func (b *builder) Holds() []lua.LValue { return slices.Concat(b.positional, b.keyed) }

func (b *builder) add(L *lua.LState) int {
	chargeValues(L, L.GetTop())
	arg := 2
	for _, letter := range L.Get(1).String() {
		switch letter {
		case syntax.Positional:
			b.positional = append(b.positional, L.Get(arg))
			arg++
		case syntax.Keyed:
			b.keyed = append(b.keyed, L.Get(arg), L.Get(arg+1))
			arg += 2
		case syntax.Finish:
			b.positional = appendValues(b.positional, L, arg)
			return pushAll(L, b.finish(L))
		}
	}
	if b.next == nil {
		b.next = L.NewClosure(b.add, b) // a task may wait here, and the upvalue lets a Sizer find b
	}
	return pushAll(L, b.next)
}

// finish makes the table. A positional value wins over a key for the same place.
func (b *builder) finish(L *lua.LState) *lua.LTable {
	vm := From(L)
	must(L, vm.charge(syntax.TableBytes+len(b.positional)*syntax.SlotBytes))
	t := NewTable(len(b.positional), len(b.keyed)/2)
	for i, value := range b.positional {
		t.RawSetInt(i+1, value)
	}
	for pair := range slices.Chunk(b.keyed, 2) {
		if index, ok := arrayIndex(pair[0]); !ok || index > len(b.positional) {
			must(L, vm.Store(t, pair[0], pair[1]))
		}
	}
	return t
}
