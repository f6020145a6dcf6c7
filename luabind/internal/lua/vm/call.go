package vm

import "github.com/btlua/btlua/luabind/internal/lua/value"

// Besides a value or value.None(), a call can end with one of these signals.

// Many says that the results are in Thread.Results.
func Many() Value { return value.Signal(2) }

// Suspended says that the task waits.
func Suspended() Value { return value.Signal(3) }

// tailCall says that the function in Thread.tail is to be called in place of the one that returned.
func tailCall() Value { return value.Signal(4) }

// Raised says that the call ends with the error that Throw has left in the Thread. Compiled code
// passes it up to the nearest pcall, which is far quicker than a panic.
func Raised() Value { return value.Signal(5) }

// FirstFreeSignal is the first number of a signal that package compile may give a meaning.
const FirstFreeSignal = 6

// Return gives any number of results. They may lie in t.Results.
func (t *Thread) Return(values ...Value) Value {
	switch len(values) {
	case 0:
		return value.None()
	case 1:
		return values[0]
	}
	if len(values) > cap(t.Results) {
		t.Results = make([]Value, len(values), 2*len(values))
	}
	t.Results = t.Results[:len(values)]
	value.FrameAt(&t.Results[0]).Fill(values)
	return Many()
}

// First returns the first value of a result, or nil if it has none.
func (t *Thread) First(result Value) Value {
	if !result.IsSignal() {
		return result
	}
	if result == Many() && len(t.Results) > 0 {
		return t.Results[0]
	}
	return Value{}
}

// All returns the values of a result. They are valid until the next call.
func (t *Thread) All(result Value) []Value {
	switch {
	case result == Many():
	case result.IsSignal():
		t.Results = t.Results[:0]
	default:
		t.Results = append(t.Results[:0], result)
	}
	return t.Results
}

// ValuesAt is All for a result in a register, which it does not copy.
func (t *Thread) ValuesAt(result *Value) []Value {
	if !result.IsSignal() {
		return value.FrameAt(result).Values(1)
	}
	if result.IsNone() {
		return nil
	}
	return t.Results
}

// Call calls fn from a Native, and returns a value, None or Many. It raises what fn raises. No task
// can wait inside.
func (t *Thread) Call(fn Value, args ...Value) Value {
	t.pinned++
	if t.pinned > t.maxDepth+spareSites {
		t.Raise(t.TooDeep())
	}
	result := t.callAtTop(fn, args)
	t.pinned--
	return result
}

// CallOne is Call for the first result.
func (t *Thread) CallOne(fn Value, args ...Value) Value { return t.First(t.Call(fn, args...)) }

// CallWithTwo is Call for two arguments, and quicker.
func (t *Thread) CallWithTwo(fn, a, b Value) Value {
	code, r := OwnCode(fn), t.top
	if code == nil || !code.Fixed || code.Params > 2 || !t.Admit(code, r) {
		return t.Call(fn, a, b)
	}
	r.At(0).Put(fn)
	r.At(1).Put(a)
	r.At(2).Put(b)
	t.pinned++
	result := code.Body(t, r)
	if result.IsSignal() {
		result = t.raiseThrown(t.Finish(result, r))
	}
	t.pinned--
	t.top = r
	return result
}

func (t *Thread) callAtTop(fn Value, args []Value) Value {
	return t.raiseThrown(t.InvokeAtTop(fn, args))
}

// InvokeAtTop is Invoke for arguments that lie in no frame.
func (t *Thread) InvokeAtTop(fn Value, args []Value) Value {
	r := t.top
	if !r.Fits(1+len(args), t.end) {
		return t.invokeElsewhere(r, fn, args, nil)
	}
	r.At(0).Put(fn)
	r.From(1).Fill(args)
	result := t.Invoke(r, len(args))
	t.top = r
	return result
}

// Admit charges for a call of compiled code in r, unless it needs the checks of Invoke.
func (t *Thread) Admit(code *Code, r value.Frame) bool {
	if t.Fuel < code.Cost || t.depth >= t.maxDepth || !r.Fits(code.Size, t.end) {
		return false
	}
	t.Fuel -= code.Cost
	return true
}

// AdmitInPlace is Admit for a tail call that is made as a plain one, which is quicker. It allows that
// only near the bottom of the stack, so endless tail calls come to TailCall before long.
func (t *Thread) AdmitInPlace(code *Code, r value.Frame) bool {
	return t.segment == 0 && t.Admit(code, r)
}

// Finish makes the tail call, if the result of a Body that ran in r is one.
func (t *Thread) Finish(result Value, r value.Frame) Value {
	if result != tailCall() {
		return result
	}
	return t.followTail(r)
}

