package sandbox

// ShortenCall leaves the call that BeginCall has just begun only so many instructions.
func (vm *VM) ShortenCall(instructions int) {
	vm.callStart -= max(0, vm.limits.CallInstructions-instructions)
	vm.checkAt = min(vm.checkAt, vm.spent)
}
