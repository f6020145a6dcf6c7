package sandbox

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// gopher-lua keeps every positive whole key in an array, and fills the gap up to it. We keep a key that is
// far past the end among the hashed keys instead, and give the table a hidden metatable that finds it there.
// Such a table is sparse. None of its hashed keys lies within the array or directly after it.
//
// So Go code uses Get, Set and Metatable in place of RawGet, RawSet and the Metatable field.

const (
	// widestGap is how far past its end an array is filled.
	widestGap = 64
	// grownSlotBytes includes a slot's share of the copies that a growing array leaves behind.
	grownSlotBytes = 96
	// keptDeleted is how many more deleted keys than live ones a table may remember.
	keptDeleted = 32
)

// NewTable returns a table with room for so many entries. It stays small when more are added.
func NewTable(arraySize, hashSize int) *lua.LTable {
	return (*lua.LState).CreateTable(nil, max(arraySize, 1), max(hashSize, 1))
}

// arrayIndex returns a key that gopher-lua looks for in the array.
func arrayIndex(key lua.LValue) (int, bool) {
	f, ok := key.(lua.LNumber)
	if !ok || !(f >= 1 && f < lua.LNumber(lua.MaxArrayIndex)) {
		return 0, false
	}
	return int(f), lua.LNumber(int(f)) == f
}

// Get is rawget.
func Get(t *lua.LTable, key lua.LValue) lua.LValue {
	value := t.RawGet(key)
	if value == lua.LNil && t.Metatable != lua.LNil && key.Type() == lua.LTNumber {
		return t.RawGetH(key)
	}
	return value
}

// Store is rawset, with the checks that a script's stores get. The error has no position.
func (vm *VM) Store(t *lua.LTable, key, value lua.LValue) *Error {
	if err := vm.writable(t, key); err != nil {
		return err
	}
	switch key := key.(type) {
	case *lua.LNilType:
		return &Error{Message: "table index is nil"}
	case lua.LNumber:
		if math.IsNaN(float64(key)) {
			return &Error{Message: "table index is NaN"}
		}
	}
	if value != lua.LNil && Get(t, key) != lua.LNil {
		replace(t, key, value)
		return nil
	}
	if value != lua.LNil {
		if err := vm.charge(growth(t, key)); err != nil {
			return err
		}
	}
	Set(t, key, value)
	return nil
}

// replace changes the value of a key that has one.
func replace(t *lua.LTable, key, value lua.LValue) {
	if index, ok := arrayIndex(key); ok && t.RawGetInt(index) != lua.LNil {
		t.RawSetInt(index, value)
	} else {
		t.RawSetH(key, value)
	}
}

// growth estimates the bytes that a new key adds.
func growth(t *lua.LTable, key lua.LValue) int {
	if index, ok := arrayIndex(key); ok {
		if length := ArrayLen(t); index <= length+widestGap {
			return max(index-length, 0) * grownSlotBytes
		}
	}
	if keysEver(t) == 0 {
		return syntax.HashBytes + syntax.KeyBytes
	}
	return syntax.KeyBytes
}

// Set is rawset without checks, for a key that is neither nil nor NaN.
func Set(t *lua.LTable, key, value lua.LValue) {
	index, ok := arrayIndex(key)
	if !ok {
		setHashed(t, key, value)
		return
	}
	switch length := ArrayLen(t); {
	case index <= length:
		t.RawSetInt(index, value)
		if index == length && value == lua.LNil {
			trim(t, length)
		}
	case value == lua.LNil:
		if isSparse(t) {
			t.RawSetH(key, value)
		}
	case index > length+widestGap || t.RawGetH(key) != lua.LNil:
		makeSparse(t)
		setHashed(t, key, value)
	default:
		t.RawSetInt(index, value)
		if isSparse(t) {
			absorb(t, length+1, index)
		}
	}
}

// trim drops the nils at the end of the array, which `#` would otherwise scan each time.
// A sparse table keeps them, so that next can tell a position from a hashed key.
func trim(t *lua.LTable, length int) {
	if isSparse(t) {
		return
	}
	for ; length > 0 && t.RawGetInt(length) == lua.LNil; length-- {
		t.Remove(length)
	}
}

// absorb moves the hashed keys from first to last into the array, and those that follow without a gap.
func absorb(t *lua.LTable, first, last int) {
	for index := first; index < lua.MaxArrayIndex; index++ {
		key := lua.LNumber(index)
		if value := t.RawGetH(key); value != lua.LNil {
			t.RawSetH(key, lua.LNil)
			t.RawSetInt(index, value)
		} else if index > last {
			return
		}
	}
}

func setHashed(t *lua.LTable, key, value lua.LValue) {
	// Lua allows no new key during a traversal, so this is the time to forget the deleted ones.
	if ever := keysEver(t); ever > keptDeleted && value != lua.LNil && ever > 2*liveKeys(t)+keptDeleted+ArrayLen(t) && t.RawGetH(key) == lua.LNil {
		compact(t)
	}
	t.RawSetH(key, value)
}

// compact rebuilds t without its deleted keys, which gopher-lua remembers for ever.
func compact(t *lua.LTable) {
	length := ArrayLen(t)
	fresh := NewTable(length, 0)
	fresh.Metatable = t.Metatable
	for index := 1; index <= length; index++ {
		fresh.RawSetInt(index, t.RawGetInt(index))
	}
	for key, value := t.Next(lastPosition(length)); key != lua.LNil; key, value = t.Next(key) {
		fresh.RawSetH(key, value)
	}
	*t = *fresh
}

// lastPosition is the key after which Next goes on to the hashed keys.
func lastPosition(length int) lua.LValue {
	if length == 0 {
		return lua.LNil
	}
	return lua.LNumber(length)
}

// Next is t.Next, and also works when the array has shrunk below key.
func Next(t *lua.LTable, key lua.LValue) (lua.LValue, lua.LValue) {
	if index, ok := arrayIndex(key); ok && t.RawGetInt(index) == lua.LNil && !isSparse(t) {
		key = lastPosition(min(index, ArrayLen(t)))
	}
	return t.Next(key)
}