// TailCall is the result of a Body that ends by calling the function in r with count arguments.
func (t *Thread) TailCall(r value.Frame, count int) Value {
	t.tail = r.Values(1 + count)
	return tailCall()
}

func (t *Thread) followTail(r value.Frame) Value {
	m := t.mark()
	result := tailCall()
	for result == tailCall() {
		call := t.tail
		r = t.room(r, len(call))
		r.Fill(call)
		result = t.dispatch(r, len(call)-1)
	}
	t.backTo(m)
	return result
}

// Invoke calls what is in register 0 of r with the count arguments that follow it. Nothing above
// them is in use. The result may be Suspended or Raised.
func (t *Thread) Invoke(r value.Frame, count int) Value { return t.Finish(t.dispatch(r, count), r) }

// InvokeWith is Invoke with more arguments, which need not fit in r.
func (t *Thread) InvokeWith(r value.Frame, count int, more []Value) Value {
	t.ChargeValues(len(more))
	if total := count + len(more); r.Fits(1+total, t.end) {
		r.From(1 + count).Fill(more)
		return t.Invoke(r, total)
	}
	return t.invokeElsewhere(r, *r.At(0), r.Values(1 + count)[1:], more)
}

// TailCallWith is TailCall with more arguments.
func (t *Thread) TailCallWith(r value.Frame, count int, more []Value) Value {
	t.ChargeValues(len(more))
	if total := count + len(more); r.Fits(1+total, t.end) {
		r.From(1 + count).Fill(more)
		return t.TailCall(r, total)
	}
	t.tail = append(r.Values(1+count), more...)
	return tailCall()
}

func (t *Thread) invokeElsewhere(r value.Frame, fn Value, args, more []Value) Value {
	m, count := t.mark(), len(args)+len(more)
	r = t.room(r, 1+count)
	call := r.Values(1 + count)
	call[0] = fn
	copy(call[1+copy(call[1:], args):], more)
	result := t.Invoke(r, count)
	t.backTo(m)
	return result
}

// dispatch is Invoke, but leaves a tail call to its caller.
func (t *Thread) dispatch(r value.Frame, count int) Value {
	fn := r.At(0).Function()
	if fn == nil {
		return t.callOther(r, count)
	}
	code := CodeOf(fn)
	if code.Body != nil {
		return t.RunCode(code, r, count)
	}
	if code.Waits {
		t.checkWait()
	}
	return t.CallNative(code, r, count)
}

// CallNative is Invoke for the code of a Native.
func (t *Thread) CallNative(code *Code, r value.Frame, count int) Value {
	t.top = r.From(1 + count)
	return runNative(code.Native, Args{t, r, count})
}

// runNative exists because Go counts a call of a parameter as cheap, and so inlines CallNative.
func runNative(native Native, args Args) Value { return native(args.t, args) }

// RunCode runs compiled code with all the checks of a call. Finish must follow.
func (t *Thread) RunCode(code *Code, r value.Frame, count int) Value {
	if t.depth >= t.maxDepth {
		t.Raise(t.TooDeep())
	}
	t.Spend(code.Cost)
	own := r
	if !code.Fixed {
		own = r.From(1 + count)
	}
	if !own.Fits(code.Size, t.end) {
		m := t.mark()
		result := t.runIn(t.laterSegment(code.Size), code, r, count)
		t.backTo(m)
		return result
	}
	if code.Fixed && count >= code.Params {
		return code.Body(t, r)
	}
	return t.runIn(own, code, r, count)
}

// runIn runs code in the frame own, for the call that is in r.
func (t *Thread) runIn(own value.Frame, code *Code, r value.Frame, count int) Value {
	given := min(count, code.Params)
	if own != r {
		own.Fill(r.Values(1 + given))
	}
	for i := given; i < code.Params; i++ {
		own.At(1 + i).Put(Value{})
	}
	if !code.Fixed {
		own.At(1 + code.Params).Put(value.Range(r.From(1 + given).Values(count - given)))
	}
	return code.Body(t, own)
}

// callOther calls a value that is not a function, by its __call.
func (t *Thread) callOther(r value.Frame, count int) Value {
	callee := *r.At(0)
	if object, ok := callee.Object().(Callable); ok {
		t.top = r.From(1 + count)
		return object.Call(t, Args{t, r, count})
	}
	handler := Metamethod(callee, EventCall)
	if !handler.IsFunction() {
		t.raiseCall(callee)
	}
	m := t.mark()
	own := t.room(r, 2+count)
	for i := count; i >= 0; i-- {
		own.At(i + 1).Put(*r.At(i))
	}
	own.At(0).Put(handler)
	result := t.dispatch(own, 1+count)
	t.backTo(m)
	return result
}
