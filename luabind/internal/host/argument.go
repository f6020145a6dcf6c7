package host

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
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
	return &validator{c.binding, reader{budget: budget{vm: c.VM, most: maxArgumentValues}}}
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
	return &misfit{problem: "must be " + s.wants() + ", but is " + value.Describe(v.Lua())}
}

// under places a misfit under a key.
func under(key lua.LValue, err error) error {
	var m *misfit
	if !errors.As(err, &m) {
		return err
	}
	if name, ok := key.(lua.LString); ok && value.IsShortWord(string(name)) {
		m.path = "." + string(name) + m.path
	} else {
		m.path = "[" + value.Describe(key) + "]" + m.path
	}
	return m
}

func (v *validator) check(s *shape, arg value.Value, depth int) (lua.LValue, error) {
	if s.flat() {
		exact := reflect.New(s.typ).Elem()
		if !s.store(exact, arg) {
			return nil, mismatch(s, arg)
		}
		text, _ := arg.Text()
		return &lua.LUserData{Value: exact.Interface()}, chargeText(v.vm, text)
	}
	if o, ok := goObject(arg); ok && o.class == s.class {
		return &lua.LUserData{Value: reflect.ValueOf(o.pointer).Elem().Interface()}, nil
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

func (v *validator) checkItems(item *shape, pairs []pair, depth int) (lua.LValue, error) {
	list := sandbox.NewTable(len(pairs), 0)
	for _, p := range pairs {
		checked, err := v.check(item, value.FromLua(p.value), depth+1)
		if err != nil {
			return nil, under(p.key, err)
		}
		list.Append(checked)
	}
	return list, nil
}

func (v *validator) checkPairs(s *shape, pairs []pair, depth int) (lua.LValue, error) {
	table := sandbox.NewTable(0, len(pairs))
	for _, p := range pairs {
		key, itemType, err := v.checkKey(s, p.key)
		if err != nil {
			return nil, err
		}
		item, err := v.check(v.binding.shapeOf(itemType), value.FromLua(p.value), depth+1)
		if err != nil {
			return nil, under(p.key, err)
		}
		table.RawSet(key, item)
	}
	return table, nil
}

// checkKey returns the key for luar, and the type of what belongs under it.
func (v *validator) checkKey(s *shape, key lua.LValue) (lua.LValue, reflect.Type, error) {
	if s.form == formMap {
		keyShape := v.binding.shapeOf(s.typ.Key())
		checked, err := v.check(keyShape, value.FromLua(key), 0)
		if err != nil && !isLimit(err) {
			err = &misfit{problem: fmt.Sprintf("has the key %s, but each key must be %s", value.Describe(key), keyShape.wants())}
		}
		return checked, s.typ.Elem(), err
	}
	name, _ := key.(lua.LString)
	if i := slices.IndexFunc(s.fields, func(f *field) bool { return f.name == string(name) }); i >= 0 {
		return key, s.fields[i].typ, nil
	}
	hint := suggest.Hint(string(name), s.class.namesOf(func(m member) bool { return m.field != nil }))
	return nil, nil, &misfit{problem: fmt.Sprintf("has the key %s, but %s has no such field%s", value.Describe(key), s.class.name, hint)}
}
