package vm

import "github.com/btlua/btlua/luabind/internal/lua/value"

// A task waits by returning Suspended from every call that it is in. On the way out, each compiled
// function adds a frame to the Task: the Point at which it stands, and the registers that it will
// need. To resume, the innermost frame gets its registers back and runs on from its Point; when
// it returns, the next one does. So a waiting task is plain data, and holds no stack of Go.

const (
	// frameSteps, and one for each local, is the price of suspending a function and resuming it.
	frameSteps = 8
	// freeFrames of a task are not worth telling the audit of.
	freeFrames = 4
)

// Task is a call that waits. The zero Task has not started. Any Thread may resume it, one at a time.
type Task struct {
	// frames has the layout of each followed by its registers, the outermost first; or one Coroutine.
	frames []Value
}

// Coroutine is a task of the interpreter. It cannot be copied or saved.
type Coroutine interface {
	value.Object
	// Resume runs it until it ends or returns Suspended. It raises what the task raises.
	Resume(t *Thread, args []Value) Value
	// Release ends it, whether it has finished, failed or is waiting. It runs no script code.
	Release(t *Thread)
}

// waiting is the part of a Thread that runs a Task.
type waiting struct {
	inTask    bool
	pinned    int     // calls from Go that are in progress, inside which nothing can wait
	frames    []Value // of the running task
	starts    []int   // of each frame that it had when it was resumed
	suspended int     // frames that have been added, the innermost first
	reordered []Value
}

// Waiting reports whether the task has started and not ended.
func (k *Task) Waiting() bool { return len(k.frames) > 0 }

// Holds returns all that the task keeps, for sizing. Its Objects are not the script's.
func (k *Task) Holds() []Value { return k.frames }

func (k *Task) coroutine() Coroutine {
	if len(k.frames) != 1 {
		return nil
	}
	co, _ := k.frames[0].Object().(Coroutine)
	return co
}

// Interpreted reports whether the task waits in the interpreter, so that it cannot be copied or saved.
func (k *Task) Interpreted() bool { return k.coroutine() != nil }

// CopyFrom makes k wait as from does, with replace(v) for each table, function and cell v. from is not
// Interpreted, and neither is k. It allocates nothing if k has waited in as many frames before.
func (k *Task) CopyFrom(from *Task, replace func(Value) Value) {
	clear(k.frames)
	k.frames = append(k.frames[:0], from.frames...)
	for i, v := range k.frames {
		if v.Mutable() && v.Kind() != value.KindObject {
			k.frames[i] = replace(v)
		}
	}
}

// Release ends a task, which can then be started again. It runs no script code.
func (t *Thread) Release(k *Task) {
	const keptValues = 32
	if co := k.coroutine(); co != nil {
		co.Release(t)
	}
	clear(k.frames[:cap(k.frames)])
	k.frames = k.frames[:0]
	if cap(k.frames) > keptValues {
		k.frames = nil
	}
}

// Resume starts a task that is not waiting by calling e with bb and c. Otherwise it gives results
// to the call that waited. It returns as Run does once the task has ended, or else Suspended.
func (t *Thread) Resume(k *Task, e *Entry, results ...Value) (result Value, err *Error) {
	t.scratch.Reset()
	t.inTask = true
	if fn := e.Function.Function(); !k.Waiting() && fn != nil && CodeOf(fn).NewCoroutine != nil {
		k.frames, results = append(k.frames, value.FromObject(CodeOf(fn).NewCoroutine(t, fn))), []Value{e.Board, e.Context}
	}
	if co := k.coroutine(); co != nil {
		result, err = t.resumeCoroutine(co, results)
	} else {
		result, err = t.resumeFrames(k, e, t.Return(results...))
	}
	t.inTask, t.caught = false, nil
	if result != Suspended() {
		result = t.onlyFirst(result)
		t.Release(k)
	}
	t.scratch.GiveUp(k.frames)
	return result, err
}

func (t *Thread) resumeCoroutine(co Coroutine, results []Value) (result Value, err *Error) {
	t.pinned++
	t.Results = append(t.Results[:0], results...)
	err = t.Try(func() { result = co.Resume(t, t.Results) })
	t.pinned--
	return result, err
}

func (t *Thread) resumeFrames(k *Task, e *Entry, result Value) (Value, *Error) {
	t.frames, t.suspended = k.frames, 0
	if k.Waiting() {
		e = nil
	}
	result, failed := t.runFrames(e, result, nil)
	for failed != nil && failed.Err.Limit == "" && t.unwindToProtected() {
		result, failed = t.runFrames(nil, Value{}, failed)
	}
	k.frames, t.frames = t.frames, nil
	if failed != nil {
		t.inTask = false
		return Value{}, t.report(failed)
	}
	return result, nil
}

