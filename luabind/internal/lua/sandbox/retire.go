package sandbox

import lua "github.com/yuin/gopher-lua"

// Retire frees an idle VM that will run nothing more. Without it, the closures that it made keep
// its call stacks and its hooks alive.
func (vm *VM) Retire() {
	for _, thread := range append(vm.threads, vm.L) {
		*thread = lua.LState{}
	}
	*vm = VM{}
}
