package host

import (
	"math"
	"reflect"

	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// direct is where the arguments and results of a function lie in the frame of a call.
type direct struct {
	plan    *abi.Plan
	params  []place
	first   place // of params, if there is one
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
	if len(d.params) > 0 {
		d.first = d.params[0]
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
func (f *function) native(lend bool) vm.Native {
	general := func(t *vm.Thread, args vm.Args) value.Value {
		c := callerOf(t)
		t.Tick(vm.HostCallTicks)
		t.Spend(callSteps)
		result, err := c.call(f, args.All())
		t.RaiseIf(err)
		return result
	}
	if f.direct == nil {
		return general
	}
	return f.directNative(lend, general)
}

// directNative leaves to general whatever a Tap must see, or does not fit. It defers nothing: the thread
// catches a panic, and asks Caller.Blame. An object as the first argument, and the commonest results, are
// written out. Go inlines nothing within a closure whose maker was itself inlined, hence the directive.
//
//go:noinline
func (f *function) directNative(lend bool, general vm.Native) vm.Native {
	d := f.direct
	return func(t *vm.Thread, args vm.Args) value.Value {
		c, ok := t.Host.(*Caller)
		if !ok || t.Observed || args.Len() != len(d.params) || c.catalog != f.catalog {
			return general(t, args)
		}
		base, done := c.frame.Base(), 0
		if p := &d.first; p.layout == twoHalves {
			if bits, ok := p.class.UnwrapHandle(args.Get(1)); ok {
				p.first.Store(base, uint64(uint32(bits)))
				p.second.Store(base, bits>>32)
				done = 1
			}
		} else if p.layout == aPointer && p.class.Has(args.Get(1)) {
			abi.Write(base, p.first, uintptr(args.Get(1).Pointer()))
			done = 1
		}
		if done < len(d.params) && !putAll(base, d.params[done:], args.All()[done:]) {
			return general(t, args)
		}
		t.Tick(vm.HostCallTicks)
		t.Spend(callSteps)
		outer := c.running
		t.Volatile, c.running = true, 1+f.index
		d.plan.Call(c.targets[f.index].raw, &c.frame)
		c.running, base = outer, c.frame.Base()
		switch p := &d.only; p.layout {
		case aFloat64:
			return value.Number(abi.Read[float64](base, p.first))
		case aFloat32:
			return value.Number(float64(abi.Read[float32](base, p.first)))
		case twoFloat32s, twoFloat64s, threeFloat64s:
			return t.Vec(p.vec(base))
		}
		result, err := f.adopt(c, lend)
		if err != nil {
			t.Raise(err)
		}
		return result
	}
}

// Blame turns a panic in a direct call into an error that names the function.
func (c *Caller) Blame(cause any) error {
	if c.running == 0 {
		return nil
	}
	f := c.catalog.functions[c.running-1]
	c.running = 0
	return crash(f.label, cause)
}

// putAll is place.put for each argument, with the commonest layouts written out.
func putAll(base abi.Pointer, params []place, args []value.Value) bool {
	for i, v := range args {
		p := &params[i]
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
		if !p.put(base, v) {
			return false
		}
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
