package host

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// validator checks what a mod gives to the game, and restates it so that luar cannot misread it:
// in fresh tables without sharing, whose flat values have their exact Go types already.
type validator struct {
	binding *Binding
	reader
}

func (c *Caller) validator() *validator {
	return &validator{c.binding, reader{budget: budget{thread: c.Thread, most: maxArgumentValues}}}
}

// misfit is a wrong value somewhere inside an argument.
type misfit struct{ path, problem string }

func (m *misfit) Error() string { return m.path + " " + m.problem }

// misfitOf completes a validator's error with what was being validated.
func misfitOf(subject string, err error) error {
	var m *misfit
	switch {
	case isLimit(err):
		return err
	case errors.As(err, &m):
		return fmt.Errorf("%s%w", subject, err)
	}
	return fmt.Errorf("%s %w", subject, err)
}

func mismatch(s *shape, v value.Value) error {
	return &misfit{problem: "must be " + s.wants() + ", but is " + value.Describe(v)}
}

// under places a misfit under a key.
func under(key value.Value, err error) error {
	var m *misfit
	if !errors.As(err, &m) {
		return err
	}
	if name, ok := key.Text(); ok && value.IsShortWord(name) {
		m.path = "." + name + m.path
	} else {
		m.path = "[" + value.Describe(key) + "]" + m.path
	}
	return m
}

// checkOuter is check for a whole argument or field. Like the other routes, it charges nothing for a flat one.
func (v *validator) checkOuter(s *shape, arg value.Value, takesNil bool) (lua.LValue, error) {
	if !s.flat() {
		return v.check(s, arg, 0)
	}
	exact := reflect.New(s.typ).Elem()
	if !s.store(exact, arg, takesNil) {
		return nil, mismatch(s, arg)
	}
	if arg.IsNil() && s.form != formHandle {
		return lua.LNil, nil
	}
	return &lua.LUserData{Value: exact.Interface()}, nil
}

func (v *validator) check(s *shape, arg value.Value, depth int) (lua.LValue, error) {
	if s.flat() {
		checked, err := v.checkOuter(s, arg, false)
		if err != nil {
			return nil, err
		}
		return checked, chargeText(v.thread, arg)
	}
	if s.class != nil && s.class.objects.Has(arg) {
		return &lua.LUserData{Value: reflect.ValueOf(arg.GoValue()).Elem().Interface()}, nil
	}
	t, ok := arg.Table()
	if !ok {
		return nil, mismatch(s, arg)
	}
	table, err := v.open(t, depth)
	if err != nil {
		return nil, err
	}
	defer func() { table.open = false }()
	if s.form != formList {
		return v.checkPairs(s, table.pairs, depth)
	}
	if !isList(table.pairs) || s.typ.Kind() == reflect.Array && len(table.pairs) != s.typ.Len() {
		return nil, mismatch(s, arg)
	}
	return v.checkItems(v.binding.shapeOf(s.typ.Elem()), table.pairs, depth)
}

func (v *validator) checkItems(item *shape, pairs []value.Pair, depth int) (lua.LValue, error) {
	list := newLuarTable()
	for _, p := range pairs {
		checked, err := v.check(item, p.Value, depth+1)
		if err != nil {
			return nil, under(p.Key, err)
		}
		list.Append(checked)
	}
	return list, nil
}

func (v *validator) checkPairs(s *shape, pairs []value.Pair, depth int) (lua.LValue, error) {
	table := newLuarTable()
	for _, p := range pairs {
		key, itemType, err := v.checkKey(s, p.Key)
		if err != nil {
			return nil, err
		}
		item, err := v.check(v.binding.shapeOf(itemType), p.Value, depth+1)
		if err != nil {
			return nil, under(p.Key, err)
		}
		table.RawSet(key, item)
	}
	return table, nil
}

// checkKey returns the key for luar, and the type of what belongs under it.
func (v *validator) checkKey(s *shape, key value.Value) (lua.LValue, reflect.Type, error) {
	if s.form == formMap {
		keyShape := v.binding.shapeOf(s.typ.Key())
		checked, err := v.check(keyShape, key, 0)
		if err != nil && !isLimit(err) {
			err = &misfit{problem: fmt.Sprintf("has the key %s, but each key must be %s", value.Describe(key), keyShape.wants())}
		}
		return checked, s.typ.Elem(), err
	}
	name, _ := key.Text()
	if i := slices.IndexFunc(s.fields, func(f *field) bool { return f.name == name }); i >= 0 {
		return lua.LString(name), s.fields[i].typ, nil
	}
	hint := suggest.Hint(name, s.class.namesOf(func(m member) bool { return m.field != nil }))
	return nil, nil, &misfit{problem: fmt.Sprintf("has the key %s, but %s has no such field%s", value.Describe(key), s.class.name, hint)}
}
