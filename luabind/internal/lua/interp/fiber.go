package interp

import (
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// gopher-lua's PCall builds a traceback, at a cost that a script can make enormous, and both it and
// Resume unwind the stack before anyone can look at it. So a fiber uses neither. It keeps one idle
// frame of Go at the bottom, the ground, and a stack that has failed is cut back to that by hand.

const (
	// instructionSteps is a little under vm.StepsPerInstruction, which leaves room for what the
	// operators of package vm charge besides.
	instructionSteps = 28
	// waivedSteps is the price of an instruction that only serves a guard.
	waivedSteps = 2
	// registersPerCall is the average that a stack of the full depth has room for.
	registersPerCall = 32
	// A fiber with more registers than this is not used again, and its task is charged for them.
	freeRegisters = 2048
	registerBytes = 16
	// fiberBytes estimates a fiber whose stack has not grown, and frameBytes each call on it.
	fiberBytes, frameBytes = 4096, 80
)

// fiber is a state of gopher-lua that runs one call after another. It is also that state's context.
type fiber struct {
	*state    // of the Thread that runs it now; nil while it is idle or waits
	L         *lua.LState
	callDepth int
	site      vm.Site
	below     int           // the calls on the fibers that it runs inside
	waived    int           // instructions that are to cost waivedSteps
	values    []value.Value // the arguments of the running guard

	task *coroutine // or nil if it cannot yield
	suspension
}

// suspension is what a fiber knows of the call that it has yielded in.
type suspension struct {
	yielded bool
	wanted  int     // the results that the call must be given, or lua.MultRet
	tail    vm.Site // where the call was made, if it has replaced its caller
}

func maxRegisters(callDepth int) int { return callDepth*registersPerCall + 3*vm.MaxValues }

func newFiber(callDepth int) *fiber {
	L := lua.NewState(lua.Options{
		SkipOpenLibs:        true,
		CallStackSize:       callDepth + 8,
		MinimizeStackMemory: true,
		RegistrySize:        128,
		RegistryGrowStep:    1024,
		RegistryMaxSize:     maxRegisters(callDepth),
	})
	L.Env, L.G.Global, L.G.Registry = nil, nil, nil
	for _, sample := range []lua.LValue{lua.LNil, lua.LTrue, lua.LNumber(0), lua.LString(""), userdata{}} {
		L.SetMetatable(sample, metatable)
	}
	L.SetMetatable(doNothing, metatable)
	f := &fiber{L: L, callDepth: callDepth}
	f.site.Stack, L.Panic = f, f.raiseOwnError
	L.SetContext(f)
	// A function of Go that panics leaves its frame on the stack.
	L.Push(&lua.LFunction{IsG: true, GFunction: leaveFrame})
	func() {
		defer func() { _ = recover() }()
		L.Call(0, 0)
	}()
	return f
}

func leaveFrame(*lua.LState) int { panic("the ground stays") }

var doNothing = &lua.LFunction{IsG: true, GFunction: func(*lua.LState) int { return 0 }}

// empty leaves only the ground on the stack, and forgets all else.
func (f *fiber) empty() {
	if depth := topFrame(f.L).Idx + 1; depth > 1 {
		for ; depth > 2; depth-- {
			f.L.RemoveCallerFrame()
		}
		ground := f.L.RemoveCallerFrame()
		ground.Fn, ground.Pc, ground.Base, ground.LocalBase, ground.ReturnBase = doNothing, 0, 0, 1, 0
		f.L.Push(doNothing)
		f.L.Call(0, 0) // returning from this makes the ground the current frame
	}
	f.L.SetTop(0)
	clear(f.values)
	if cap(f.values) > freeRegisters {
		f.values = nil
	}
	f.state, f.task, f.waived, f.suspension = nil, nil, 0, suspension{}
}

// Done is called by gopher-lua before every instruction. It raises once a budget is spent.
func (f *fiber) Done() <-chan struct{} {
	f.t.Tick(1)
	if f.waived > 0 {
		f.waived--
		f.t.Spend(waivedSteps)
	} else {
		f.t.Spend(instructionSteps)
	}
	return nil
}

func (*fiber) Err() error                  { return nil }
func (*fiber) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*fiber) Value(any) any               { return nil }

// waive makes up for instructions that only serve a guard, so that a count follows the source.
func (f *fiber) waive(instructions int) { f.waived += instructions }

// run calls fn. If the fiber has yielded, it goes on from there instead, with args as the results.
// It returns the results, or Suspended if the fiber has yielded.
func (f *fiber) run(fn value.Value, args []value.Value) (result value.Value, failed *vm.Failure) {
	defer func() {
		if cause := recover(); cause != nil {
			failed = f.diagnose(cause)
		}
	}()
	if f.yielded {
		f.resume(args)
	} else {
		f.push(fn)
		f.L.Call(f.pushAll(args), lua.MultRet)
	}
	if f.yielded {
		f.L.Pop(1) // what gopher-lua has left for a parent
		return vm.Suspended(), nil
	}
	f.t.Results = f.appendArgs(f.t.Results[:0], 1)
	return f.t.Return(f.t.Results...), nil
}

// yield is the result of a guard that suspends the fiber. gopher-lua then drops that guard's frame.
func (f *fiber) yield() int {
	top := topFrame(f.L)
	f.suspension = suspension{yielded: true, wanted: top.NRet}
	if caller := top.Parent; caller.isLua() && caller.operation() == lua.OP_TAILCALL {
		f.tail = caller.site()
	}
	f.L.Parent = f.L
	return f.L.Yield()
}

// resume calls a function that returns the results to where the yielding call would have. A state
// without a main thread does not stop there, but runs on until it reaches a frame of Go.
func (f *fiber) resume(results []value.Value) {
	wanted := f.wanted
	f.suspension = suspension{}
	if wanted == lua.MultRet {
		wanted = len(results)
	}
	f.L.Push(resumer)
	for given := f.pushAll(results[:min(len(results), wanted)]); given < wanted; given++ {
		f.L.Push(lua.LNil)
	}
	f.waive(2)
	f.L.G.MainThread = nil
	f.L.Call(wanted, lua.MultRet)
}

var resumer = func() *lua.LFunction {
	body, err := parse.Parse(strings.NewReader("return ..."), "")
	if err != nil {
		panic(err)
	}
	proto, err := lua.Compile(body, "")
	if err != nil {
		panic(err)
	}
	return &lua.LFunction{Proto: proto}
}()

// canYield reports whether the running guard was reached by plain calls. A loop calls its iterator from Go.
func (f *fiber) canYield() bool {
	for caller := topFrame(f.L).Parent; caller != nil; caller = caller.Parent {
		if caller.isIterating() {
			return false
		}
	}
	return true
}

// calls counts the calls of Lua in progress, up to the running guard or the one that has yielded.
func (f *fiber) calls() int {
	if f.yielded {
		return f.below + topFrame(f.L).Idx + 1
	}
	return f.below + max(topFrame(f.L).Idx-1, 1)
}

// AppendSites implements vm.Stack.
func (f *fiber) AppendSites(sites []vm.Site, most int) []vm.Site {
	if f.tail.Chunk != nil && len(sites) < most {
		sites = append(sites, f.tail)
	}
	for call := topFrame(f.L); call != nil && len(sites) < most; call = call.Parent {
		if call.isLua() {
			sites = append(sites, call.site())
		}
	}
	return sites
}

func (f *fiber) extraBytes() int { return max(cap(registers(f.L))-freeRegisters, 0) * registerBytes }
