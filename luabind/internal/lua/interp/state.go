package interp

import (
	"slices"
	"sync"

	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// keptFibers is how many idle fibers a Thread is sure to have again. More, which a crowd of tasks
// leaves, last until they are collected.
const keptFibers = 256

// state is the interpreter's part of a Thread.
type state struct {
	t       *vm.Thread
	running *fiber // the innermost, if any
	level   int    // the calls from Go that are in progress
	idle    []*fiber
	spare   *sync.Pool
	boxes   [128]box
}

func stateOf(t *vm.Thread) *state {
	s, ok := t.Interpreter.(*state)
	if !ok {
		s = &state{t: t, spare: new(sync.Pool)}
		t.Interpreter = s
	}
	return s
}

// Forget implements vm.Interpreter.
func (s *state) Forget() { clear(s.boxes[:]) }

// takeFiber returns an empty fiber, which will run inside so many calls.
func (s *state) takeFiber(below int) *fiber {
	var f *fiber
	if last := len(s.idle) - 1; last >= 0 {
		f = s.idle[last]
		s.idle = slices.Delete(s.idle, last, last+1)
	} else {
		f, _ = s.spare.Get().(*fiber)
	}
	if f == nil {
		f = newFiber(s.t.Limits().CallDepth)
	}
	f.state, f.below = s, below
	return f
}

// recycle takes back a fiber that has finished, failed or is waiting.
func (s *state) recycle(f *fiber) {
	if f.extraBytes() > 0 || f.callDepth != s.t.Limits().CallDepth {
		return
	}
	f.empty()
	if len(s.idle) < keptFibers {
		s.idle = append(s.idle, f)
	} else {
		s.spare.Put(f)
	}
}
