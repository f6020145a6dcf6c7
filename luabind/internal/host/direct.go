package host

import (
	"math"
	"reflect"
	"slices"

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
	gives   layout   // of a short call's result, if its parts come in the usual order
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
		p.takesNil = p.takesNil && i >= f.receivers() || s.form == formPointer && f.acceptsNil(i)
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
	if len(d.results) == 0 {
		d.gives = nothing
	} else if slices.Equal(d.only.slots, d.plan.Results[0]) {
		d.gives = d.only.layout
	}
	return d
}

// code is f as Lua calls it. If lend is set, a first result that is a list is lent.
func (f *function) code(lend bool) *vm.Code {
	general := func(t *vm.Thread, args vm.Args) value.Value {
		c := callerOf(t)
		t.Tick(vm.HostCallTicks)
		t.Spend(callSteps)
		result, err := c.call(f, args.All())
		t.RaiseIf(err)
		return result
	}
	if f.direct == nil {
		return &vm.Code{Name: f.label, Native: general}
	}
	link := f.linker(lend)
	return &vm.Code{Name: f.label, Native: nativeOf(link, len(f.params), general), Link: link}
}

// nativeOf links a function of so many parameters for callers that do not know which function they call.
//
//go:noinline
func nativeOf(link func(vm.HostCall) vm.Body, count int, general vm.Native) vm.Native {
	call := vm.HostCall{
		Next:      func(_ *vm.Thread, r value.Frame) value.Value { return *r.At(0) },
		Otherwise: func(t *vm.Thread, r value.Frame) value.Value { return general(t, t.ArgsAt(r, count)) },
	}
	for i := range count {
		call.Args = append(call.Args, vm.Operand{Register: 1 + i})
	}
	linked := link(call)
	return func(t *vm.Thread, args vm.Args) value.Value {
		if args.Len() != count {
			return general(t, args)
		}
		return linked(t, args.Frame())
	}
}

func (d *direct) putValues(base abi.Pointer, args []value.Value) bool {
	for i, v := range args {
		if !d.params[i].put(base, v) {
			return false
		}
	}
	return true
}

// putAll is place.put for each argument.
func putAll(base abi.Pointer, params []place, args []vm.Operand, t *vm.Thread, r value.Frame) bool {
	for i := range args {
		if !params[i].put(base, args[i].Get(t, r)) {
			return false
		}
	}
	return true
}

// putCommon is putAll for the commonest layouts and values, and reports false for any other. It calls
// nothing, which lets Go keep its variables in registers.
func putCommon(base abi.Pointer, params []place, args []vm.Operand, t *vm.Thread, r value.Frame) bool {
	params = params[:len(args)]
	for i := range args {
		p, v := &params[i], args[i].Get(t, r)
		switch p.layout {
		case aPointer:
			if p.class.HasPointer(v) {
				abi.Write(base, p.first, uintptr(v.Pointer()))
				continue
			}
		case oneInteger:
			if bits, ok := p.class.UnwrapHandle(v); ok {
				p.first.Store(base, bits)
				continue
			}
		case twoHalves:
			if bits, ok := p.class.UnwrapHandle(v); ok {
				p.first.Store(base, uint64(uint32(bits)))
				p.second.Store(base, bits>>32)
				continue
			}
		case aWholeNumber:
			if bits, ok := p.wholeBits(v); ok {
				p.first.Store(base, bits)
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
		case twoFloat64s:
			if u, ok := v.Vec(); ok && !math.IsNaN(u.X+u.Y) && u.Z == 0 {
				abi.Write(base, p.first, u.X)
				abi.Write(base, p.second, u.Y)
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
		return false
	}
	return true
}

// adopt turns the results in the Caller's frame into what a vm.Native returns.
func (f *function) adopt(c *Caller, lend bool) (result value.Value, err error) {
	d, base := f.direct, c.frame.Base()
	switch {
	case d.only.shape != nil:
		if v, ok := d.only.get(c.Thread, base); ok {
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
		result, err = d.adoptAll(c, base, lend)
	}
	if err != nil {
		return value.None(), failure(f.label, err)
	}
	return result, nil
}

func (d *direct) adoptAll(c *Caller, base abi.Pointer, lend bool) (value.Value, error) {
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
