package host

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"
	luar "layeh.com/gopher-luar"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// form is how a Go type looks from Lua. The flat forms come first.
type form uint8

const (
	formFloat form = iota
	formInt
	formUint
	formBool
	formString
	formDuration
	formStatus
	formVec
	formPointer
	formHandle
	formInterface
	formList
	formMap
	formRecord
	formValue
	formDynamic
	formRefused
)

// shape is what is known of one Go type.
type shape struct {
	form    form
	typ     reflect.Type
	size    uintptr
	class   *class       // of a pointer, a handle or a listed record
	objects *value.Class // of a pointer, a handle or a Dynamic
	alone   place        // of a plain shape: that of a value at its own address
	axes    []int        // of a vec: the indices of X, Y and, if it has one, Z
	fields  []*field     // of a record: those that Lua sees
	keys    *value.Shape // of a record: the names of its fields, if they are few
}

// flat reports whether a value of this shape crosses from Lua without a table.
func (s *shape) flat() bool { return s.form <= formInterface }

// plain reports whether the shape is flat, and its type alone says what a value is.
func (s *shape) plain() bool { return s.form < formInterface }

func (b *Binding) shapeOf(t reflect.Type) *shape {
	if known, ok := b.shapes.Load(t); ok {
		return known.(*shape)
	}
	s := &shape{form: formOf(t), typ: t, size: t.Size()}
	if c := b.byType[t]; c != nil && c.isHandle {
		s.form, s.class, s.objects = formHandle, c, c.objects
	}
	switch s.form {
	case formPointer:
		s.class = b.classOf(t.Elem())
		s.objects = value.ClassOf(reflect.PointerTo(t.Elem()), s.class.name)
	case formDynamic:
		s.objects = value.ClassOf(t, "")
	case formVec:
		s.axes = axesOf(t)
	case formRecord:
		s.class = b.byType[t]
		s.fields = visibleFields(t, s.class)
		s.keys = keysOf(s.fields)
	}
	if s.plain() {
		s.alone = s.placeAt(abi.Slots(t, 0))
	}
	b.shapes.Store(t, s)
	return s
}

func formOf(t reflect.Type) form {
	switch {
	case t == reflect.TypeFor[time.Duration]():
		return formDuration
	case t == reflect.TypeFor[engine.Status]():
		return formStatus
	case t == reflect.TypeFor[value.Value]():
		return formValue
	case isLuaType(t):
		return formRefused
	case t.Kind() == reflect.Pointer && t.Implements(reflect.TypeFor[Dynamic]()):
		return formDynamic
	}
	switch t.Kind() {
	case reflect.Float32, reflect.Float64:
		return formFloat
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return formInt
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return formUint
	case reflect.Bool:
		return formBool
	case reflect.String:
		return formString
	case reflect.Pointer:
		return formPointer
	case reflect.Interface:
		return formInterface
	case reflect.Slice, reflect.Array:
		return formList
	case reflect.Map:
		return formMap
	case reflect.Struct:
		if axesOf(t) != nil {
			return formVec
		}
		return formRecord
	}
	return formRefused
}

// isLuaType reports whether t belongs to the interpreter, which would let a mod out of the sandbox.
func isLuaType(t reflect.Type) bool {
	if t.Implements(reflect.TypeFor[lua.LValue]()) {
		return true
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.PkgPath() == reflect.TypeFor[lua.LState]().PkgPath() || t.PkgPath() == reflect.TypeFor[luar.LState]().PkgPath()
}

// axesOf returns nil unless the struct t has exactly the float fields X, Y and perhaps Z.
func axesOf(t reflect.Type) []int {
	if t.NumField() != 2 && t.NumField() != 3 {
		return nil
	}
	var axes []int
	for _, name := range []string{"X", "Y", "Z"}[:t.NumField()] {
		f, ok := t.FieldByName(name)
		if !ok || len(f.Index) > 1 || f.Type.Kind() != reflect.Float32 && f.Type.Kind() != reflect.Float64 {
			return nil
		}
		axes = append(axes, f.Index[0])
	}
	return axes
}

// visibleFields returns the listed fields of a listed struct, and the exported ones of any other.
func visibleFields(t reflect.Type, listed *class) []*field {
	var fields []*field
	if listed != nil {
		for _, name := range listed.memberNames() {
			if f := listed.members[name].field; f != nil {
				fields = append(fields, f)
			}
		}
		return fields
	}
	for _, f := range reflect.VisibleFields(t) {
		if f.IsExported() && !f.Anonymous {
			fields = append(fields, newField(words.SnakeCase(f.Name), f))
		}
	}
	return fields
}

// keysOf returns nil if the fields are too many for a shared shape, or two have one name.
func keysOf(fields []*field) *value.Shape {
	var keys []value.Value
	for _, f := range fields {
		if len(keys) == value.MaxSharedKeys || slices.ContainsFunc(keys, f.key.RawEqual) {
			return nil
		}
		keys = append(keys, f.key)
	}
	return value.NewShape(keys)
}

// wants says what a mod must supply for s, to follow "must be".
func (s *shape) wants() string {
	switch s.form {
	case formFloat:
		if s.typ.Kind() == reflect.Float32 {
			return "a number from -3.4e38 to 3.4e38"
		}
		return "a number"
	case formInt, formUint:
		return wantsWhole(s.typ.Bits(), s.form == formInt)
	case formBool:
		return "true or false"
	case formString:
		return "a string"
	case formDuration:
		return "a number of seconds, at most 9e9"
	case formStatus:
		return "a status such as bt.SUCCESS"
	case formVec:
		if len(s.axes) == 2 {
			return "a vec of ordinary numbers whose z is 0"
		}
		return "a vec of ordinary numbers"
	case formPointer, formHandle:
		if s.class.typ != nil {
			return "the game's " + s.class.name
		}
	case formList:
		if s.typ.Kind() == reflect.Array {
			return fmt.Sprintf("a list of %d items", s.typ.Len())
		}
		return "a list"
	case formMap, formRecord:
		return "a table"
	}
	return "an object of the game that suits it"
}

func wantsWhole(bits int, signed bool) string {
	least, most := 0.0, math.Ldexp(1, bits)-1
	if signed {
		least, most = -math.Ldexp(1, bits-1), math.Ldexp(1, bits-1)-1
	}
	return fmt.Sprintf("a whole number from %.0f to %.0f", max(least, -value.MaxWhole), min(most, value.MaxWhole))
}
