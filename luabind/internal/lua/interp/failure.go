package interp

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// raiseOwnError raises one of the few errors that gopher-lua finds by itself, in package vm's words.
func (f *fiber) raiseOwnError(L *lua.LState) {
	message, top := L.Get(-1).String(), topFrame(L)
	if strings.HasSuffix(message, "overflow") {
		f.t.Raise(f.t.TooDeep())
	}
	if top.isLua() {
		switch op, a, b, c := syntax.Decode(top.instruction()); op {
		case lua.OP_LT, lua.OP_LE: // the operands are of different types
			f.t.Less(f.constantOrRegister(top, b), f.constantOrRegister(top, c), op == lua.OP_LE)
		case lua.OP_FORPREP, lua.OP_FORLOOP:
			for i, part := range [...]string{"initial value", "limit", "step"} {
				if !f.constantOrRegister(top, a+i).IsNumber() {
					f.t.Raisef("'for' %s must be a number", part)
				}
			}
		}
	}
	f.t.Raisef("gopher-lua failed: %s", message)
}

// constantOrRegister returns an operand of the instruction that top is running.
func (f *fiber) constantOrRegister(top *frame, operand int) value.Value {
	const firstConstant = 256
	if operand >= firstConstant {
		return keptValue(top.Fn.Proto.Constants[operand-firstConstant])
	}
	return keptValue(f.L.Get(operand + 1))
}

// diagnose turns what the fiber panicked with into a Failure, while its calls are still there to see.
func (f *fiber) diagnose(cause any) *vm.Failure {
	if failed, ok := cause.(*vm.Failure); ok {
		return failed
	}
	// gopher-lua fails with an index of -1 when a tail call finds no registers left.
	text, isFull := fmt.Sprint(cause), cap(registers(f.L)) > maxRegisters(f.callDepth)/2
	if text == "lua callstack overflow" || isFull && strings.HasSuffix(text, "[-1]") {
		return f.t.FailureOf(f.t.TooDeep())
	}
	return f.t.Diagnose(cause)
}