// runFrames starts e if it is given. Otherwise it hands the innermost frame a result, or a failure
// if that frame is a protected call.
func (t *Thread) runFrames(e *Entry, result Value, caught *Failure) (_ Value, failed *Failure) {
	base, kept, finished := t.top, len(t.frames), false
	defer func() {
		if !finished {
			failed = t.Diagnose(recover())
			t.open(0)
			t.depth, t.pinned, t.suspended, t.frames = 0, 0, 0, t.frames[:kept]
		}
	}()
	if e != nil {
		result = t.enter(e, Value{})
	}
	if kept > 0 {
		t.enterFrames()
	}
	for outer := t.depth - 1; kept > 0 && result != Suspended(); outer-- {
		t.depth, kept = outer, t.starts[outer]
		t.Fuel -= outer / 4
		l, registers := layoutAt(t.frames, kept), t.frames[kept+1:]
		t.frames = t.frames[:kept]
		switch {
		case l.point != protected:
			result = t.resumeAt(l, registers, result)
		case caught != nil:
			result, caught = t.Catch(caught, registers[0]), nil
		default:
			result = t.Succeed(result)
		}
	}
	if t.suspended > 1 {
		t.reverseFrames(kept)
	}
	t.top, t.depth, t.suspended, finished = base, 0, 0, true
	return result, nil
}

// enterFrames makes the task's frames the calls in progress, and notes where each starts.
func (t *Thread) enterFrames() {
	frames, depth := t.frames, 0
	for start := 0; start < len(frames); depth++ {
		if depth == len(t.starts) {
			t.addStart()
		}
		l := layoutAt(frames, start)
		t.sites[depth], t.starts[depth] = l.point.Site, start
		start += 1 + len(l.registers)
	}
	t.depth = depth
}

func (t *Thread) addStart() {
	if len(t.starts) > t.maxDepth {
		t.depth = t.maxDepth
		t.Raise(t.TooDeep())
	}
	t.starts = append(t.starts, 0)
}

func (t *Thread) resumeAt(layout *layout, saved []Value, result Value) Value {
	m, p := t.mark(), layout.point
	r := t.room(t.top, p.Site.Size)
	for i, register := range layout.registers {
		r.At(register).Put(saved[i])
	}
	if layout.varargs >= 0 {
		r.At(layout.varargs).Put(unpackVarargs(*r.At(layout.varargs)))
	}
	t.Fuel -= layout.cost
	if t.Fuel < 0 {
		t.Enter(p.Site)
		t.Refuel()
		t.Leave()
	}
	result = t.raiseThrown(t.Finish(p.Resume(t, r, result), r))
	t.backTo(m)
	return result
}

// unwindToProtected drops the frames inside the innermost protected call, if there is one.
func (t *Thread) unwindToProtected() bool {
	kept := 0
	for start := 0; start < len(t.frames); {
		l := layoutAt(t.frames, start)
		start += 1 + len(l.registers)
		if l.point == protected {
			kept = start
		}
	}
	t.frames = t.frames[:kept]
	return kept > 0
}

// Suspend adds the frame r, which stands at p, to the task that has begun to wait.
func (t *Thread) Suspend(p *Point, r value.Frame) Value {
	layout := p.layout()
	if layout.varargs >= 0 {
		r.At(layout.varargs).Put(t.packVarargs(r.At(layout.varargs).AsRange()))
	}
	frames := append(t.frames, layout.marker)
	for _, register := range layout.registers {
		frames = append(frames, r.At(register).Keep())
	}
	t.frames = frames
	t.suspended++
	if t.depth > freeFrames || len(layout.locals) > keptLocals {
		t.Note(len(layout.locals) * valueBytes)
	}
	return Suspended()
}

func (t *Thread) suspendProtected(handler Value) Value {
	t.frames = append(t.frames, protected.layout().marker, handler)
	t.suspended++
	return Suspended()
}

// reverseFrames puts the frames from first on in the order of a Task.
func (t *Thread) reverseFrames(first int) {
	t.reordered = append(t.reordered[:0], t.frames[first:]...)
	for start, end := 0, len(t.frames); start < len(t.reordered); {
		size := 1 + len(layoutAt(t.reordered, start).registers)
		end -= size
		start += copy(t.frames[end:], t.reordered[start:start+size])
	}
}

// checkWait raises unless the running Native may wait.
func (t *Thread) checkWait() {
	if !t.inTask || t.pinned > 0 {
		t.RefuseWait()
	}
}

// CanWait reports whether compiled code may call a Native that Waits.
func (t *Thread) CanWait() bool { return t.inTask && t.pinned == 0 }

// RefuseWait raises the error for a wait where there can be none.
func (t *Thread) RefuseWait() {
	if !t.inTask {
		t.Raisef("cannot wait here: only the function of a bt.task can wait")
	}
	t.Raisef("cannot wait inside a metamethod, an iterator, an error handler or a function given to sort or gsub; wait in the task itself")
}

// CallWaiter calls a Native that Waits, for a Coroutine that can be suspended where it stands.
func (t *Thread) CallWaiter(fn Value, args ...Value) Value {
	pinned := t.pinned
	t.pinned = 0
	defer func() { t.pinned = pinned }()
	return t.callAtTop(fn, args)
}
