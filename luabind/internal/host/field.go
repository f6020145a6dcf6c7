package host

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

var errMissingPart = errors.New("this object lacks the part that holds it")

// field is a struct field that Lua sees. Only those of a class are bound.
type field struct {
	name     string
	key      value.Value // the name
	index    []int
	typ      reflect.Type
	class    *class
	shape    *shape
	label    string
	writable bool
	inPlace  bool // it is a listed struct, which Lua sees as an object and not as a copy
	// place is set for a plain value or a slice that lies within the object, and item for the slice.
	place *place
	item  *shape
}

func newField(name string, f reflect.StructField) *field {
	return &field{name: name, key: value.String(name), index: f.Index, typ: f.Type}
}

func (f *field) bind(b *Binding) error {
	f.shape = b.shapeOf(f.typ)
	f.inPlace = f.shape.form == formRecord && f.shape.class != nil
	if f.inPlace {
		f.shape = b.shapeOf(reflect.PointerTo(f.typ))
		if f.writable {
			return fmt.Errorf("assigning a whole %s would clear its hidden fields; make its own fields Writable", f.typ)
		}
		return nil
	}
	f.locate(b)
	if err := b.vetOutput(f.typ); err != nil || !f.writable {
		return err
	}
	return b.vetInput(f.typ)
}

// locate finds the field's place, if it has one.
func (f *field) locate(b *Binding) {
	if !f.shape.plain() && f.typ.Kind() != reflect.Slice {
		return
	}
	var offset uintptr
	outer := f.class.typ
	for _, i := range f.index {
		if outer.Kind() != reflect.Struct {
			return
		}
		offset, outer = offset+outer.Field(i).Offset, outer.Field(i).Type
	}
	p := f.shape.placeAt(abi.Slots(f.typ, offset))
	p.takesNil = p.takesNil || p.form == formPointer
	f.place = &p
	if p.form == formList {
		f.item = b.shapeOf(f.typ.Elem())
	}
}

// in finds the field in a struct. It fails where an embedded pointer on the way is nil.
func (f *field) in(record reflect.Value) (reflect.Value, bool) {
	v := record.Field(f.index[0])
	for _, i := range f.index[1:] {
		v = reflect.Indirect(v)
		if !v.IsValid() {
			return v, false
		}
		v = v.Field(i)
	}
	return v, true
}

func (f *field) get(c *Caller, object value.Value) (value.Value, error) {
	in := c.importer()
	if f.item != nil {
		v, err := in.slice(f.place, f.item, object.Pointer(), false)
		return v, failure(f.label, err)
	}
	if f.place != nil {
		if v, ok := f.place.get(c.Thread, object.Pointer()); ok {
			return v, nil
		}
	}
	src, ok := f.in(reflect.ValueOf(object.GoValue()).Elem())
	switch {
	case !ok:
		return value.Value{}, failure(f.label, errMissingPart)
	case f.inPlace:
		src = src.Addr()
	case f.shape.form == formString:
		return value.String(src.String()), nil
	case !f.shape.flat() && len(f.index) == 1: // luar loses the types of flat values, and does not promote fields by Go's rules
		src = c.luarField(f, object.GoValue())
	}
	v, err := in.value(src, 0)
	return v, failure(f.label, err)
}

func (f *field) set(c *Caller, object, v value.Value) error {
	dst, ok := f.in(reflect.ValueOf(object.GoValue()).Elem())
	if !ok {
		return failure(f.label, errMissingPart)
	}
	if f.shape.flat() && f.shape.store(dst, v, true) {
		return nil
	}
	checked, err := c.validator().checkOuter(f.shape, v, true)
	if err != nil {
		return misfitOf(f.label, err)
	}
	dst.Set(c.luarConvert(checked, f.typ))
	return nil
}
