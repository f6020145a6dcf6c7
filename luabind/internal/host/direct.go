package host

import (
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
	}
	return d
}

// native is f as Lua calls it. If lend is set, a first result that is a list is lent.
func (f *function) native(lend bool) vm.Native {
	return func(t *vm.Thread, args vm.Args) value.Value {
		c := callerOf(t)
		t.Tick(vm.HostCallTicks)
		t.Spend(callSteps)
		if f.direct != nil && c.tap == nil && args.Len() == len(f.params) {
			if result, ok, err := f.callDirect(c, args.From(1), lend); ok {
				t.RaiseIf(err)
				return result
			}
		}
		result, err := c.call(f, args.From(1))
		t.RaiseIf(err)
		return result
	}
}

// callDirect is given the right number of arguments. It reports false, having done nothing, if one
// does not fit.
func (f *function) callDirect(c *Caller, args []value.Value, lend bool) (result value.Value, ok bool, err error) {
	var frame abi.Frame
	d, t, base := f.direct, c.Thread, frame.Base()
	for i := range d.params {
		if !d.params[i].put(base, args[i]) {
			return value.None(), false, nil
		}
	}
	t.Volatile = true
	if err := f.enter(c.target(f).raw, &frame); err != nil {
		return value.None(), true, err
	}
	runtime.KeepAlive(args)
	if f.fallible {
		if err := d.err.LoadError(base); err != nil {
			return value.None(), true, f.failed(err)
		}
	}
	switch len(d.results) {
	case 0:
		return value.None(), true, nil
	case 1:
		if p := &d.results[0]; p.form != formList && p.form != formString {
			if v, ok := p.get(t, base); ok {
				return v, true, nil
			}
		}
	}
	result, err = d.adopt(c, base, lend)
	return result, true, failure(f.label, err)
}

// enter is protect for the direct route, without the cost of a closure.
func (f *function) enter(fn abi.Func, frame *abi.Frame) (err error) {
	returned := false
	defer func() {
		if !returned {
			err = crash(f.label, recover())
		}
	}()
	f.direct.plan.Call(fn, frame)
	returned = true
	return nil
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
		} else if plain, ok := p.get(t, base); ok {
			v, err = plain, chargeText(t, plain)
		} else {
			err = p.refusal(base)
		}
		if err != nil || len(d.results) == 1 {
			return v, err
		}
		t.Results = append(t.Results, v)
	}
	return vm.Many(), nil
}
