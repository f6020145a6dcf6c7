package sandbox

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Coroutine is a call that can wait. Any VM may resume or release it, one at a time.
type Coroutine struct {
	fn *lua.LFunction // until it starts
	// fibers are its threads: one for the call itself, and one for each pcall that it is inside.
	fibers []*fiber
	args   []lua.LValue
}

// NewCoroutine returns a coroutine that calls fn when it is first resumed.
func (vm *VM) NewCoroutine(fn *lua.LFunction) *Coroutine {
	co := vm.idleTasks.take()
	if co == nil {
		co = &Coroutine{}
	}
	co.fn = fn
	return co
}

// Release ends a coroutine that has finished, failed or is waiting. It runs no script code.
func (vm *VM) Release(co *Coroutine) {
	co.fn = nil
	vm.abandon(co)
	vm.idleTasks.put(co)
}

func (vm *VM) abandon(co *Coroutine) {
	for _, f := range co.fibers {
		vm.recycle(f, false)
	}
	co.fibers = slices.Delete(co.fibers, 0, len(co.fibers))
}

// Resume runs co until it waits or ends. The first args go to its function; later ones are the results
// of the Waiter. It returns the function's results, or those that the Waiter left when it suspended.
func (vm *VM) Resume(co *Coroutine, args ...lua.LValue) (results []lua.LValue, done bool, err *Error) {
	co.args = co.args[:0]
	if co.fn != nil {
		co.args = append(co.args, co.fn)
		co.fn = nil
		co.push(vm.takeFiber(), nil, 0)
	}
	if len(co.fibers) == 0 {
		return nil, true, &Error{Message: "cannot resume a task that has ended"}
	}
	co.args = append(co.args, args...)
	for {
		f := co.fibers[len(co.fibers)-1]
		failed := vm.runFiber(f, co)
		switch {
		case failed.err == nil && f.state == waiting:
			return vm.results, false, nil
		case failed.err == nil && f.state == protecting:
			co.args = append(co.args, vm.results[1:]...)
			co.push(vm.takeFiber(), vm.results[0], f.depth+topFrame(f.L).depth()+threadDepth)
			continue
		}
		co.fibers = slices.Delete(co.fibers, len(co.fibers)-1, len(co.fibers))
		handler := f.handler
		vm.recycle(f, failed.err == nil)
		if len(co.fibers) > 0 {
			co.args, failed = vm.outcome(co.args, vm.results, failed, handler)
		}
		if failed.err != nil {
			vm.abandon(co)
			return nil, true, vm.report(failed)
		}
		if len(co.fibers) == 0 {
			return vm.results, true, nil
		}
	}
}

func (co *Coroutine) push(f *fiber, handler lua.LValue, depth int) {
	f.handler, f.depth, f.wanted = handler, depth, lua.MultRet
	co.fibers = append(co.fibers, f)
}

// runFiber hands co's arguments to f, and runs it until it yields or fails.
func (vm *VM) runFiber(f *fiber, co *Coroutine) (failed failure) {
	for len(co.args) < f.wanted {
		co.args = append(co.args, lua.LNil)
	}
	outerFiber, outerDepth, outerRunning := vm.fiber, vm.depth, len(vm.running)
	for _, below := range co.fibers {
		vm.running = append(vm.running, below.L)
	}
	vm.fiber, vm.depth, vm.raised = f, vm.depth+f.depth, failure{}
	defer func() {
		if cause := recover(); cause != nil { // the arguments did not fit
			failed = vm.takeRaised()
		}
		vm.fiber, vm.depth = outerFiber, outerDepth
		vm.running = slices.Delete(vm.running, outerRunning, len(vm.running))
		co.args = slices.Delete(co.args, 0, len(co.args))
	}()
	f.L.G, f.L.Env = vm.L.G, vm.L.Env
	f.L.SetContext((*ticker)(vm))
	extraBytes := f.extraBytes()
	_, err, _ := vm.L.Resume(f.L, nil, co.args...)
	// This only tells an audit that there is more to find: CallDepth is what bounds a stack.
	vm.allocated = min(vm.allocated+f.extraBytes()-extraBytes, max(vm.allocated, vm.byteEnd))
	switch {
	case err == nil:
		return failure{}
	case vm.raised.err != nil:
		return vm.takeRaised()
	}
	// After a Go panic, gopher-lua erases the top frame's registers while closures still point at them.
	f.L.SetTop(registerCount(f.L) - topFrame(f.L).firstRegister())
	return vm.goPanic(f.L, err.Error())
}

// canYield reports whether the Go function that runs on L was reached by plain calls from a coroutine.
func (vm *VM) canYield(L *lua.LState) bool {
	if vm.fiber == nil || vm.fiber.L != L {
		return false
	}
	for f := topFrame(L).caller(); f.exists(); f = f.caller() {
		if !f.isLua() {
			return false
		}
		if op := f.operation(); op != lua.OP_CALL && op != lua.OP_TAILCALL {
			return false
		}
	}
	return true
}

// yield suspends the running fiber, and leaves L's values from position first on in the VM's results.
func (vm *VM) yield(L *lua.LState, state fiberState, first int) int {
	vm.results = appendValues(vm.results[:0], L, first)
	vm.fiber.state, vm.fiber.wanted = state, topFrame(L).wanted()
	return L.Yield()
}

// Waiter returns a function that may suspend the coroutine that calls it. Where that cannot work,
// it raises an error before fn runs. It has no state, so Envs may share it.
func Waiter(fn func(L *lua.LState) (results int, wait bool)) *lua.LFunction {
	return goFunction(func(L *lua.LState) int {
		vm := From(L)
		if vm.fiber == nil {
			Raisef(L, "cannot wait here: only the function of a bt.task can wait")
		}
		if !vm.canYield(L) {
			Raisef(L, "cannot wait inside a metamethod, an iterator, an error handler or a function given to sort or gsub; wait in the task itself")
		}
		results, wait := fn(L)
		if !wait {
			return results
		}
		return vm.yield(L, waiting, L.GetTop()-results+1)
	})
}
