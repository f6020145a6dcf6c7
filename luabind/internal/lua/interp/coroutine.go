package interp

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// A fiber can yield only while no Go code stands between its calls. So where a task calls pcall, or
// a table with a __call, its fiber yields, and the coroutine makes that call on a new fiber. When
// that ends, the one below is resumed with the results.

// nestedSteps is the price of a call on a fiber of its own.
const nestedSteps = 128

// coroutine is an interpreted task. Any Thread may resume or release it, one at a time.
type coroutine struct {
	site   vm.Site
	levels []level
	// next is the call to start on a new fiber, if there is one: the function, then its arguments.
	next      []value.Value
	nextLevel level
}

// level is a call that has a fiber.
type level struct {
	fiber     *fiber
	protected bool
	handler   value.Value // of an xpcall
}

func newCoroutine(_ *vm.Thread, fn *value.Function) vm.Coroutine {
	co := new(struct {
		coroutine
		first [1]level
		call  [3]value.Value
	})
	co.site.Stack, co.levels, co.next = &co.coroutine, co.first[:0], append(co.call[:0], fn.Value())
	return &co.coroutine
}

func (*coroutine) TypeName() string { return "task" }
func (*coroutine) String() string   { return "task" }

// call makes a call that may wait, for a fiber that can yield. It returns as a guard does.
func (co *coroutine) call(f *fiber, call []value.Value) int {
	t, callee := f.t, call[0]
	switch {
	case callee.IsTable():
		co.next, co.nextLevel = append(append(co.next, vm.Metamethod(callee, vm.EventCall)), call...), level{}
	case callee == vm.Pcall && len(call) > 1:
		co.next, co.nextLevel = append(co.next, call[1:]...), level{protected: true}
	case callee == vm.Xpcall && len(call) > 2 && call[2].IsFunction():
		co.next, co.nextLevel = append(co.next, call[1]), level{protected: true, handler: call[2]}
	default: // a waiter, or a protected call that will refuse its arguments
		if result := t.CallWaiter(callee, call[1:]...); result != vm.Suspended() {
			return f.pushAll(t.All(result))
		}
	}
	return f.yield()
}

// Resume implements vm.Coroutine.
func (co *coroutine) Resume(t *vm.Thread, args []value.Value) value.Value {
	s := stateOf(t)
	outer := s.running
	defer func() { s.running = outer }()
	t.Enter(&co.site)
	if len(co.levels) == 0 {
		co.next = append(co.next, args...)
	}
	for {
		result, failed := co.runTop(s, args)
		if failed == nil && result == vm.Suspended() && len(co.next) > 0 {
			continue
		}
		if result != vm.Suspended() {
			result = co.finishTop(s, result, failed)
		}
		if result == vm.Suspended() || len(co.levels) == 0 {
			t.Leave()
			return result
		}
		args = t.All(result)
	}
}

// runTop starts the next call if there is one, and else resumes the innermost fiber with results.
func (co *coroutine) runTop(s *state, results []value.Value) (result value.Value, failed *vm.Failure) {
	t, fn := s.t, value.Value{}
	if len(co.next) > 0 {
		if len(co.levels) > 0 {
			t.Spend(nestedSteps)
		}
		co.nextLevel.fiber = s.takeFiber(s.callsInProgress())
		co.levels, co.nextLevel = append(co.levels, co.nextLevel), level{}
		t.Results = append(t.Results[:0], co.next[1:]...)
		fn, results = co.next[0], t.Results
		co.next = slices.Delete(co.next, 0, len(co.next))
		if len(co.levels) > 1 {
			t.Note(fiberBytes / 8) // most end without waiting
		}
	}
	f := co.levels[len(co.levels)-1].fiber
	f.state, f.task, s.running = s, co, f
	extraBytes := f.extraBytes()
	failed = t.Guard(func() {
		var failed *vm.Failure
		result, failed = f.run(fn, results)
		if failed != nil {
			panic(failed)
		}
	})
	t.Note(f.extraBytes() - extraBytes)
	clear(f.values)
	f.state = nil
	return result, failed
}

// finishTop drops the innermost fiber, whose call has ended. It returns the results for the one
// below, and raises a failure that no level catches.
func (co *coroutine) finishTop(s *state, result value.Value, failed *vm.Failure) value.Value {
	ended := co.pop(s)
	for failed != nil && !ended.protected && len(co.levels) > 0 {
		ended = co.pop(s)
	}
	switch {
	case failed != nil && ended.protected:
		return s.t.Catch(failed, ended.handler)
	case failed != nil:
		panic(failed)
	case ended.protected:
		return s.t.Succeed(result)
	}
	return result
}

func (co *coroutine) pop(s *state) level {
	last := len(co.levels) - 1
	ended := co.levels[last]
	co.levels = slices.Delete(co.levels, last, last+1)
	if s.running == ended.fiber && last > 0 {
		s.running = co.levels[last-1].fiber
	}
	s.recycle(ended.fiber)
	return ended
}

// Release implements vm.Coroutine.
func (co *coroutine) Release(t *vm.Thread) {
	for len(co.levels) > 0 {
		co.pop(stateOf(t))
	}
}

// AppendSites implements vm.Stack.
func (co *coroutine) AppendSites(sites []vm.Site, most int) []vm.Site {
	for i := len(co.levels) - 1; i >= 0 && len(sites) < most; i-- {
		sites = co.levels[i].fiber.AppendSites(sites, most)
	}
	return sites
}

// Holds implements value.Holder.
func (co *coroutine) Holds() []value.Value {
	var held []value.Value
	for _, l := range co.levels {
		held = append(held, l.handler)
		for _, register := range registers(l.fiber.L) {
			if b, ok := register.(*builder); ok {
				held = append(held, b.operands...)
			} else {
				held = append(held, keptValue(register))
			}
		}
	}
	return held
}

// Size implements vm.Sized.
func (co *coroutine) Size() int {
	bytes := 0
	for _, l := range co.levels {
		bytes += fiberBytes + l.fiber.extraBytes() + topFrame(l.fiber.L).Idx*frameBytes
	}
	return bytes
}
