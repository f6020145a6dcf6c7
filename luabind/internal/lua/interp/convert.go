package interp

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// userdata makes the type that embeds it a value of gopher-lua. Equal Go values are one Lua value.
type userdata struct{}

func (userdata) String() string       { return "userdata" }
func (userdata) Type() lua.LValueType { return lua.LTUserData }

// These stand for the values that gopher-lua has no type for. The first three are one pointer
// each, so that making an interface of one allocates nothing.
type (
	table          value.Table
	cell           value.Cell
	opaqueFunction struct{ function *value.Function } // one of Go, or a compiled one
	vector         struct {
		userdata
		vec value.Vec
	}
	object struct {
		userdata
		value value.Value
	}
)

func (*table) String() string               { return "table" }
func (*table) Type() lua.LValueType         { return lua.LTUserData }
func (*cell) String() string                { return "cell" }
func (*cell) Type() lua.LValueType          { return lua.LTUserData }
func (opaqueFunction) String() string       { return "function" }
func (opaqueFunction) Type() lua.LValueType { return lua.LTUserData }

// smallNumbers spares an allocation for the commonest numbers.
var smallNumbers = func() (numbers [1024]lua.LValue) {
	for i := range numbers {
		numbers[i] = lua.LNumber(i)
	}
	return numbers
}()

// box is a value, and the interface that was allocated for it.
type box struct {
	value value.Value
	boxed lua.LValue
}

func (s *state) toLua(v value.Value) lua.LValue {
	switch v.Kind() {
	case value.KindNil:
		return lua.LNil
	case value.KindBool:
		return lua.LBool(v.Truthy())
	case value.KindNumber:
		if f := v.Float(); f >= 0 && f < float64(len(smallNumbers)) && v == value.Int(int(f)) {
			return smallNumbers[int(f)]
		}
		return lua.LNumber(v.Float())
	case value.KindTable:
		return (*table)(v.AsTable())
	case value.KindCell:
		return (*cell)(v.AsCell())
	case value.KindFunction:
		return s.luaFunction(v.AsFunction())
	case value.KindVec:
		vec, _ := v.Vec()
		return vector{vec: vec}
	}
	if v.IsLongText() {
		return lua.LString(v.String())
	}
	return s.box(v)
}

// box converts a short string, a status or an object. The same few come again and again, so it
// remembers the latest.
func (s *state) box(v value.Value) lua.LValue {
	b := &s.boxes[v.Identity()%uint64(len(s.boxes))]
	if b.value == v {
		return b.boxed
	}
	if text, ok := v.Text(); ok {
		*b = box{v, lua.LString(text)}
	} else {
		*b = box{v, object{value: v}}
	}
	return b.boxed
}

// toValue is the reverse of toLua. A vector is borrowed.
func (s *state) toValue(v lua.LValue) value.Value {
	if v, ok := v.(vector); ok {
		return s.t.Vec(v.vec)
	}
	return keptValue(v)
}

// keptValue is toValue without a Thread. It gives nil for what no script can see.
func keptValue(v lua.LValue) value.Value {
	switch v := v.(type) {
	case lua.LNumber:
		return value.Number(float64(v))
	case lua.LString:
		return value.String(string(v))
	case *table:
		return (*value.Table)(v).Value()
	case lua.LBool:
		return value.Bool(bool(v))
	case object:
		return v.value
	case opaqueFunction:
		return v.function.Value()
	case *cell:
		return (*value.Cell)(v).Value()
	case vector:
		return value.Vector(v.vec)
	case *lua.LFunction:
		if !v.IsG && v != resumer {
			return functionOf(v).Value()
		}
	}
	return value.Value{}
}

// arg returns an argument of the running guard.
func (f *fiber) arg(n int) value.Value { return f.toValue(f.L.Get(n)) }

// operand is arg for one that may be a cell, which is read now.
func (f *fiber) operand(n int) value.Value {
	v := f.L.Get(n)
	if c, ok := v.(*cell); ok {
		return c.Held
	}
	return f.toValue(v)
}

// args returns the arguments from the nth on. They are valid until it is called again.
func (f *fiber) args(n int) []value.Value {
	clear(f.values)
	f.values = f.appendArgs(f.values[:0], n)
	return f.values
}

func (f *fiber) appendArgs(values []value.Value, n int) []value.Value {
	for top := f.L.GetTop(); n <= top; n++ {
		values = append(values, f.arg(n))
	}
	return values
}

// push gives the one result of a guard.
func (f *fiber) push(v value.Value) int {
	f.L.Push(f.toLua(v))
	return 1
}

func (f *fiber) pushAll(values []value.Value) int {
	for _, v := range values {
		f.L.Push(f.toLua(v))
	}
	return len(values)
}
