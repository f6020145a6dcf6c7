package host

import (
	"errors"
	"math"
	"reflect"
	"runtime"

	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// direct is where the arguments and results of a function lie in the frame of a call.
type direct struct {
	plan    *abi.Plan
	params  []place
	results []place
	only    place    // the one result, if there is no error and nothing to charge; else empty
	items   []*shape // of each result that is a slice
	err     abi.Slot // if the function is fallible
}

// newDirect returns nil unless f's parameters are plain, and each result is plain or a slice.
func newDirect(b *Binding, f *function) *direct {
	d := &direct{plan: abi.NewPlan(f.own.fn.Type()), items: make([]*shape, len(f.results))}
	if d.plan == nil || f.variadic {
		return nil
	}
	for i, s := range f.params {
		if !s.plain() {
			return nil
		}
		p := s.placeAt(d.plan.Params[i])
		p.takesNil = p.takesNil || s.form == formPointer && f.acceptsNil(i)
		d.params = append(d.params, p)
	}
	for i, s := range f.results {
		if s.typ.Kind() == reflect.Slice {
			d.items[i] = b.shapeOf(s.typ.Elem())
		} else if !s.plain() {
			return nil
		}
		d.results = append(d.results, s.placeAt(d.plan.Results[i]))
	}
	if f.fallible {
		d.err = d.plan.Results[len(f.results)][0]
	} else if len(d.results) == 1 && d.results[0].form != formList && d.results[0].form != formString {
		d.only = d.results[0]
	}
	return d
}

// native is f as Lua calls it. If lend is set, a first result that is a list is lent.
//
//go:noinline
func (f *function) native(lend bool) vm.Native {
	return func(t *vm.Thread, args vm.Args) value.Value {
		c := callerOf(t)
		t.Tick(vm.HostCallTicks)
		t.Spend(callSteps)
		var result value.Value
		err := errDeclined
		if f.direct != nil && !t.Observed && args.Len() == len(f.params) {
			result, err = f.callDirect(c, args.All(), lend)
			if err == nil {
				return result
			}
		}
		if err == errDeclined { //nolint:errorlint // It is never wrapped, and Is would run the methods of the game's errors.
			result, err = c.call(f, args.All())
		}
		t.RaiseIf(err)
		return result
	}
}

// errDeclined says that an argument does not fit, and that nothing was done.
var errDeclined = errors.New("declined")

// putAll is place.put for each argument, with the commonest layouts written out.
func (d *direct) putAll(base abi.Pointer, args []value.Value) bool {
	for i, v := range args {
		p := &d.params[i]
		switch p.layout {
		case aPointer:
			if p.class.Has(v) {
				abi.Write(base, p.first, uintptr(v.Pointer()))
				continue
			}
		case twoHalves:
			if bits, ok := p.class.UnwrapHandle(v); ok {
				p.first.Store(base, uint64(uint32(bits)))
				p.second.Store(base, bits>>32)
				continue
			}
		case aFloat32:
			if v.IsNumber() && math.Abs(v.Float()) <= math.MaxFloat32 {
				p.first.Store(base, uint64(math.Float32bits(float32(v.Float()))))
				continue
			}
		case twoFloat32s:
			if u, ok := v.Vec(); ok && math.Abs(u.X)+math.Abs(u.Y) <= math.MaxFloat32 && u.Z == 0 {
				p.first.Store(base, uint64(math.Float32bits(float32(u.X))))
				p.second.Store(base, uint64(math.Float32bits(float32(u.Y))))
				continue
			}
		case threeFloat64s:
			if u, ok := v.Vec(); ok && !math.IsNaN(u.X+u.Y+u.Z) {
				abi.Write(base, p.first, u.X)
				abi.Write(base, p.second, u.Y)
				abi.Write(base, p.slots[2], u.Z)
				continue
			}
		case aFloat64:
			if v.IsNumber() && !math.IsNaN(v.Float()) {
				abi.Write(base, p.first, v.Float())
				continue
			}
		}
		if !p.put(base, v) {
			return false
		}
	}
	return true
}

// callDirect is given the right number of arguments.
func (f *function) callDirect(c *Caller, args []value.Value, lend bool) (result value.Value, err error) {
	d, t, base := f.direct, c.Thread, c.frame.Base()
	if !d.putAll(base, args) {
		return result, errDeclined
	}
	t.Volatile = true
	returned := false
	defer func() {
		if !returned {
			result, err = value.None(), crash(f.label, recover())
		}
	}()
	d.plan.Call(c.target(f).raw, &c.frame)
	returned = true
	runtime.KeepAlive(args)
	switch p := &d.only; {
	case p.layout == aFloat64:
		return value.Number(abi.Read[float64](base, p.first)), nil
	case p.layout == aFloat32:
		return value.Number(float64(abi.Read[float32](base, p.first))), nil
	case p.form == formVec:
		return t.Vec(p.vec(base)), nil
	case p.shape != nil:
		if v, ok := p.get(t, base); ok {
			return v, nil
		}
	case f.fallible && d.err.LoadError(base) != nil:
		return value.None(), f.failed(d.err.LoadError(base))
	case len(d.results) == 0:
		return value.None(), nil
	}
	if len(d.results) == 1 && d.items[0] != nil {
		in := c.importer()
		result, err = in.slice(&d.results[0], d.items[0], base, lend)
	} else {
		result, err = d.adopt(c, base, lend)
	}
	if err != nil {
		return value.None(), failure(f.label, err)
	}
	return result, nil
}

// adopt turns any results in a frame into what a vm.Native returns.
func (d *direct) adopt(c *Caller, base abi.Pointer, lend bool) (value.Value, error) {
	in, t := c.importer(), c.Thread
	t.Results = t.Results[:0]
	for i := range d.results {
		var v value.Value
		var err error
		if p := &d.results[i]; p.form == formList {
			v, err = in.slice(p, d.items[i], base, lend && i == 0)
		} else {
			v, err = in.plain(p, base)
		}
		if err != nil || len(d.results) == 1 {
			return v, err
		}
		t.Results = append(t.Results, v)
	}
	return vm.Many(), nil
}
