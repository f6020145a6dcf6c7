package vm

import "github.com/btlua/btlua/luabind/internal/lua/value"

// Lua's iterators. Compiled loops do what Next and NextItem do without calling them.
var (
	Next     = NewBuiltin(&Code{Name: "next", Native: next})
	NextItem = NewBuiltin(&Code{Name: "ipairs iterator", Native: nextItem})
	Pairs    = NewBuiltin(&Code{Name: "pairs", Native: func(t *Thread, args Args) Value {
		return t.Return(Next, entries(t, args).Value(), Value{})
	}})
	Ipairs = NewBuiltin(&Code{Name: "ipairs", Native: func(t *Thread, args Args) Value {
		return t.Return(NextItem, entries(t, args).Value(), value.Int(0))
	}})
)

// entries returns the first argument, a table, or the entries of an Enumerable.
func entries(t *Thread, args Args) *value.Table {
	if object, ok := args.Get(1).Object().(Enumerable); ok {
		return object.Entries(t)
	}
	return args.Table(1)
}

// next charges a step for each hole or deleted key that it passes.
func next(t *Thread, args Args) Value {
	table := entries(t, args)
	t.ChargeText(args.Get(2))
	cursor := table.CursorAfter(args.Get(2))
	key, v, skipped := table.Next(&cursor)
	t.Spend(skipped)
	if key.IsNil() {
		return Value{}
	}
	return t.Return(key, v)
}

func nextItem(t *Thread, args Args) Value {
	index := args.Int(2) + 1
	item := args.Table(1).GetInt(index)
	if item.IsNil() {
		return value.None()
	}
	return t.Return(value.Int(index), item)
}
