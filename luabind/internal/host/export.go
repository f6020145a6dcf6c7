package host

import (
	"errors"
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Export turns a Lua value into plain Go: nil, bool, float64, string, value.Vec, engine.Status, the
// game's object, []any for a list or an empty table, map[string]any, or map[any]any for other keys.
// A function, a cycle or a table used as a key is an error.
func Export(v value.Value) (any, error) {
	r := reader{budget: budget{most: maxValues}}
	exported, err := r.export(v, 0)
	if err != nil {
		return nil, misfitOf("the value", err)
	}
	return exported, nil
}

func (r *reader) export(v value.Value, depth int) (any, error) {
	switch v.Kind() {
	case value.KindNil:
		return nil, nil
	case value.KindBool:
		return v.Truthy(), nil
	case value.KindNumber:
		return always(v.Number())
	case value.KindVec:
		return always(v.Vec())
	case value.KindStatus:
		return always(v.Status())
	case value.KindString:
		return always(v.Text())
	case value.KindHost:
		return v.GoValue(), nil
	case value.KindTable:
		return r.exportTable(v.AsTable(), depth)
	}
	return nil, &misfit{problem: fmt.Sprintf("is %s, which the game cannot hold", value.Describe(v))}
}

func always[T any](v T, _ bool) (any, error) { return v, nil }

func (r *reader) exportTable(t *value.Table, depth int) (any, error) {
	table, err := r.open(t, depth)
	if err != nil {
		return nil, err
	}
	items := make([]any, len(table.pairs))
	for i, p := range table.pairs {
		items[i], err = r.export(p.Value, depth+1)
		if err != nil {
			return nil, under(p.Key, err)
		}
	}
	table.open = false
	if isList(table.pairs) {
		return items, nil
	}
	if slices.ContainsFunc(table.pairs, func(p value.Pair) bool { return !p.Key.IsString() }) {
		return r.exportKeys(table.pairs, items)
	}
	named := make(map[string]any, len(items))
	for i, p := range table.pairs {
		named[p.Key.String()] = items[i]
	}
	return named, nil
}

func (r *reader) exportKeys(pairs []value.Pair, items []any) (any, error) {
	keyed := make(map[any]any, len(items))
	for i, p := range pairs {
		key := p.Key
		if key.Mutable() && !key.IsHost() {
			return nil, errors.New("has a table or a function as a key, which the game cannot hold")
		}
		exported, _ := r.export(key, 0) // every other kind is exported as it is
		keyed[exported] = items[i]
	}
	return keyed, nil
}
