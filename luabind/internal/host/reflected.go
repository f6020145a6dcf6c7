package host

import (
	"reflect"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// hasFlatSignature reports whether f can be called without tables. An any is too likely to hold one.
func (f *function) hasFlatSignature() bool {
	return !f.variadic && !slices.ContainsFunc(slices.Concat(f.params, f.results), func(s *shape) bool {
		return !s.flat() || s.form == formInterface && s.typ.NumMethod() == 0
	})
}

// reflectedFrame returns the arguments for reflect.Call, or false if one does not fit. Call copies
// them before the game runs, so the game may call f again.
func (c *Caller) reflectedFrame(f *function, args []value.Value) ([]reflect.Value, bool) {
	frame, ok := c.frames[f]
	if !ok {
		for _, s := range f.params {
			frame = append(frame, reflect.New(s.typ).Elem())
		}
		if c.frames == nil {
			c.frames = map[*function][]reflect.Value{}
		}
		c.frames[f] = frame
	}
	for i, s := range f.params {
		if !s.store(frame[i], args[i], f.acceptsNil(i)) {
			return nil, false
		}
	}
	return frame, true
}
