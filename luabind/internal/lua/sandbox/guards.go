package sandbox

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// guards are the functions that compiled code calls; syntax.Guards gives their contracts.
var guards = &syntax.Guards{
	Store:     goFunction(storeGuard),
	GetGlobal: goFunction(getGlobalGuard),
	SetGlobal: goFunction(setGlobalGuard),
	Upvalue:   goFunction(upvalueGuard),
	Concat:    goFunction(concatGuard),
	Mod:       goFunction(modGuard),
	Allocate:  goFunction(allocateGuard),
	Spread:    goFunction(spreadGuard),
	Arg:       goFunction(argGuard),
	Build:     goFunction(func(L *lua.LState) int { return new(builder).add(L) }),
}

// maxHandlerChain bounds a chain of __newindex tables.
const maxHandlerChain = 100

func storeGuard(L *lua.LState) int {
	assign(L, L.Get(1), L.Get(2), L.Get(3))
	return 0
}

// assign does target[key] = value.
func assign(L *lua.LState, target, key, value lua.LValue) {
	for range maxHandlerChain {
		t, ok := target.(*lua.LTable)
		if !ok {
			assignToObject(L, target, key, value)
			return
		}
		handler := metamethod(t, "__newindex")
		if handler == lua.LNil || Get(t, key) != lua.LNil {
			must(L, From(L).Store(t, key, value))
			return
		}
		if handler.Type() == lua.LTFunction {
			callForOne(L, handler, t, key, value)
			return
		}
		target = handler
	}
	Raisef(L, "loop in settable: the __newindex tables form a circle")
}

func assignToObject(L *lua.LState, target, key, value lua.LValue) {
	switch object := target.(type) {
	case settable:
		object.SetIndex(L, key, value)
	case Object:
		Raisef(L, "cannot set the field %s: a %s is read-only", describe(key), object.TypeName())
	default:
		raiseIndex(L, target, key)
	}
}

// callingFunction returns the Lua function that called a guard.
func callingFunction(L *lua.LState) *lua.LFunction {
	frame, _ := L.GetStack(1)
	fn, _ := L.GetInfo("f", frame, lua.LNil)
	return fn.(*lua.LFunction)
}

func getGlobalGuard(L *lua.LState) int {
	return pushAll(L, L.GetTable(callingFunction(L).Env, L.Get(1)))
}

func setGlobalGuard(L *lua.LState) int {
	globals, name, value := callingFunction(L).Env, L.Get(1), L.Get(2)
	must(L, From(L).Store(globals, name, value))
	if value == lua.LNil {
		definedAsNil(globals).RawSet(name, lua.LTrue)
	}
	return 0
}

func upvalueGuard(L *lua.LState) int {
	if frozen := From(L).env.frozenUpvalues; frozen != nil {
		fn, name := callingFunction(L), L.Get(1)
		if frozen[fn.Upvalues[slices.Index(fn.Proto.DbgUpvalues, name.String())]] {
			Raise(L, frozenError("the module-level variable "+describe(name)))
		}
	}
	return 0
}

// concatGuard works from the right, joining each run of strings and numbers at once.
func concatGuard(L *lua.LState) int {
	for top := L.GetTop(); top > 1; top = L.GetTop() {
		first := top + 1
		for first > 1 && lua.LVCanConvToString(L.Get(first-1)) {
			first--
		}
		var result lua.LValue
		if first < top {
			result = join(L, first, top)
		} else {
			first, result = top-1, concatByHandler(L, L.Get(top-1), L.Get(top))
		}
		L.SetTop(first)
		L.Replace(first, result)
	}
	return 1
}

func join(L *lua.LState, first, last int) lua.LValue {
	var few [8]string
	parts := few[:0]
	for i := first; i <= last; i++ {
		parts = append(parts, argText(L, L.Get(i)))
	}
	text, err := From(L).Join(parts)
	must(L, err)
	return lua.LString(text)
}

func concatByHandler(L *lua.LState, a, b lua.LValue) lua.LValue {
	for _, v := range [...]lua.LValue{a, b} {
		if handler := metamethod(v, "__concat"); handler != lua.LNil {
			return callForOne(L, handler, a, b)
		}
	}
	if lua.LVCanConvToString(a) {
		a = b
	}
	message := From(L).attempt("concatenate", TypeName(a), syntax.Failure{Op: ".."})
	if a != lua.LNil {
		message += "; wrap it in tostring()"
	}
	Raisef(L, "%s", message)
	return nil
}

func modGuard(L *lua.LState) int {
	a, b := L.Get(1), L.Get(2)
	if x, ok := a.(lua.LNumber); ok {
		if y, ok := b.(lua.LNumber); ok {
			return pushNumber(L, Mod(float64(x), float64(y)))
		}
	}
	return pushAll(L, arithmetic(L, "%", "__mod", a, b))
}

func allocateGuard(L *lua.LState) int {
	must(L, From(L).charge(int(L.Get(1).(lua.LNumber))))
	return L.GetTop() - 1
}

func spreadGuard(L *lua.LState) int {
	chargeValues(L, L.GetTop())
	return L.GetTop()
}

func argGuard(L *lua.LState) int {
	count := L.GetTop()
	b := builder{positional: appendValues(nil, L, 1), keyed: []lua.LValue{lua.LString("n"), lua.LNumber(count)}}
	chargeValues(L, count)
	return pushAll(L, b.finish(L))
}
