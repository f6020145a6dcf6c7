package host

import (
	"reflect"
	"time"

	lua "github.com/yuin/gopher-lua"
	luar "layeh.com/gopher-luar"

	"github.com/btlua/btlua/engine"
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
	class   *class   // of a pointer, or of a listed record
	renamed bool     // of a pointer: its type has a name of its own
	axes    []int    // of a vec: the indices of X, Y and, if it has one, Z
	fields  []*field // of a record: those that Lua sees
}

// flat reports whether a value of this shape crosses from Lua without a table.
func (s *shape) flat() bool { return s.form <= formInterface }

func (b *Binding) shapeOf(t reflect.Type) *shape {
	if known, ok := b.shapes.Load(t); ok {
		return known.(*shape)
	}
	s := &shape{form: formOf(t), typ: t}
	switch s.form {
	case formPointer:
		s.class, s.renamed = b.classOf(t.Elem()), t.Name() != ""
	case formVec:
		s.axes = axesOf(t)
	case formRecord:
		s.class = b.byType[t]
		s.fields = visibleFields(t, s.class)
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
			fields = append(fields, &field{name: words.SnakeCase(f.Name), index: f.Index, typ: f.Type})
		}
	}
	return fields
}
