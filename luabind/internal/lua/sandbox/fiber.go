package sandbox

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// fiber is a thread that can yield, and runs one function after another.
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
	protecting            // in a pcall, whose handler, function and arguments are the VM's results
)

const (
	driverName = "(driver)"
	// fiberBytes estimates a fiber whose stack has not grown.
	fiberBytes = 4096
)

func (f *fiber) extraBytes() int { return max(registerCount(f.L)-freeRegisters, 0) * valueBytes }

// driver is the bottom of every fiber: gopher-lua cannot yield from a tail call without a Lua frame below it.
// restart starts it again, by a tail call because that closes all the upvalues of the thread.
var driver, restart = func() (driver, restart *lua.LFunction) {
	globals := NewTable(0, 0)
	driver = compileDriver(globals, `
		local function run(fn, ...) finish(fn(...)) end
		while true do run(idle()) end`)
	globals.RawSetString("driver", driver)
	globals.RawSetString("idle", goFunction(func(L *lua.LState) int { return L.Yield() }))
	globals.RawSetString("finish", goFunction(func(L *lua.LState) int {
		vm := From(L)
		vm.results, vm.fiber.state = appendValues(vm.results[:0], L, 1), finished
		return 0
	}))
	return driver, compileDriver(globals, `return driver()`)
}()

func compileDriver(globals *lua.LTable, source string) *lua.LFunction {
	body, err := parse.Parse(strings.NewReader(source), driverName)
	if err != nil {
		panic(err)
	}
	proto, err := lua.Compile(body, driverName)
	if err != nil {
		panic(err)
	}
	proto.IsVarArg = 0
	return &lua.LFunction{Env: globals, Proto: proto}
}

// takeFiber returns a fiber that waits for a function and its arguments.
func (vm *VM) takeFiber() *fiber {
	if f := vm.idleFibers.take(); f != nil {
		return f
	}
	f := &fiber{L: vm.newThread(true)}
	vm.runDriver(f)
	f.L.Panic = func(L *lua.LState) {
		vm := From(L)
		vm.raised = vm.diagnose(L, &lua.ApiError{Object: L.Get(-1)})
		panicPlainly(L)
	}
	return f
}

// runDriver runs f until it is idle. That is not metered, so the state of the pool changes no count.
func (vm *VM) runDriver(f *fiber) {
	f.L.RemoveContext()
	f.L.G, f.L.Env, f.L.Dead = vm.L.G, vm.L.Env, false
	_, _, _ = vm.L.Resume(f.L, driver)
}

// recycle pools a fiber that is no longer needed. One that is waiting or has failed restarts the driver first.
func (vm *VM) recycle(f *fiber, idle bool) {
	if f.handler = nil; !idle {
		if !cutBack(f.L, restart) {
			return
		}
		vm.runDriver(f)
	}
	if f.extraBytes() == 0 {
		vm.idleFibers.put(f)
	}
}
