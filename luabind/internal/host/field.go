package host

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

var errMissingPart = errors.New("this object lacks the part that holds it")

// field is a struct field that Lua sees. Only those of a class are bound.
type field struct {
	name     string
	index    []int
	typ      reflect.Type
	class    *class
	shape    *shape
	writable bool
	inPlace  bool // it is a listed struct, which Lua sees as an object and not as a copy
}

func (f *field) bind(b *Binding) error {
	f.shape = b.shapeOf(f.typ)
	if f.inPlace = f.shape.form == formRecord && f.shape.class != nil; f.inPlace {
		f.shape = b.shapeOf(reflect.PointerTo(f.typ))
		if f.writable {
			return fmt.Errorf("assigning a whole %s would clear its hidden fields; make its own fields Writable", f.typ)
		}
		return nil
	}
	if err := b.vetOutput(f.typ); err != nil || !f.writable {
		return err
	}
	return b.vetInput(f.typ)
}

func (f *field) label() string { return f.class.name + "." + f.name }

// in finds the field in a struct. It fails where an embedded pointer on the way is nil.
func (f *field) in(record reflect.Value) (reflect.Value, bool) {
	v := record.Field(f.index[0])
	for _, i := range f.index[1:] {
		if v = reflect.Indirect(v); !v.IsValid() {
			return v, false
		}
		v = v.Field(i)
	}
	return v, true
}

// getFlat reads a field of a flat shape. It declines where get would fail or make a table.
func (f *field) getFlat(c *Caller, pointer any) (value.Value, bool) {
	src, ok := f.in(reflect.ValueOf(pointer).Elem())
	s := f.shape
	switch {
	case !ok:
		return value.Value{}, false
	case f.inPlace:
		src = src.Addr()
	case s.form == formInterface:
		if src = src.Elem(); !src.IsValid() {
			return value.Value{}, true
		}
		if s = c.binding.shapeOf(src.Type()); !s.flat() {
			return value.Value{}, false
		}
	}
	v, err := s.load(src, &c.recent)
	return v, err == nil
}

// setFlat writes a field of a flat shape. It declines where set would fail.
func (f *field) setFlat(pointer any, v value.Value) bool {
	dst, ok := f.in(reflect.ValueOf(pointer).Elem())
	if ok && v.IsNil() && (f.shape.form == formPointer || f.shape.form == formInterface) {
		dst.SetZero()
		return true
	}
	return ok && f.shape.store(dst, v)
}

func (f *field) get(c *Caller, pointer any) (value.Value, error) {
	if f.shape.flat() {
		if v, ok := f.getFlat(c, pointer); ok {
			return v, nil
		}
	}
	src, ok := f.in(reflect.ValueOf(pointer).Elem())
	if !ok {
		return value.Value{}, failure(f.label(), errMissingPart)
	}
	// luar loses the types of flat values, and does not promote fields by Go's rules.
	if !f.shape.flat() && len(f.index) == 1 {
		src = c.luarField(f, pointer)
	}
	v, err := c.importer().value(src, 0)
	return v, failure(f.label(), err)
}

func (f *field) set(c *Caller, pointer any, v value.Value) error {
	if f.shape.flat() && f.setFlat(pointer, v) {
		return nil
	}
	dst, ok := f.in(reflect.ValueOf(pointer).Elem())
	if !ok {
		return failure(f.label(), errMissingPart)
	}
	checked, err := c.validator().check(f.shape, v, 0)
	if err != nil {
		return misfitOf(f.label(), err)
	}
	dst.Set(c.luarConvert(checked, f.typ))
	return nil
}
