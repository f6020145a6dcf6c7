package interp

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// guard makes a function for gopher-lua to call. It returns how many results it has pushed.
func guard(run func(f *fiber) int) *lua.LFunction {
	return &lua.LFunction{IsG: true, GFunction: func(L *lua.LState) int { return run(L.Context().(*fiber)) }}
}

// guards are the functions that repaired code calls; syntax.Guards gives their contracts.
var guards = &syntax.Guards{
	Store:     guard(store),
	NewCell:   guard(newCell),
	SetCell:   guard(setCell),
	Concat:    guard(func(f *fiber) int { return f.push(f.t.Concat(f.args(1))) }),
	Mod:       guard(func(f *fiber) int { return f.arith(vm.Modulo) }),
	Power:     guard(func(f *fiber) int { f.waive(3); return f.arith(vm.Power) }),
	Compare:   guard(compare),
	Spread:    guard(spread),
	Arg:       guard(argTable),
	Closure:   closureGuard,
	Construct: constructorGuard,
}

func newMetatable() *lua.LTable { return (*lua.LState).CreateTable(nil, 0, 2) }

// metatable is that of every type. It is never written once it is made, and scripts cannot get it.
var metatable = newMetatable()

func init() {
	for event, run := range map[string]func(f *fiber) int{
		"__index": index,
		"__call":  callOther,
		"__unm":   negate,
		"__len":   func(f *fiber) int { return f.push(f.t.Length(f.arg(1))) },
		"__add":   func(f *fiber) int { return f.arith(vm.Add) },
		"__sub":   func(f *fiber) int { return f.arith(vm.Subtract) },
		"__mul":   func(f *fiber) int { return f.arith(vm.Multiply) },
		"__div":   func(f *fiber) int { return f.arith(vm.Divide) },
		"__eq":    func(f *fiber) int { return f.push(value.Bool(f.t.Equal(f.arg(1), f.arg(2)))) },
		"__lt":    func(f *fiber) int { return f.push(value.Bool(f.t.Less(f.arg(1), f.arg(2), false))) },
		"__le":    func(f *fiber) int { return f.push(value.Bool(f.t.Less(f.arg(1), f.arg(2), true))) },
	} {
		metatable.RawSetString(event, guard(run))
	}
}

func index(f *fiber) int {
	key := f.arg(2)
	switch globals := f.L.Get(1).(type) {
	case *file:
		f.waive(1)
		env := globals.chunk.Env
		if v := env.Globals.GetName(key); !v.IsNil() {
			return f.push(v)
		}
		return f.push(env.Global(f.t, key))
	case probes:
		f.waive(1)
		return f.push(globals.chunk.Env.Globals.GetName(key))
	}
	object := f.operand(1)
	if object.IsString() {
		object = fileOf(topFrame(f.L).Parent.Fn).chunk.Env.Strings.Value()
	}
	return f.push(f.t.Index(object, key))
}

func store(f *fiber) int {
	if globals, ok := f.L.Get(1).(*file); ok {
		f.waive(1)
		globals.chunk.Env.SetGlobal(f.t, f.arg(2), f.arg(3))
	} else {
		f.t.SetIndex(f.operand(1), f.operand(2), f.arg(3))
	}
	return 0
}

func newCell(f *fiber) int {
	f.waive(4)
	f.t.Allocate(vm.CellBytes)
	f.L.Push(&cell{Held: f.arg(1).Keep()})
	return 1
}

func setCell(f *fiber) int {
	f.waive(4)
	f.t.SetCell((*value.Cell)(f.L.Get(1).(*cell)), f.L.Get(2).String(), f.arg(3))
	return 0
}

// negate also reads a cell.
func negate(f *fiber) int {
	if c, ok := f.L.Get(1).(*cell); ok {
		f.waive(1)
		return f.push(c.Held)
	}
	return f.push(f.t.Arith(vm.Negate, f.arg(1), f.arg(1)))
}

func (f *fiber) arith(op vm.Op) int { return f.push(f.t.Arith(op, f.operand(1), f.arg(2))) }

func compare(f *fiber) int {
	f.waive(4)
	a, b, result := f.operand(2), f.arg(3), false
	switch op := f.L.Get(1).String(); op {
	case "==", "~=":
		result = f.t.Equal(a, b) == (op == "==")
	case "<", "<=":
		result = f.t.Less(a, b, op == "<=")
	default:
		result = f.t.Less(b, a, op == ">=")
	}
	return f.push(value.Bool(result))
}

func spread(f *fiber) int {
	f.t.ChargeValues(f.L.GetTop())
	return f.L.GetTop()
}

var countKey = value.String("n")

func argTable(f *fiber) int {
	items := f.args(1)
	f.t.ChargeValues(len(items))
	return f.push(f.t.NewTable(items, []value.Value{countKey, value.Int(len(items))}).Value())
}
