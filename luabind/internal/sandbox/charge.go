package sandbox

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/syntax"
)

// freeValues may be passed on at no charge.
const freeValues = 4

func spend(L *lua.LState, instructions int) {
	must(L, From(L).Spend(min(instructions, largestLimit/4)))
}

// charge pays for memory and for the time to fill it.
func (vm *VM) charge(bytes int) *Error {
	if err := vm.Allocate(bytes); err != nil {
		return err
	}
	return vm.Spend(bytes / bytesPerInstruction)
}

// chargeString pays for a string that is about to be made.
func chargeString(L *lua.LState, size int) {
	vm := From(L)
	if size > vm.limits.StringBytes {
		Raise(L, vm.tooLong())
	}
	must(L, vm.charge(size+valueBytes))
}

func (vm *VM) tooLong() *Error {
	return exceeded("StringBytes", vm.limits.StringBytes, "the string would be too long", "build a shorter one")
}

// chargeValues pays for a list of values, which a constructor may go on to keep.
func chargeValues(L *lua.LState, count int) {
	if count > freeValues {
		must(L, From(L).charge(count*syntax.SlotBytes))
	}
}
