package sandbox

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"
)

// Contents is all of a table that a script could ever notice. That includes the keys it deleted:
// one that is set again returns to its old place in the order.
type Contents struct {
	Array     []lua.LValue // nils included
	Hashed    []Pair       // in order; a deleted key has the value lua.LNil
	Sparse    bool
	Metatable lua.LValue
}

// Pair is a key and its value.
type Pair struct{ Key, Value lua.LValue }

// ContentsOf describes t.
func ContentsOf(t *lua.LTable) Contents {
	c := Contents{Array: make([]lua.LValue, ArrayLen(t)), Sparse: isSparse(t), Metatable: Metatable(t)}
	for i := range c.Array {
		c.Array[i] = t.RawGetInt(i + 1)
	}
	field := tableField(t, keysField)
	keys := *reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Interface().(*[]lua.LValue)
	c.Hashed = make([]Pair, len(keys))
	for i, key := range keys {
		c.Hashed[i] = Pair{key, t.RawGetH(key)}
	}
	return c
}

// Fill gives an empty table these contents. Whatever they are, the table is a sound one: a key that
// is nil or not equal to itself is left out.
func (c Contents) Fill(t *lua.LTable) {
	for i, item := range c.Array {
		t.RawSetInt(i+1, item)
	}
	if t.Metatable = c.Metatable; c.Sparse {
		makeSparse(t)
	}
	for _, pair := range c.Hashed {
		index, positional := arrayIndex(pair.Key)
		switch same := pair.Key; {
		case pair.Key == lua.LNil || pair.Key != same:
		case pair.Value == lua.LNil:
			t.RawSetH(pair.Key, lua.LTrue)
			t.RawSetH(pair.Key, lua.LNil)
		case positional && (!isSparse(t) || index <= ArrayLen(t)+1):
			Set(t, pair.Key, pair.Value)
		default:
			t.RawSetH(pair.Key, pair.Value)
		}
	}
}
