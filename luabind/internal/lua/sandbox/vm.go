package sandbox

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Hooks are the effects that the libraries leave to the VM's owner.
type Hooks interface {
	Print(L *lua.LState, line string)
	Random(L *lua.LState) float64 // in [0, 1); it may raise
}

// VM holds the stacks and the meter of one goroutine.
type VM struct {
	meter
	Hooks Hooks
	Hurry func() bool // if set, it is asked beside each reading of the clock whether the backstop fires at once
	L     *lua.LState // runs no script: it holds what the threads share, and resumes the fibers

	env        *Env
	limits     Limits
	fresh      meter
	extension  extension
	stringMeta *lua.LTable

	// Each level of protected calls has a thread of its own, because an error closes all the upvalues of its thread.
	threads []*lua.LState // by level of nesting
	level   int
	running []*lua.LState // the threads and fibers in use, outermost first
	depth   int           // the calls on all of them but the last
	results []lua.LValue

	closed  chan struct{}
	stopped *Error  // why the meter stopped the script
	raised  failure // on its way to the nearest protected call
	caught  failure // the latest that pcall returned

	fiber      *fiber // the one that runs now, if any
	idleFibers pool[fiber]
	idleTasks  pool[Coroutine]
}

const (
	// maxValues bounds the arguments or results that one library call gives, as in Lua 5.1.
	maxValues   = 8000
	keptThreads = 4
	// threadDepth is the number of calls that a thread counts for, besides those on it.
	threadDepth = 2
)

// NewVM returns a VM with the budgets of a fresh update. Call Use before running a script.
func NewVM(limits Limits, hooks Hooks) *VM {
	limits = limits.WithDefaults()
	vm := &VM{Hooks: hooks, limits: limits, env: &Env{}, closed: make(chan struct{})}
	close(vm.closed)
	vm.fresh = meter{checkAt: min(quietInstructions, limits.CallInstructions, limits.UpdateInstructions), byteEnd: limits.UpdateBytes}
	vm.BeginUpdate()
	vm.L = vm.newThread(true)
	vm.setTypeMetatables()
	return vm
}

// From returns the VM that runs L.
func From(L *lua.LState) *VM { return (*VM)(L.Context().(*ticker)) }

// Use says whose frozen tables and string methods apply.
func (vm *VM) Use(env *Env) {
	if vm.env != env {
		vm.env = env
		vm.stringMeta.RawSetString("__index", env.strings)
	}
}

// Call calls fn and never panics. The results are valid until the next Call or Resume.
// A Go function that Lua called may call it again.
func (vm *VM) Call(fn lua.LValue, args ...lua.LValue) ([]lua.LValue, *Error) {
	results, failed := vm.protect(fn, args)
	if failed.err != nil {
		return nil, vm.report(failed)
	}
	return results, nil
}

func (vm *VM) protect(fn lua.LValue, args []lua.LValue) ([]lua.LValue, failure) {
	outerDepth := vm.depth
	if len(vm.running) > 0 {
		if top := topFrame(vm.running[len(vm.running)-1]); top.exists() {
			vm.depth += top.depth()
		}
	}
	if vm.depth+vm.level*threadDepth > vm.limits.CallDepth || len(args) > 2*maxValues {
		vm.depth = outerDepth
		return nil, vm.failureOf(vm.tooDeep())
	}
	if vm.level == len(vm.threads) {
		vm.threads = append(vm.threads, vm.groundedThread(vm.level))
	}
	L := vm.threads[vm.level]
	vm.level++
	vm.running = append(vm.running, L)

	failed := vm.callOn(L, fn, args)
	vm.level--
	vm.running, vm.depth = vm.running[:len(vm.running)-1], outerDepth
	if vm.level == 0 && len(vm.threads) > keptThreads {
		vm.threads = slices.Delete(vm.threads, keptThreads, len(vm.threads))
	}
	return vm.results, failed
}

func goFunction(fn lua.LGFunction) *lua.LFunction { return &lua.LFunction{IsG: true, GFunction: fn} }

// appendValues appends the values on L's stack from position first on.
func appendValues(values []lua.LValue, L *lua.LState, first int) []lua.LValue {
	for i, top := first, L.GetTop(); i <= top; i++ {
		values = append(values, L.Get(i))
	}
	return values
}

func pushAll(L *lua.LState, values ...lua.LValue) int {
	for _, v := range values {
		L.Push(v)
	}
	return len(values)
}
