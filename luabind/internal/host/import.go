package host

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

var errMapKey = errors.New("the game gave a table whose keys are not all strings, numbers, booleans, statuses or vecs")

// Import turns a Go value into a Lua value. It is safe on any goroutine. Slices, maps and structs
// are copied, a pointer becomes a host object, and a value.Value stays as it is.
func (b *Binding) Import(v any) (value.Value, error) {
	switch v := v.(type) {
	case nil:
		return value.Value{}, nil
	case value.Value:
		return v, nil
	case bool:
		return value.Bool(v), nil
	case float64:
		return value.Number(v), nil
	case string:
		return value.String(v), nil
	case value.Vec:
		return value.Vector(v), nil
	}
	in := importer{binding: b, budget: budget{most: maxValues}}
	return in.value(reflect.ValueOf(v), 0)
}

// importer makes one copy of the game's data.
type importer struct {
	binding *Binding
	recent  *cache
	budget
}

func (c *Caller) importer() *importer {
	return &importer{c.binding, &c.recent, budget{vm: c.VM, most: maxValues}}
}

func (in *importer) value(src reflect.Value, depth int) (value.Value, error) {
	if !src.IsValid() {
		return value.Value{}, nil
	}
	return in.shaped(in.binding.shapeOf(src.Type()), src, depth)
}

func (in *importer) shaped(s *shape, src reflect.Value, depth int) (value.Value, error) {
	switch s.form {
	case formInterface:
		return in.value(src.Elem(), depth)
	case formString:
		return in.recent.text(src.String()), chargeText(in.vm, src.String())
	case formValue:
		return src.Interface().(value.Value), nil
	case formDynamic:
		if src.IsNil() {
			return value.Value{}, nil
		}
		return value.FromLua(dynamicObject{src.Interface().(Dynamic)}), nil
	case formList:
		return in.list(src, depth)
	case formMap:
		return in.mapping(src, depth)
	case formRecord:
		return in.record(s, src, depth)
	case formRefused:
		return value.Value{}, unusable(s.typ)
	}
	return s.load(src, in.recent)
}

func unusable(t reflect.Type) error {
	what := "a value"
	switch t.Kind() {
	case reflect.Func:
		what = "a function"
	case reflect.Chan:
		what = "a channel"
	}
	return &memberError{"the game gave " + what + " that Lua cannot hold", refusal(t)}
}

// overdrawn completes a budget's error.
func overdrawn(err error) error {
	if isLimit(err) {
		return err
	}
	return fmt.Errorf("the game gave data that %w", err)
}

func (in *importer) list(src reflect.Value, depth int) (value.Value, error) {
	if err := in.table(depth, src.Len(), 0); err != nil {
		return value.Value{}, overdrawn(err)
	}
	table, item := sandbox.NewTable(src.Len(), 0), in.binding.shapeOf(src.Type().Elem())
	for i := range src.Len() {
		v, err := in.shaped(item, src.Index(i), depth+1)
		if err != nil {
			return v, err
		}
		table.RawSetInt(i+1, v.Lua())
	}
	return value.FromLua(table), nil
}

func (in *importer) record(s *shape, src reflect.Value, depth int) (value.Value, error) {
	if len(s.fields) == 0 && s.typ.NumField() > 0 {
		return value.Value{}, unusable(s.typ)
	}
	if err := in.table(depth, 0, len(s.fields)); err != nil {
		return value.Value{}, overdrawn(err)
	}
	table := sandbox.NewTable(0, len(s.fields))
	for _, f := range s.fields {
		if item, ok := f.in(src); ok {
			v, err := in.value(item, depth+1)
			if err != nil {
				return v, err
			}
			table.RawSetString(f.name, v.Lua())
		}
	}
	return value.FromLua(table), nil
}

type mapEntry struct {
	key  value.Value
	item reflect.Value
}

func (in *importer) mapping(src reflect.Value, depth int) (value.Value, error) {
	if err := in.table(depth, 0, src.Len()); err != nil {
		return value.Value{}, overdrawn(err)
	}
	entries, err := in.sortedEntries(src, depth)
	if err != nil {
		return value.Value{}, err
	}
	table := sandbox.NewTable(0, len(entries))
	for _, e := range entries {
		v, err := in.value(e.item, depth+1)
		if err != nil {
			return v, err
		}
		// A whole-number key may fill a short gap with empty slots.
		slots := sandbox.ArrayLen(table)
		sandbox.Set(table, e.key.Lua(), v.Lua())
		if err := in.pay(max(0, sandbox.ArrayLen(table)-slots-1), syntax.SlotBytes, 0); err != nil {
			return v, overdrawn(err)
		}
	}
	return value.FromLua(table), nil
}

// sortedEntries gives one error for any bad key, since it meets them in random order.
func (in *importer) sortedEntries(src reflect.Value, depth int) ([]mapEntry, error) {
	entries := make([]mapEntry, 0, src.Len())
	for iter := src.MapRange(); iter.Next(); {
		key, err := in.value(iter.Key(), depth+1)
		if isLimit(err) {
			return nil, err
		}
		if err != nil || key.IsNil() || key.Kind() > value.KindString || !key.RawEqual(key) {
			return nil, errMapKey
		}
		entries = append(entries, mapEntry{key, iter.Value()})
	}
	slices.SortFunc(entries, func(a, b mapEntry) int { return compareKeys(a.key, b.key) })
	for i := 1; i < len(entries); i++ {
		if entries[i].key.RawEqual(entries[i-1].key) {
			return nil, fmt.Errorf("the game gave a table that has the key %s twice", value.Describe(entries[i].key.Lua()))
		}
	}
	return entries, nil
}

func compareKeys(a, b value.Value) int {
	if a.Kind() != b.Kind() {
		return cmp.Compare(a.Kind(), b.Kind())
	}
	if s, ok := a.Text(); ok {
		t, _ := b.Text()
		return cmp.Compare(s, t)
	}
	u, v := coordinates(a), coordinates(b)
	return slices.Compare(u[:], v[:])
}

// coordinates places a boolean, number, status or vec among others of its kind.
func coordinates(v value.Value) [3]float64 {
	if u, ok := v.Vec(); ok {
		return [3]float64{u.X, u.Y, u.Z}
	}
	if f, ok := v.Number(); ok {
		return [3]float64{f}
	}
	if s, ok := v.Status(); ok {
		return [3]float64{float64(s)}
	}
	if v.Truthy() {
		return [3]float64{1}
	}
	return [3]float64{}
}
