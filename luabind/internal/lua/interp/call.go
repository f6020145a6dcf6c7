package interp

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// maxFibers bounds the calls from Go that are in progress on one Thread, whatever CallDepth allows.
const maxFibers = 1000

// callClosure is the Native of every interpreted function: the way in for Go and for compiled code.
func callClosure(t *vm.Thread, args vm.Args) value.Value {
	s := stateOf(t)
	outer, below := s.running, s.callsInProgress()
	if s.level >= maxFibers {
		t.Raise(t.TooDeep())
	}
	f := s.takeFiber(below)
	t.Enter(&f.site)
	s.running = f
	s.level++
	result, failed := f.run(args.Callee(), args.From(1))
	s.level--
	s.running = outer
	s.recycle(f)
	if failed != nil {
		panic(failed)
	}
	t.Leave()
	return result
}

// callsInProgress counts the calls of Lua on all fibers. It raises if there may be no more.
func (s *state) callsInProgress() int {
	calls := 0
	if s.running != nil {
		calls = s.running.calls()
	}
	if max(calls, s.t.Depth()) >= s.t.Limits().CallDepth {
		s.t.Raise(s.t.TooDeep())
	}
	return calls
}

// callOther is the way out: gopher-lua calls it for any value but an interpreted function.
func callOther(f *fiber) int {
	if b, ok := f.L.Get(1).(*builder); ok {
		return b.add(f, 2)
	}
	t, call := f.t, f.args(1)
	if caller := topFrame(f.L).Parent; call[0].IsTable() && caller.isIterating() {
		t.CheckIterator(call[0])
	}
	if f.task != nil && mayWait(call[0]) && f.canYield() {
		return f.task.call(f, call)
	}
	return f.pushAll(t.All(t.Call(call[0], call[1:]...)))
}

// mayWait reports whether a task could wait inside a call of v, which is not an interpreted function.
func mayWait(v value.Value) bool {
	if fn := v.Function(); fn != nil {
		return v == vm.Pcall || v == vm.Xpcall || vm.CodeOf(fn).Waits
	}
	return vm.Metamethod(v, vm.EventCall).IsFunction()
}
