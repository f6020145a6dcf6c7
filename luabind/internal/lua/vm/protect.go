package vm

import "github.com/btlua/btlua/luabind/internal/lua/value"

// The prices of a protected call, and of catching an error.
const (
	pcallSteps             = 32
	errorSteps, errorBytes = 2000, 768
)

// Guard runs fn and returns what it raised, with the stack as it was before.
func (t *Thread) Guard(fn func()) (failed *Failure) {
	m, pinned, finished := t.mark(), t.pinned, false
	defer func() {
		if !finished {
			failed = t.Diagnose(recover())
			t.backTo(m)
			t.pinned = pinned
		}
	}()
	fn()
	finished = true
	return nil
}

// Try runs Go code that may raise, and never panics. A Native may call it too.
func (t *Thread) Try(fn func()) *Error {
	if failed := t.Guard(fn); failed != nil {
		return t.report(failed)
	}
	return nil
}

// Protect calls fn and never panics. The results are kept, and the slice is valid until the next call.
func (t *Thread) Protect(fn Value, args ...Value) (results []Value, err *Error) {
	err = t.Try(func() { results = t.All(t.Call(fn, args...)) })
	for i, v := range results {
		results[i] = v.Keep()
	}
	return results, err
}

// Entry is a leaf's function, ready to be called with bb and c.
type Entry struct {
	Function       Value
	Board, Context Value
	// Code, if it is set, is the function compiled for this leaf. If Direct, it reads no argument.
	Code   *Code
	Direct bool
}

// Run calls a leaf with bb, c and, unless it is nil, third. It returns the first result, which may be
// borrowed, or None if there is none. It never panics. No other call may be running on t.
func (t *Thread) Run(e *Entry, third Value) (result Value, err *Error) {
	err = unfinished
	defer func() {
		if err != nil {
			err = t.abort(recover())
		}
	}()
	t.scratch.Reset()
	if code, r := e.Code, t.top; e.Direct && t.Fuel >= code.Cost && r.Fits(code.Size, t.end) {
		t.Fuel -= code.Cost
		result = code.Body(t, r)
		if result.IsSignal() && !result.IsNone() {
			result = t.onlyFirst(t.raiseThrown(t.Finish(result, r)))
		}
		if t.top != r {
			t.top = r
		}
	} else {
		result = t.onlyFirst(t.enter(e, third))
	}
	if t.caught != nil {
		t.caught = nil
	}
	return result, nil
}

// unfinished is Run's error until the leaf has returned.
var unfinished = new(Error)

// onlyFirst cuts Many to its first value, or to None.
func (t *Thread) onlyFirst(result Value) Value {
	if result != Many() {
		return result
	}
	return t.Return(t.Results[:min(1, len(t.Results))]...)
}

func (t *Thread) enter(e *Entry, third Value) Value {
	args := []Value{e.Board, e.Context, third}
	if third.IsNil() {
		args = args[:2]
	}
	if e.Code == nil {
		return t.callAtTop(e.Function, args)
	}
	r := t.top
	*r.At(0) = e.Function
	r.From(1).Fill(args)
	result := t.raiseThrown(t.Finish(t.RunCode(e.Code, r, len(args)), r))
	t.top = r
	return result
}

// abort empties the stack after a panic, and returns its error.
func (t *Thread) abort(cause any) *Error {
	failed := t.Diagnose(cause)
	t.open(0)
	t.depth, t.pinned = 0, 0
	return t.report(failed)
}

// Pcall and Xpcall are Lua's functions of those names. A compiled task can wait inside them.
var Pcall, Xpcall = NewBuiltin(&Code{Name: "pcall", Native: pcall}), NewBuiltin(&Code{Name: "xpcall", Native: xpcall})

func pcall(t *Thread, args Args) Value {
	args.Any(1)
	return t.protectedCall(args.r.From(1), args.count-1, Value{})
}

func xpcall(t *Thread, args Args) Value {
	handler := args.Any(2)
	if !handler.IsFunction() {
		args.RaiseType(2, "function")
	}
	return t.protectedCall(args.r.From(1), 0, handler)
}

func (t *Thread) protectedCall(r value.Frame, count int, handler Value) Value {
	if t.depth >= t.maxDepth {
		t.Raise(t.TooDeep())
	}
	t.Spend(pcallSteps)
	var result Value
	failed := t.Guard(func() {
		t.Enter(nil)
		result = t.Invoke(r, count)
		t.Leave()
	})
	t.top = r
	switch {
	case failed != nil:
		return t.Catch(failed, handler)
	case result == Raised():
		return t.Catch(t.takeThrown(), handler)
	case result == Suspended():
		return t.suspendProtected(handler)
	}
	return t.Succeed(result)
}

// Succeed is what pcall returns for a call that gave result.
func (t *Thread) Succeed(result Value) Value {
	if !result.IsSignal() {
		t.Results = append(t.Results[:0], value.Bool(true), result)
		return Many()
	}
	count := len(t.All(result))
	t.ChargeValues(count)
	t.Results = append(t.Results, Value{})
	copy(t.Results[1:], t.Results[:count])
	t.Results[0] = value.Bool(true)
	return Many()
}

// Catch is what pcall returns for a call that failed, or xpcall if handler is not nil. It raises
// the failure again if that is for a limit.
func (t *Thread) Catch(failed *Failure, handler Value) Value {
	if failed.Err.Limit != "" {
		panic(failed)
	}
	t.Spend(errorSteps)
	t.Charge(2*len(failed.Err.Message) + errorBytes)
	t.caught = failed
	v := failed.Value
	if !handler.IsNil() {
		failed = t.Guard(func() { v = t.CallOne(handler, v) })
		if failed != nil {
			t.Catch(failed, Value{})
			v = value.String("error in error handling")
		}
	}
	return t.Return(value.Bool(false), v)
}
