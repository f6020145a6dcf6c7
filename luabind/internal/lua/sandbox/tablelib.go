package sandbox

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// movesPerInstruction prices shifting the elements of a list.
const movesPerInstruction = 8

func tableLibrary() library {
	return library{"table", []member{
		function("concat", tableConcat),
		function("foreach", tableForeach),
		function("foreachi", tableForeachi),
		function("getn", func(L *lua.LState) int { return pushAll(L, intValue(checkTable(L, 1).Len())) }),
		function("insert", tableInsert),
		function("maxn", tableMaxn),
		function("remove", tableRemove),
		function("sort", tableSort),
	}}
}

func getInt(t *lua.LTable, i int) lua.LValue {
	if value := t.RawGetInt(i); value != lua.LNil {
		return value
	}
	return t.RawGetH(lua.LNumber(i))
}

func tableConcat(L *lua.LState) int {
	t, separator := checkTable(L, 1), optString(L, 2, "")
	first, last := optInt(L, 3, 1), optInt(L, 4, t.Len())
	result := textBuilder{L: L}
	for i := first; i <= last; i++ {
		value := getInt(t, i)
		if !lua.LVCanConvToString(value) {
			Raisef(L, "invalid value (%s) at index %d in table for 'concat'", TypeName(value), i)
		}
		spend(L, 1)
		result.add(argText(L, value))
		if i < last {
			result.add(separator)
		}
	}
	return pushAll(L, result.value())
}

// visit calls the function of foreach or foreachi.
func visit(L *lua.LState, key, value lua.LValue) lua.LValue {
	spend(L, nextInstructions)
	return callForOne(L, L.Get(2), key, value)
}

func tableForeach(L *lua.LState) int {
	t := checkTable(L, 1)
	for key, value := Next(t, lua.LNil); key != lua.LNil; key, value = Next(t, key) {
		if result := visit(L, key, value); result != lua.LNil {
			return pushAll(L, result)
		}
	}
	return 0
}

func tableForeachi(L *lua.LState) int {
	t := checkTable(L, 1)
	for i := range t.Len() {
		if result := visit(L, intValue(i+1), t.RawGetInt(i+1)); result != lua.LNil {
			return pushAll(L, result)
		}
	}
	return 0
}

func tableInsert(L *lua.LState) int {
	vm, t := From(L), checkWritable(L, 1)
	end := t.Len() + 1
	position := end
	switch L.GetTop() {
	case 2:
	case 3:
		position = checkInt(L, 2)
	default:
		Raisef(L, "wrong number of arguments to 'insert'")
	}
	spend(L, max(end-position, 0)/movesPerInstruction)
	for i := end; i > position; i-- {
		if i < end && i > 1 {
			t.RawSetInt(i, t.RawGetInt(i-1))
		} else {
			spend(L, 1)
			must(L, vm.Store(t, intValue(i), getInt(t, i-1)))
		}
	}
	must(L, vm.Store(t, intValue(position), L.Get(-1)))
	return 0
}

func tableRemove(L *lua.LState) int {
	t := checkWritable(L, 1)
	last := t.Len()
	position := optInt(L, 2, last)
	if position < 1 || position > last {
		return 0
	}
	spend(L, (last-position)/movesPerInstruction)
	removed := t.RawGetInt(position)
	for i := position; i < last; i++ {
		t.RawSetInt(i, t.RawGetInt(i+1))
	}
	Set(t, intValue(last), lua.LNil)
	return pushAll(L, removed)
}

func tableMaxn(L *lua.LState) int {
	t := checkTable(L, 1)
	spend(L, keysEver(t)*nextInstructions)
	largest := float64(t.Len())
	for key, _ := t.Next(lastPosition(ArrayLen(t))); key != lua.LNil; key, _ = t.Next(key) {
		if f, ok := key.(lua.LNumber); ok {
			largest = max(largest, float64(f))
		}
	}
	return pushNumber(L, largest)
}

// tableSort sorts a copy, so a comparison that fails or changes the table cannot corrupt it.
func tableSort(L *lua.LState) int {
	t, order := checkWritable(L, 1), L.Get(2)
	if order != lua.LNil && order.Type() != lua.LTFunction {
		typeError(L, 2, "function")
	}
	count := t.Len()
	must(L, From(L).charge(count*syntax.SlotBytes))
	values := make([]lua.LValue, count)
	for i := range values {
		values[i] = t.RawGetInt(i + 1)
	}
	mergeSort(values, make([]lua.LValue, 0, count/2), func(a, b lua.LValue) bool {
		spend(L, 2)
		if order != lua.LNil {
			return lua.LVAsBool(callForOne(L, order, a, b))
		}
		return lessThan(L, a, b)
	})
	for i, value := range values {
		if t.RawGetInt(i+1) != lua.LNil && value != lua.LNil {
			t.RawSetInt(i+1, value)
		} else {
			must(L, From(L).Store(t, intValue(i+1), value))
		}
	}
	return 0
}

func lessThan(L *lua.LState, a, b lua.LValue) bool {
	if x, ok := a.(lua.LString); ok {
		if y, ok := b.(lua.LString); ok {
			spend(L, min(len(x), len(y))/bytesPerInstruction)
			return x < y
		}
	}
	return L.LessThan(a, b)
}

// mergeSort is stable; scratch is empty, with room for half the values.
// Scripts can observe the order of comparisons, so it must not change with the version of Go.
func mergeSort(values, scratch []lua.LValue, less func(a, b lua.LValue) bool) {
	if len(values) < 2 {
		return
	}
	middle := len(values) / 2
	mergeSort(values[:middle], scratch, less)
	mergeSort(values[middle:], scratch, less)
	left, right := append(scratch, values[:middle]...), values[middle:]
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && less(right[0], left[0]) {
			values[i], right = right[0], right[1:]
		} else {
			values[i], left = left[0], left[1:]
		}
	}
}
