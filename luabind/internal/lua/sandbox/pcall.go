package sandbox

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// pcallInstructions is the price of a protected call.
const pcallInstructions = 10

func basePcall(L *lua.LState) int {
	checkAny(L, 1)
	L.Insert(lua.LNil, 1)
	return protectedCall(L)
}

func baseXpcall(L *lua.LState) int {
	fn, handler := L.Get(1), checkAny(L, 2)
	if handler.Type() != lua.LTFunction {
		typeError(L, 2, "function")
	}
	L.SetTop(0)
	pushAll(L, handler, fn)
	return protectedCall(L)
}

// protectedCall takes a handler or nil, a function and its arguments.
// In a coroutine it leaves the call to Resume, so that the function can wait.
func protectedCall(L *lua.LState) int {
	vm := From(L)
	spend(L, pcallInstructions+L.GetTop())
	if vm.fiber != nil && vm.fiber.L == L {
		depth := topFrame(L).depth()
		if vm.depth+depth > vm.limits.CallDepth {
			Raise(L, vm.tooDeep())
		}
		if spend(L, depth); vm.canYield(L) {
			return vm.yield(L, protecting, 1)
		}
	}
	var few [8]lua.LValue
	results, failed := vm.protect(L.Get(2), appendValues(few[:0], L, 3))
	results, failed = vm.outcome(few[:0], results, failed, L.Get(1))
	if failed.err != nil {
		vm.throw(L, failed)
	}
	return pushAll(L, results...)
}

// outcome appends what pcall returns for a call that has ended, or returns the failure that it must pass on.
func (vm *VM) outcome(values, results []lua.LValue, failed failure, handler lua.LValue) ([]lua.LValue, failure) {
	if failed.err == nil {
		return append(append(values, lua.LTrue), results...), failure{}
	}
	if failed.err.Limit != "" {
		return values, failed
	}
	err := vm.Spend(errorInstructions)
	if err == nil {
		err = vm.charge(2*len(failed.err.Message) + errorBytes)
	}
	if err != nil {
		err.Traceback = failed.err.Traceback
		return values, vm.failureOf(err)
	}
	vm.caught = failed
	value := failed.value
	if handler != lua.LNil {
		switch results, failed = vm.protect(handler, []lua.LValue{value}); {
		case failed.err != nil && failed.err.Limit != "":
			return values, failed
		case failed.err != nil:
			value = lua.LString("error in error handling")
		case len(results) == 0:
			value = lua.LNil
		default:
			value = results[0]
		}
	}
	return append(values, lua.LFalse, value), failure{}
}

func baseError(L *lua.LState) int {
	raiseValue(L, L.Get(1), optInt(L, 2, 1))
	return 0
}

func baseAssert(L *lua.LState) int {
	if !lua.LVAsBool(checkAny(L, 1)) {
		raiseValue(L, lua.LString(optString(L, 2, "assertion failed!")), 1)
	}
	return L.GetTop()
}

// raiseValue raises any value. A text gets the position of the Lua function at that level.
func raiseValue(L *lua.LState, value lua.LValue, level int) {
	vm := From(L)
	err := &Error{Message: plainText(value)}
	if !lua.LVCanConvToString(value) {
		err.Message = "error was called with a " + TypeName(value) + " value, not a message"
	}
	rethrown := vm.caught.err != nil && vm.caught.value == value
	if rethrown {
		err.Code, err.Cause = vm.caught.err.Code, vm.caught.err.Cause
	}
	if frames := appendFrames(nil, L); lua.LVCanConvToString(value) && level > 0 && level <= len(frames) {
		err.File, err.Line = frames[level-1].File, frames[level-1].Line
		if len(err.Message) > vm.limits.StringBytes {
			chargeString(L, len(err.Message))
		}
		vm.throw(L, vm.failureOf(err))
	}
	if rethrown && strings.HasPrefix(err.Message, vm.caught.err.File) {
		*err = *vm.caught.err
	}
	vm.throw(L, failure{vm.failureOf(err).err, value})
}
