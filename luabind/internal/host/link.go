package host

import (
	"math"

	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// link is a direct call at one place of a script. Its closure defers nothing: the thread catches a
// panic, and asks Caller.Blame. The game gets only plain values, so it cannot run Lua on that thread.
//
// Go inlines nothing within a closure whose maker was itself inlined, hence the directives.
type link struct {
	vm.HostCall
	*function
	lend bool // a first result that is a list is lent

	// The fields below repeat what a short call reads, so that it lies close together.
	catalog  *catalog
	index    int
	receiver vm.Operand
	class    *value.Class // of the receiver
	gives    layout
	none     value.Value // what a function without results leaves in the register
}

// linker returns f's vm.Code.Link.
func (f *function) linker(lend bool) func(vm.HostCall) vm.Body {
	d := f.direct
	return func(call vm.HostCall) vm.Body {
		l := &link{HostCall: call, function: f, lend: lend, catalog: f.catalog, index: f.index, gives: d.gives}
		if !call.OnlyFirst {
			l.none = value.None()
		}
		switch {
		case len(call.Args) != len(d.params):
			return call.Otherwise
		case !d.plan.IsShort || f.fallible:
			return l.anyCall()
		case len(d.params) == 0 || d.params[0].takesNil:
			return shortCallOn[noReceiver](l)
		}
		l.receiver, l.class = call.Args[0], d.params[0].class
		switch d.params[0].layout {
		case aPointer:
			return shortCallOn[[aPointer]byte](l)
		case oneInteger:
			return shortCallOn[[oneInteger]byte](l)
		case twoHalves:
			return shortCallOn[[twoHalves]byte](l)
		}
		return shortCallOn[noReceiver](l)
	}
}

// charge does what vm.Thread.AdmitHostCall has declined.
func (l *link) charge(t *vm.Thread) {
	t.Enter(l.Site)
	t.Tick(vm.HostCallTicks)
	t.Spend(callSteps)
	t.Leave()
}

//go:noinline
func (l *link) anyCall() vm.Body {
	return func(t *vm.Thread, r value.Frame) value.Value {
		c, ok := t.Host.(*Caller)
		if !ok || c.untapped != l.catalog {
			return l.Otherwise(t, r)
		}
		if base, params := c.frame.Base(), l.direct.params; !putCommon(base, params, l.Args, t, r) && !putAll(base, params, l.Args, t, r) {
			return l.Otherwise(t, r)
		}
		if !t.AdmitHostCall(callSteps) {
			l.charge(t)
		}
		t.Volatile, c.running = true, l
		l.direct.plan.Call(c.targets[l.index].raw, &c.frame)
		c.running = nil
		*r.At(l.Result) = l.fromFrame(c)
		return l.Next(t, r)
	}
}

// fromFrame returns what goes to the result's register, or raises.
func (l *link) fromFrame(c *Caller) value.Value {
	result, err := l.adopt(c, l.lend)
	if err != nil {
		c.Thread.Enter(l.Site)
		c.Thread.Raise(err)
	}
	if l.OnlyFirst {
		return c.Thread.First(result)
	}
	return result
}

// As in package compile, the length of an array type stands for a constant type parameter.
type (
	noReceiver     = [0]byte
	receiverLayout interface {
		noReceiver | [aPointer]byte | [oneInteger]byte | [twoHalves]byte
	}

	receiverOnly  = [0]byte
	withArguments = [1]byte
	givesPointer  = [2]byte // and may have arguments
	shortForm     interface {
		receiverOnly | withArguments | givesPointer
	}
)

func shortCallOn[R receiverLayout](l *link) vm.Body {
	var receiver R
	switch results := l.direct.results; {
	case len(results) > 0 && results[0].first.IsPointer():
		return shortCall[R, givesPointer](l)
	case len(l.Args) == min(len(receiver), 1):
		return shortCall[R, receiverOnly](l)
	}
	return shortCall[R, withArguments](l)
}

// shortCall keeps an object that comes first, and the result, in the processor's registers.
//
//go:noinline
func shortCall[R receiverLayout, F shortForm](l *link) vm.Body {
	var receiver R
	first := min(len(receiver), 1)
	params, args := l.direct.params[first:], l.Args[first:]
	return func(t *vm.Thread, r value.Frame) value.Value {
		var (
			receiver R
			form     F
			a, b     uintptr
		)
		c, ok := t.Host.(*Caller)
		if !ok || c.untapped != l.catalog {
			return l.Otherwise(t, r)
		}
		if len(receiver) > 0 {
			object := l.receiver.Get(t, r)
			bits, ok := l.class.UnwrapHandle(object)
			switch layout(len(receiver)) {
			case aPointer:
				a, ok = uintptr(object.Pointer()), l.class.HasPointer(object)
			case oneInteger:
				a = uintptr(bits)
			default:
				a, b = uintptr(uint32(bits)), uintptr(bits>>32)
			}
			if !ok {
				return l.Otherwise(t, r)
			}
		}
		if len(form) > 0 && !putCommon(c.frame.Base(), params, args, t, r) && !putAll(c.frame.Base(), params, args, t, r) {
			return l.Otherwise(t, r)
		}
		if !t.AdmitHostCall(callSteps) {
			l.charge(t)
		}
		t.Volatile, c.running = true, l
		fn, n, f := &c.targets[l.index].raw, &c.frame.Registers().Ints, &c.frame.Registers().Floats
		if len(form) > 0 && len(receiver) == 0 {
			a = n[0]
		}
		if len(form) > 0 && layout(len(receiver)) != twoHalves {
			b = n[1]
		}
		var (
			i, j    uintptr
			x, y, z float64
		)
		switch len(form) {
		case len(receiverOnly{}):
			i, j, x, y, z = abi.As[abi.OfTwoWords](fn)(a, b)
		case len(withArguments{}):
			i, j, x, y, z = abi.As[abi.Short](fn)(a, b, n[2], n[3], n[4], n[5], f[0], f[1], f[2], f[3], f[4], f[5])
		default:
			pointer, length := abi.As[abi.ShortPointer](fn)(a, b, n[2], n[3], n[4], n[5], f[0], f[1], f[2], f[3], f[4], f[5])
			c.running = nil
			if l.gives == aPointer {
				*r.At(l.Result) = l.direct.only.class.Wrap(pointer)
			} else {
				c.frame.Registers().Pointers[0], n[1] = pointer, length
				*r.At(l.Result) = l.fromFrame(c)
			}
			return l.Next(t, r)
		}
		c.running = nil
		switch result := r.At(l.Result); l.gives {
		case aFloat64:
			result.PutNumber(x)
		case aFloat32:
			result.PutNumber(lowHalf(x))
		case twoFloat64s:
			*result = t.Vec(value.Vec{X: x, Y: y})
		case threeFloat64s:
			*result = t.Vec(value.Vec{X: x, Y: y, Z: z})
		case twoFloat32s:
			*result = t.Vec(value.Vec{X: lowHalf(x), Y: lowHalf(y)})
		case threeFloat32s:
			*result = t.Vec(value.Vec{X: lowHalf(x), Y: lowHalf(y), Z: lowHalf(z)})
		case aBool:
			*result = value.Bool(uint8(i) != 0)
		case nothing:
			*result = l.none
		case aWholeNumber:
			if whole, ok := l.direct.only.whole(uint64(i)); ok {
				result.PutNumber(float64(whole))
				break
			}
			fallthrough
		default:
			n[0], n[1], f[0], f[1], f[2] = i, j, x, y, z
			v, ok := l.direct.only.get(t, c.frame.Base())
			if !ok {
				v = l.fromFrame(c)
			}
			*result = v
		}
		return l.Next(t, r)
	}
}

// lowHalf returns the float32 that a register holds.
func lowHalf(register float64) float64 {
	return float64(math.Float32frombits(uint32(math.Float64bits(register))))
}

// Blame turns a panic in a direct call into an error that names the function.
func (c *Caller) Blame(cause any) error {
	l := c.running
	if l == nil {
		return nil
	}
	c.running = nil
	c.Thread.Enter(l.Site)
	return crash(l.label, cause)
}
