package lib

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// itemSteps is the price of reading or moving one item that needs a lookup. Shifting one in a list
// without holes costs a step.
const itemSteps = 4

var tableLibrary = library{
	function("table.concat", tableConcat),
	function("table.foreach", tableForeach),
	function("table.foreachi", tableForeachi),
	function("table.getn", func(_ *vm.Thread, args vm.Args) value.Value { return value.Int(args.Table(1).Len()) }),
	function("table.insert", tableInsert),
	function("table.maxn", tableMaxn),
	function("table.remove", tableRemove),
	function("table.sort", tableSort),
}

func tableConcat(t *vm.Thread, args vm.Args) value.Value {
	table, separator := args.Table(1), args.OptString(2, "")
	first, last := args.OptInt(3, 1), args.OptInt(4, table.Len())
	result := make([]byte, 0, textRoom)
	for i := first; i <= last; i++ {
		v := table.GetInt(i)
		if !isText(v) {
			t.Raisef("invalid value (%s) at index %d in table for 'concat'", v.TypeName(), i)
		}
		t.Spend(2 * itemSteps)
		result = addValue(t, result, v)
		if i < last && separator != "" {
			result = addText(t, result, separator)
		}
	}
	return finishText(t, result)
}

func tableForeach(t *vm.Thread, args vm.Args) value.Value {
	table := args.Table(1)
	for cursor := (value.Cursor{}); ; {
		key, v, skipped := table.Next(&cursor)
		t.Spend(callSteps + skipped)
		if key.IsNil() {
			return value.None()
		}
		if result := t.CallOne(args.Get(2), key, v); !result.IsNil() {
			return result
		}
	}
}

func tableForeachi(t *vm.Thread, args vm.Args) value.Value {
	table := args.Table(1)
	for i := range table.Len() {
		t.Spend(callSteps)
		if result := t.CallOne(args.Get(2), value.Int(i+1), table.GetInt(i+1)); !result.IsNil() {
			return result
		}
	}
	return value.None()
}

func tableInsert(t *vm.Thread, args vm.Args) value.Value {
	table := args.Writable(1)
	end := table.Len() + 1
	position, v := end, args.Get(args.Len())
	switch args.Len() {
	case 2:
	case 3:
		position = args.Int(2)
	default:
		t.Raisef("wrong number of arguments to 'insert'")
	}
	items, dense := table.Items()
	switch {
	case position == end && !v.IsNil():
		t.Pay(table.Append(v))
	case dense && position >= 1 && position < end && !v.IsNil():
		t.Spend(end - position)
		cost := table.Append(items[end-2])
		items, _ = table.Items()
		copy(items[position:], items[position-1:end-2])
		items[position-1] = v.Keep()
		t.Pay(cost)
	default:
		spendEach(t, end-position, itemSteps)
		for i := end; i > position; i-- {
			if i < 1 {
				t.Spend(4 * itemSteps)
			}
			t.Pay(table.SetInt(i, table.GetInt(i-1)))
		}
		t.Pay(table.SetInt(position, v))
	}
	return value.None()
}

func tableRemove(t *vm.Thread, args vm.Args) value.Value {
	table := args.Writable(1)
	last := table.Len()
	position := args.OptInt(2, last)
	if position < 1 || position > last {
		return value.None()
	}
	removed := table.GetInt(position)
	if items, dense := table.Items(); dense {
		t.Spend(last - position)
		copy(items[position-1:], items[position:])
	} else {
		spendEach(t, last-position, itemSteps)
		for i := position; i < last; i++ {
			t.Pay(table.SetInt(i, table.GetInt(i+1)))
		}
	}
	t.Pay(table.SetInt(last, value.Value{}))
	return removed
}

func tableMaxn(t *vm.Thread, args vm.Args) value.Value {
	table := args.Table(1)
	keys, largest := table.Shape().Keys(), float64(table.Len())
	spendEach(t, len(keys), itemSteps)
	for slot, key := range keys {
		if key.IsNumber() && !table.Field(slot).IsNil() {
			largest = max(largest, key.Float())
		}
	}
	return value.Number(largest)
}
