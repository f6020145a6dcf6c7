package host

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

var (
	errLuaType      = errors.New("the interpreter's own types would bypass the sandbox; use plain Go types")
	errEmbedsItself = errors.New("it embeds a pointer to itself; give that field a name")
)

// vetter decides, when the game registers a member, whether its types can cross safely.
type vetter struct {
	binding *Binding
	fromLua bool
	seen    map[reflect.Type]bool
}

// vetInput tells why a mod cannot supply a t.
func (b *Binding) vetInput(t reflect.Type) error {
	return vetter{b, true, map[reflect.Type]bool{}}.vet(t)
}

// vetOutput tells why a mod cannot be given a t.
func (b *Binding) vetOutput(t reflect.Type) error {
	return vetter{b, false, map[reflect.Type]bool{}}.vet(t)
}

func (v vetter) vet(t reflect.Type) error {
	if v.seen[t] {
		return nil
	}
	v.seen[t] = true
	switch s := v.binding.shapeOf(t); s.form {
	case formInterface:
		return v.vetInterface(t)
	case formList:
		return v.vet(t.Elem())
	case formMap:
		return v.vetMap(t)
	case formRecord:
		return v.vetRecord(s)
	case formRefused, formValue, formDynamic:
		return refusal(t)
	}
	return nil
}

func refusal(t reflect.Type) error {
	switch {
	case isLuaType(t):
		return fmt.Errorf("%s: %w", t, errLuaType)
	case t.Kind() == reflect.Func:
		return fmt.Errorf("%s: a function would run outside the mod's limits; use an event, a service or a method", t)
	case t.Kind() == reflect.Chan:
		return fmt.Errorf("%s: a channel could block the update; use an event or a service", t)
	}
	return fmt.Errorf("%s has no Lua form; use a number, a string or a pointer to a struct", t)
}

func (v vetter) vetInterface(t reflect.Type) error {
	switch {
	case t == reflect.TypeFor[error]():
		return errors.New("an error can only be the last result; use a string")
	case v.fromLua && t.NumMethod() == 0:
		return errors.New("a mod could pass anything as an any, even a table that contains itself; use a concrete type")
	}
	return nil
}

func (v vetter) vetMap(t reflect.Type) error {
	key := v.binding.shapeOf(t.Key())
	if !key.flat() {
		return fmt.Errorf("%s: a table cannot have such keys; use strings or numbers", t)
	}
	if !v.fromLua && key.form == formPointer {
		return fmt.Errorf("%s: pointers have no order that is the same in every run; use a slice", t)
	}
	if err := v.vet(t.Key()); err != nil {
		return err
	}
	return v.vet(t.Elem())
}

func (v vetter) vetRecord(s *shape) error {
	switch {
	case embedsItself(s.typ, nil):
		return fmt.Errorf("%s: %w", s.typ, errEmbedsItself)
	case v.fromLua && s.class == nil:
		return fmt.Errorf("%s is not exposed; list the fields that a mod may fill with Expose[%[1]s]", s.typ)
	case !v.fromLua && len(s.fields) == 0 && s.typ.NumField() > 0:
		return fmt.Errorf("%s has no field that a mod could see; use a pointer, a number or a string", s.typ)
	}
	for _, f := range s.fields {
		// Given the name of a promoted field, luar fills another field.
		if v.fromLua && len(f.index) > 1 {
			return fmt.Errorf("%s: a table cannot fill %s, which comes from an embedded struct; declare it directly", s.typ, f.name)
		}
		if err := v.vet(f.typ); err != nil {
			return fmt.Errorf("field %s of %s: %w", f.name, s.typ, err)
		}
	}
	return nil
}

// embedsItself finds the structs on which luar's search for fields would never end.
func embedsItself(t reflect.Type, outer []reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return false
	}
	if slices.Contains(outer, t) {
		return true
	}
	for i := range t.NumField() {
		if f := t.Field(i); f.Anonymous && embedsItself(f.Type, append(outer, t)) {
			return true
		}
	}
	return false
}
