package sandbox

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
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
func chargeString(L *lua.LState, size int) { must(L, From(L).payForString(size)) }

func (vm *VM) payForString(size int) *Error {
	if size > vm.limits.StringBytes {
		return vm.tooLong()
	}
	return vm.charge(size + valueBytes)
}

// Join is `..` on strings. The error has no position.
func (vm *VM) Join(parts []string) (string, *Error) {
	size := 0
	for _, part := range parts {
		size = min(size+len(part), largestLimit)
	}
	if err := vm.payForString(size); err != nil {
		return "", err
	}
	return strings.Join(parts, ""), nil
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
