package value

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
)

// Kind tells what a Value holds.
type Kind uint8

// The kinds of value. KindOther is a function, or an object that is not the host's.
const (
	KindNil Kind = iota
	KindBool
	KindNumber
	KindVec
	KindStatus
	KindString
	KindTable
	KindHost
	KindOther
)

// Ref is the immutable boxed part of a Value. Scalars share the marks below.
type Ref struct {
	kind   Kind
	lua    lua.LValue
	mirror *Mirror
}

// The marks are never written: their addresses tell the unboxed kinds apart.
var (
	falseMark  = Ref{kind: KindBool, lua: lua.LFalse}
	trueMark   = Ref{kind: KindBool, lua: lua.LTrue}
	numberMark = Ref{kind: KindNumber}
	vecMark    = Ref{kind: KindVec}
	statusMark = Ref{kind: KindStatus}
	noneMark   = Ref{kind: KindNil, lua: lua.LNil}
)

// Value is any Lua value. The zero Value is nil.
type Value struct {
	ref     *Ref
	x, y, z float64
}

// HostObject marks the Lua values that stand for an object of the game.
type HostObject interface {
	lua.LValue
	// GoValue returns the object as the host knows it.
	GoValue() any
}

// None stands for the result of a function that returned no value at all. It is never stored.
func None() Value { return Value{ref: &noneMark} }

// IsNone reports whether v is None.
func (v Value) IsNone() bool { return v.ref == &noneMark }

// Bool returns b as a Value.
func Bool(b bool) Value {
	if b {
		return Value{ref: &trueMark}
	}
	return Value{ref: &falseMark}
}

// Number returns f as a Value.
func Number(f float64) Value { return Value{ref: &numberMark, x: f} }

// Vector returns v as a Value.
func Vector(v Vec) Value { return Value{&vecMark, v.X, v.Y, v.Z} }

// Status returns s as a Value.
func Status(s engine.Status) Value { return Value{ref: &statusMark, x: float64(s)} }

// String returns s as a Value. It allocates.
func String(s string) Value { return Value{ref: &Ref{kind: KindString, lua: lua.LString(s)}} }

// FromLua converts a value of the interpreter. Strings, tables and objects allocate a Ref.
func FromLua(v lua.LValue) Value {
	switch v := v.(type) {
	case nil, *lua.LNilType:
		return Value{}
	case lua.LNumber:
		return Number(float64(v))
	case lua.LBool:
		return Bool(bool(v))
	case luaVec:
		return Vector(Vec(v))
	case luaStatus:
		return Status(engine.Status(v))
	}
	return Value{ref: &Ref{kind: KindOf(v), lua: v}}
}

// KindOf is FromLua(v).Kind(), without the allocation.
func KindOf(v lua.LValue) Kind {
	switch v.(type) {
	case lua.LString:
		return KindString
	case *lua.LTable:
		return KindTable
	case nil, *lua.LNilType, lua.LNumber, lua.LBool, luaVec, luaStatus:
		return FromLua(v).Kind()
	case HostObject:
		return KindHost
	}
	return KindOther
}

// Lua converts v for the interpreter.
func (v Value) Lua() lua.LValue {
	switch v.ref {
	case nil:
		return lua.LNil
	case &numberMark:
		return lua.LNumber(v.x)
	case &vecMark:
		return luaVec{v.x, v.y, v.z}
	case &statusMark:
		return luaStatus(v.x)
	}
	return v.ref.lua
}

// Kind tells what v holds.
func (v Value) Kind() Kind {
	if v.ref == nil {
		return KindNil
	}
	return v.ref.kind
}

// IsNil reports whether v is nil.
func (v Value) IsNil() bool { return v.ref == nil }

// Truthy reports whether v is neither nil nor false.
func (v Value) Truthy() bool { return v.ref != nil && v.ref != &falseMark }

// Bool returns v if it is a boolean.
func (v Value) Bool() (b, ok bool) {
	return v.ref == &trueMark, v.ref == &trueMark || v.ref == &falseMark
}

// Number returns v if it is a number. The number is meaningless otherwise.
func (v Value) Number() (float64, bool) { return v.x, v.ref == &numberMark }

// Numbers returns v and w if both are numbers.
func Numbers(v, w Value) (a, b float64, ok bool) {
	return v.x, w.x, v.ref == &numberMark && w.ref == &numberMark
}

// Vec returns v if it is a vector. The vector is meaningless otherwise.
func (v Value) Vec() (Vec, bool) { return Vec{v.x, v.y, v.z}, v.ref == &vecMark }

// Status returns v if it is a status. The status is meaningless otherwise.
func (v Value) Status() (engine.Status, bool) { return engine.Status(v.x), v.ref == &statusMark }

// Text returns v if it is a string.
func (v Value) Text() (string, bool) {
	s, ok := v.Boxed().(lua.LString)
	return string(s), ok
}

// Table returns v if it is a table.
func (v Value) Table() (*lua.LTable, bool) {
	t, ok := v.Boxed().(*lua.LTable)
	return t, ok
}

// Boxed returns the interpreter's value if v has one already, else nil. It never allocates.
func (v Value) Boxed() lua.LValue {
	if v.ref == nil {
		return nil
	}
	return v.ref.lua
}

// RawEqual is Lua's == without metamethods.
func (v Value) RawEqual(w Value) bool {
	if v.ref == w.ref {
		return v.x == w.x && v.y == w.y && v.z == w.z
	}
	return v.ref != nil && w.ref != nil && v.ref.lua != nil && v.ref.lua == w.ref.lua
}

// Is reports whether v and w are copies of one boxed Value. Equal values may count as different.
func (v Value) Is(w Value) bool { return v.ref == w.ref }

// Same reports whether no script could tell v from w: unlike RawEqual, NaN is itself and -0 is not 0.
func (v Value) Same(w Value) bool {
	if v.ref == w.ref {
		return sameBits(v.x, w.x) && sameBits(v.y, w.y) && sameBits(v.z, w.z)
	}
	return v.RawEqual(w)
}

func sameBits(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
