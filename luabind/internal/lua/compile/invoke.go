package compile

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// call is what the closure of a call reads.
type call struct {
	base  int // the register at which the callee's frame starts
	args  []argument
	count int      // of the arguments before more
	code  *vm.Code // if the callee is known
	site  *vm.Site
	// The results go to the registers from register on. If all are wanted, that holds the result as it is.
	destination
	wanted int
	lends  bool // its first result is only read

	callee     input  // or the receiver, if there is a method
	method     *field // to look up
	more       *spread
	candidates []candidate
	omitted    []argument // constants that code does without
	point      *vm.Point
}

// argument is a value for a register of the callee's frame.
type argument struct {
	input
	position int
}

// ofCode calls a known Lua function.
//
//go:noinline
func (c *call) ofCode() eval {
	return func(t *vm.Thread, r value.Frame) Value {
		frame := r.From(c.base)
		for i := range c.args {
			arg := &c.args[i]
			frame.At(arg.position).Put(arg.get(t, r))
		}
		t.Enter(c.site)
		var result Value
		if code := c.code; code.Fixed && t.Admit(code, frame) {
			result = code.Body(t, frame)
		} else {
			result = t.RunCode(code, frame, c.count)
		}
		if result.IsSignal() || c.wanted > 1 {
			return c.finish(t, r, result)
		}
		t.Leave()
		r.At(c.register).Put(result)
		return c.next(t, r)
	}
}

//go:noinline
func (c *call) ofCodeInTail() eval {
	return func(t *vm.Thread, r value.Frame) Value {
		frame := r.From(c.base)
		for i := range c.args {
			arg := &c.args[i]
			frame.At(arg.position).Put(arg.get(t, r))
		}
		if code := c.code; code.Fixed && t.AdmitInPlace(code, frame) {
			return code.Body(t, frame)
		}
		for _, arg := range c.omitted {
			frame.At(arg.position).Put(arg.constant)
		}
		return t.TailCall(frame, c.count)
	}
}

// ofNative calls a known function of Go.
//
//go:noinline
func (c *call) ofNative() eval {
	return func(t *vm.Thread, r value.Frame) Value {
		frame := r.From(c.base)
		frame.At(0).Put(c.callee.constant)
		for i := range c.args {
			frame.At(1 + i).Put(c.args[i].get(t, r))
		}
		t.EnterFrom(c.site, r) // around an inlined call, registers above the frame may be in use
		if c.code.Waits && !t.CanWait() {
			t.RefuseWait()
		}
		result := c.code.Native(t, t.ArgsAt(frame, c.count))
		if result.IsSignal() || c.wanted > 1 {
			return c.finish(t, r, result)
		}
		t.Leave()
		r.At(c.register).Put(result)
		return c.next(t, r)
	}
}

// ofYield is c:yield(), which does nothing but wait.
//
//go:noinline
func (c *call) ofYield() eval {
	refuse := c.ofNative()
	return func(t *vm.Thread, r value.Frame) Value {
		if !t.CanWait() {
			return refuse(t, r)
		}
		return t.Suspend(c.point, r)
	}
}

// fewMore is how many values of a spread have room in the caller's frame. Passing them is free.
const fewMore = 4

type (
	no     = [0]byte
	yes    = [1]byte
	choice interface{ no | yes }
)

func pick[T any](condition bool, ifNot, ifSo T) T {
	if condition {
		return ifSo
	}
	return ifNot
}

// ofValue calls whatever the callee turns out to be.
func (c *call) ofValue() eval {
	isMethod, spreads := c.method != nil, c.more != nil
	return pick(c.wanted == tail,
		pick(spreads, pick(isMethod, callValue[no, no, no], callValue[yes, no, no]), pick(isMethod, callValue[no, yes, no], callValue[yes, yes, no])),
		pick(spreads, pick(isMethod, callValue[no, no, yes], callValue[yes, no, yes]), pick(isMethod, callValue[no, yes, yes], callValue[yes, yes, yes])),
	)(c)
}

//go:noinline
func callValue[Method, More, Tail choice](c *call) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		var (
			isMethod Method
			spreads  More
			isTail   Tail
		)
		frame, callee := r.From(c.base), c.callee.get(t, r)
		if len(isMethod) > 0 {
			frame.At(1).Put(callee)
			switch f, found := c.method, c.method.inherited.first.Load(); {
			case found != nil && callee.IsTable() && callee.AsTable().Metatable() == found.key && callee.AsTable().Shape().Lacks(f.name):
				callee = found.value
			case callee.IsVec() && f.vecMethod.Truthy():
				callee = f.vecMethod
			case callee.IsString() && f.stringMethod.Truthy():
				callee = f.stringMethod
			default:
				callee = f.get(t, r, callee)
			}
		}
		frame.At(0).Put(callee)
		for i := range c.args {
			arg := &c.args[i]
			frame.At(arg.position).Put(arg.get(t, r))
		}
		code, count := c.codeFor(callee, vm.OwnCode(callee)), c.count
		if len(spreads) > 0 {
			more := c.more.values(t, r)
			if len(more) > fewMore {
				return c.withMore(t, r, code, more)
			}
			frame.From(1 + count).Fill(more)
			count += len(more)
		}
		if len(isTail) > 0 && code != nil && code.Body != nil {
			if code.Fixed && count >= code.Params && t.AdmitInPlace(code, frame) {
				return code.Body(t, frame)
			}
			return t.TailCall(frame, count)
		}
		t.Enter(c.site)
		var result Value
		switch {
		case code == nil || code.Waits:
			result = t.Invoke(frame, count)
		case code.Fixed && count >= code.Params && t.Admit(code, frame):
			result = code.Body(t, frame)
		case c.lends && code.Lending != nil:
			result = t.CallNative(code.Lending, frame, count)
		case code.Body == nil:
			result = t.CallNative(code, frame, count)
		default:
			result = t.RunCode(code, frame, count)
		}
		if result.IsSignal() || c.wanted > 1 {
			return c.finish(t, r, result)
		}
		t.Leave()
		r.At(c.register).Put(result)
		return c.next(t, r)
	}
}

// withMore makes a call whose last argument gives many values.
func (c *call) withMore(t *vm.Thread, r value.Frame, code *vm.Code, more []Value) Value {
	frame := r.From(c.base)
	t.Enter(c.site)
	if c.wanted == tail && code != nil && code.Body != nil {
		result := t.TailCallWith(frame, c.count, more)
		t.Leave()
		return result
	}
	return c.finish(t, r, t.InvokeWith(frame, c.count, more))
}

// finish ends a call whatever its result, and goes on.
func (c *call) finish(t *vm.Thread, r value.Frame, result Value) Value {
	result = t.Finish(result, r.From(c.base))
	t.Leave()
	switch result {
	case vm.Suspended():
		return t.Suspend(c.point, r)
	case vm.Raised():
		return result
	}
	c.deliver(t, r, result)
	return c.next(t, r)
}

func (c *call) deliver(t *vm.Thread, r value.Frame, result Value) {
	switch {
	case c.wanted < 0:
		r.At(c.register).Put(result)
	case c.wanted == 1:
		r.At(c.register).Put(t.First(result))
	case c.wanted > 1:
		spreadOver(r.From(c.register).Values(c.wanted), t, result)
	}
}
