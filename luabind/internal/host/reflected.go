package host

import (
	"reflect"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// isFlat reports whether f can be called without tables. An any is too likely to hold one.
func (f *Func) isFlat() bool {
	return !f.variadic && !slices.ContainsFunc(slices.Concat(f.params, f.results), func(s *shape) bool {
		return !s.flat() || s.form == formInterface && s.typ.NumMethod() == 0
	})
}

// callReflected is the direct for any flat signature. reflect.Call copies the frame before the
// game runs, so the game may call f again.
func (f *Func) callReflected(c *Caller, first value.Value, rest []value.Value) ([]value.Value, bool, error) {
	frame, ok := c.frames[f]
	if !ok {
		for _, s := range f.params {
			frame = append(frame, reflect.New(s.typ).Elem())
		}
		c.frames[f] = frame
	}
	for i, s := range f.params {
		arg := first
		if i > 0 {
			arg = rest[i-1]
		}
		if o, _ := goObject(arg); s.form == formPointer && reflect.TypeOf(o.pointer) == s.typ {
			frame[i] = reflect.ValueOf(o.pointer)
		} else if !frame[i].CanSet() || !s.store(frame[i], arg) {
			return nil, false, nil
		}
	}
	results, err := f.adopt(c, f.fn.Call(frame))
	return results, true, err
}
