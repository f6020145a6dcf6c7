package sandbox

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// Object is a comparable Go value that Lua sees as userdata: its Type is lua.LTUserData, and its String,
// which must show no address, is its tostring. Equal Go values are one Lua value.
//
// It may also have any of these methods:
//
//	SetIndex(L *lua.LState, key, value lua.LValue)
//	Arith(L *lua.LState, op string, a, b lua.LValue) lua.LValue // "+", "-", "*", "/", "%", "^" or "neg"; nil if unsupported
//	Call(L *lua.LState) int                                     // the object is argument 1
//	Entries(L *lua.LState) *lua.LTable                          // what pairs iterates
//	Holds() []lua.LValue                                        // what freezing and sizing must reach
type Object interface {
	lua.LValue
	TypeName() string
	Index(L *lua.LState, key lua.LValue) lua.LValue
}

type (
	settable interface {
		SetIndex(L *lua.LState, key, value lua.LValue)
	}
	operand interface {
		Arith(L *lua.LState, op string, a, b lua.LValue) lua.LValue
	}
	callable   interface{ Call(L *lua.LState) int }
	enumerable interface {
		Entries(L *lua.LState) *lua.LTable
	}
)

// TypeName returns Lua's name for the type of v, or an Object's own.
func TypeName(v lua.LValue) string {
	if object, ok := v.(Object); ok {
		return object.TypeName()
	}
	return v.Type().String()
}

// The metatables of the types other than table. They are never written, and scripts cannot get them.
var (
	plainMetatable  = newTypeMetatable(false)
	objectMetatable = newTypeMetatable(true)
)

func newTypeMetatable(withArithmetic bool) *lua.LTable {
	mt := NewTable(0, 0)
	mt.RawSetString("__index", goFunction(indexValue))
	mt.RawSetString("__newindex", goFunction(storeGuard))
	mt.RawSetString("__call", goFunction(callValue))
	mt.RawSetString("__len", goFunction(measureValue))
	for _, e := range arithmeticEvents {
		if withArithmetic || e.op == "neg" {
			mt.RawSetString(e.event, goFunction(func(L *lua.LState) int {
				return pushAll(L, arithmetic(L, e.op, e.event, L.Get(1), L.Get(-1)))
			}))
		}
	}
	return mt
}

func (vm *VM) setTypeMetatables() {
	for _, sample := range []lua.LValue{lua.LNil, lua.LTrue, lua.LNumber(0), nextFunction} {
		vm.L.SetMetatable(sample, plainMetatable)
	}
	vm.L.SetMetatable(thrown{}, objectMetatable)
	vm.stringMeta = NewTable(0, 0)
	objectMetatable.ForEach(vm.stringMeta.RawSet)
	vm.L.SetMetatable(lua.LString(""), vm.stringMeta)
}

func indexValue(L *lua.LState) int {
	object, ok := L.Get(1).(Object)
	if !ok {
		raiseIndex(L, L.Get(1), L.Get(2))
	}
	L.Push(object.Index(L, L.Get(2)))
	return 1
}

func raiseIndex(L *lua.LState, v, key lua.LValue) {
	name, _ := key.(lua.LString)
	raiseAttempt(L, "index", v, syntax.Failure{Op: "index", Key: string(name)})
}

func raiseAttempt(L *lua.LState, verb string, v lua.LValue, f syntax.Failure) {
	Raisef(L, "%s", From(L).attempt(verb, TypeName(v), f))
}

func callValue(L *lua.LState) int {
	object, ok := L.Get(1).(callable)
	if !ok {
		raiseAttempt(L, "call", L.Get(1), syntax.Failure{Op: "call"})
	}
	return object.Call(L)
}

func measureValue(L *lua.LState) int {
	raiseAttempt(L, "get length of", L.Get(1), syntax.Failure{Op: "#"})
	return 0
}

// arithmetic applies an operator to any two values. For "neg" both are the operand.
func arithmetic(L *lua.LState, op, event string, a, b lua.LValue) lua.LValue {
	x, leftIsNumber := toNumber(L, a)
	y, rightIsNumber := toNumber(L, b)
	switch {
	case leftIsNumber && op == "neg":
		return lua.LNumber(-x)
	case leftIsNumber && rightIsNumber:
		return lua.LNumber(syntax.Arith(op, x, y))
	}
	for _, v := range [...]lua.LValue{a, b} {
		if object, ok := v.(operand); ok {
			if result := object.Arith(L, op, a, b); result != nil {
				return result
			}
		} else if handler := metamethod(v, event); handler != lua.LNil {
			return callForOne(L, handler, a, b)
		}
	}
	left, right := TypeName(a), TypeName(b)
	_, leftIsOperand := a.(operand)
	_, rightIsOperand := b.(operand)
	switch {
	case leftIsOperand && b == lua.LNil, leftIsNumber && !rightIsOperand:
		left = "number"
	case op != "neg" && a != lua.LNil && (leftIsOperand || rightIsOperand):
		Raisef(L, "attempt to perform arithmetic that is not defined: %s %s %s", left, op, right)
	}
	Raisef(L, "%s", From(L).arithmeticMessage(op, left, right))
	return nil
}

// metamethod returns a table's handler for an event, or nil.
func metamethod(v lua.LValue, event string) lua.LValue {
	if t, ok := v.(*lua.LTable); ok {
		if mt, ok := Metatable(t).(*lua.LTable); ok {
			return mt.RawGetString(event)
		}
	}
	return lua.LNil
}

func callForOne(L *lua.LState, fn lua.LValue, args ...lua.LValue) lua.LValue {
	L.Push(fn)
	L.Call(pushAll(L, args...), 1)
	result := L.Get(-1)
	L.Pop(1)
	return result
}
