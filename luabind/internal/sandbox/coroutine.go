package sandbox

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// Coroutine is a call that can wait. Any VM may resume or release it, one at a time.
type Coroutine struct {
	fn *lua.LFunction // until it starts
	// fibers are its threads: one for the call itself, and one for each pcall that it is inside.
	fibers []*fiber
	args   []lua.LValue
}

// fiber is a thread that runs one function after another.
type fiber struct {
	L       *lua.LState
	state   fiberState
	wanted  int        // the values that the suspended call must be given, or lua.MultRet
	handler lua.LValue // of the xpcall that the fiber runs, or nil
	depth   int        // the calls on the fibers below it
}

type fiberState int

const (
	finished   fiberState = iota
	waiting               // in a Waiter
	protecting            // in a pcall, whose function and arguments are the VM's results
)

const (
	keptCoroutines = 256
	// fiberBytes estimates a new fiber with the garbage of making it.
	fiberBytes = 12 << 10
	driverName = "(driver)"
)

// driver keeps a Lua frame below every call, which gopher-lua needs to yield from a tail call.
var driver = compileDriver(`
	local idle, finish = ...
	local function run(fn, ...) finish(fn(...)) end
	while true do run(idle()) end`)

func compileDriver(source string) *lua.LFunction {
	body, err := parse.Parse(strings.NewReader(source), driverName)
	if err != nil {
		panic(err)
	}
	proto, err := lua.Compile(body, driverName)
	if err != nil {
		panic(err)
	}
	return &lua.LFunction{Proto: proto}
}

var (
	idleFunction   = goFunction(func(L *lua.LState) int { return L.Yield() })
	finishFunction = goFunction(func(L *lua.LState) int {
		vm := From(L)
		vm.results, vm.fiber.state = appendValues(vm.results[:0], L, 1), finished
		return 0
	})
)

// takeFiber returns a fiber that waits for a function and its arguments.
func (vm *VM) takeFiber() *fiber {
	if last := len(vm.idleFibers) - 1; last >= 0 {
		f := vm.idleFibers[last]
		vm.idleFibers = slices.Delete(vm.idleFibers, last, last+1)
		return f
	}
	f := &fiber{L: vm.newThread(), wanted: lua.MultRet}
	f.L.RemoveContext() // a new fiber must cost the script what a pooled one does
	_, _, _ = vm.L.Resume(f.L, driver, idleFunction, finishFunction)
	f.L.Panic = func(L *lua.LState) {
		vm := From(L)
		vm.raised = vm.diagnose(L, &lua.ApiError{Object: L.Get(-1)})
		unwind(L)
	}
	return f
}

// NewCoroutine returns a coroutine that calls fn when it is first resumed.
func (vm *VM) NewCoroutine(fn *lua.LFunction) *Coroutine {
	last := len(vm.idleTasks) - 1
	if last < 0 {
		return &Coroutine{fn: fn}
	}
	co := vm.idleTasks[last]
	vm.idleTasks, co.fn = slices.Delete(vm.idleTasks, last, last+1), fn
	return co
}

// Release ends a coroutine that has finished, failed or is waiting. It runs no script code.
func (vm *VM) Release(co *Coroutine) {
	co.fn, co.fibers = nil, slices.Delete(co.fibers, 0, len(co.fibers))
	if len(vm.idleTasks) < keptCoroutines {
		vm.idleTasks = append(vm.idleTasks, co)
	}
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
		if f.handler = nil; failed.err == nil && len(vm.idleFibers) < keptCoroutines && registerCount(f.L) < maxValues {
			vm.idleFibers = append(vm.idleFibers, f)
		}
		if len(co.fibers) > 0 {
			co.args, failed = vm.outcome(co.args, vm.results, failed, handler)
		}
		if failed.err != nil {
			co.fibers = slices.Delete(co.fibers, 0, len(co.fibers))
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
	_, err, _ := vm.L.Resume(f.L, nil, co.args...)
	switch {
	case err == nil:
		return failure{}
	case vm.raised.err != nil:
		return vm.takeRaised()
	}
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
