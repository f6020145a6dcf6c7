package sandbox

import lua "github.com/yuin/gopher-lua"

// gopher-lua's PCall builds a traceback, at a cost that a script can make enormous, and unwinds the stack before
// anyone can look at it. So calls are protected here, and a thread that failed is cut back by hand.

const (
	// registersPerCall is the average that a stack of the full depth has room for.
	registersPerCall = 32
	// A thread with more registers than this is not cut back for reuse, and a fiber is charged for them.
	freeRegisters = 2048
)

func (vm *VM) maxRegisters() int { return vm.limits.CallDepth*registersPerCall + 3*maxValues }

// newThread returns a thread whose call stack starts small, or is whole from the start, which is faster.
func (vm *VM) newThread(small bool) *lua.LState {
	L := lua.NewState(lua.Options{
		SkipOpenLibs:        true,
		CallStackSize:       vm.limits.CallDepth + 8,
		MinimizeStackMemory: small,
		RegistrySize:        128,
		RegistryGrowStep:    1024,
		RegistryMaxSize:     vm.maxRegisters(),
	})
	if vm.L != nil {
		L.G, L.Env = vm.L.G, vm.L.Env
	} else {
		L.G.MainThread, L.G.CurrentThread = L, L
	}
	L.Panic = panicPlainly
	L.SetContext((*ticker)(vm))
	return L
}

func panicPlainly(L *lua.LState) { panic(&lua.ApiError{Type: lua.ApiErrorRun, Object: L.Get(-1)}) }

var doNothing = goFunction(func(*lua.LState) int { return 0 })

// groundedThread returns the thread for a level of protected calls.
// It has one idle frame for good, because cutBack cannot remove the last.
func (vm *VM) groundedThread(level int) *lua.LState {
	L := vm.newThread(level > 0)
	ignorePanic(func() {
		callForOne(L, goFunction(func(L *lua.LState) int {
			callForOne(L, goFunction(func(*lua.LState) int { panic("stay") }))
			return 0
		}))
	})
	reset(L)
	return L
}

func ignorePanic(fn func()) {
	defer func() { _ = recover() }()
	fn()
}

// cutBack leaves L with one frame, at the start of fn. It does nothing and returns false if L has fewer than two.
// L's current frame must not be read until L runs again.
func cutBack(L *lua.LState, fn *lua.LFunction) bool {
	top := topFrame(L)
	if !top.exists() || top.depth() < 2 {
		return false
	}
	depth := top.depth()
	for ; depth > 2; depth-- {
		L.RemoveCallerFrame()
	}
	bottom := L.RemoveCallerFrame()
	bottom.Fn, bottom.Pc, bottom.Base, bottom.LocalBase, bottom.ReturnBase = fn, 0, 0, 1, 0
	return true
}

// reset empties a grounded thread.
func reset(L *lua.LState) {
	if cutBack(L, doNothing) {
		L.Push(doNothing)
		L.Call(0, 0) // returning from this makes the bottom frame the current one
	}
	L.SetTop(0)
}

// callOn calls fn on a grounded thread, and leaves its results in the VM.
func (vm *VM) callOn(L *lua.LState, fn lua.LValue, args []lua.LValue) (failed failure) {
	defer func() {
		if cause := recover(); cause != nil {
			failed = vm.recoverThread(L, cause)
		}
	}()
	L.Push(fn)
	L.Call(pushAll(L, args...), lua.MultRet)
	vm.results = appendValues(vm.results[:0], L, 1)
	L.SetTop(0)
	return failure{}
}

func (vm *VM) recoverThread(L *lua.LState, cause any) failure {
	failed := vm.diagnose(L, cause)
	if _, raised := cause.(*lua.ApiError); !raised {
		ignorePanic(func() { L.Error(lua.LString(""), 0) }) // raising closes the upvalues, which a Go panic leaves open
	}
	if registerCount(L) > freeRegisters {
		vm.threads[vm.level-1] = vm.groundedThread(vm.level - 1)
	} else {
		reset(L)
	}
	return failed
}
