package value

import (
	"math"
	"unsafe"

	"github.com/btlua/btlua/engine"
)

// Kind tells what a Value holds. Those from KindTable on have an identity, and can change.
type Kind uint8

// The kinds of value.
const (
	KindNil Kind = iota
	KindBool
	KindNumber
	KindVec
	KindStatus
	KindString
	KindTable
	KindHost // an object of the game
	KindFunction
	KindObject // one of btlua's own, such as bb or a node
	KindCell   // a variable that closures share; no script sees one
)

// Value is any Lua value. The zero Value is nil. Compare Values with RawEqual or Same, not with ==.
//
// A number has its bits in n, and p points at numberMark. Any other value has its Kind in the low
// byte of n, and p points at its data:
//
//	nil, false, a signal   p is nil, so p alone says whether a value is true
//	true, a status         p points at unitMark
//	a string               p points at the bytes; n also holds their hash and length
//	an object              p is the Go pointer; n also holds the address of its type
type Value struct {
	p unsafe.Pointer
	n uint64
}

// The marks are never written. Only their addresses matter.
var numberMark, unitMark byte

// tag is the kind of a value that is not a number.
func (v Value) tag() Kind { return Kind(v.n) }

func (v Value) has(kind Kind) bool { return v.tag() == kind && !v.IsNumber() }

// Kind tells what v holds.
func (v Value) Kind() Kind {
	if v.IsNumber() {
		return KindNumber
	}
	return v.tag()
}

// IsNil reports whether v is nil.
func (v Value) IsNil() bool { return v.p == nil && v.n == 0 }

// Truthy reports whether v is neither nil nor false.
func (v Value) Truthy() bool { return v.p != nil }

// Mutable reports whether what v stands for can change without v being replaced.
func (v Value) Mutable() bool { return v.tag() >= KindTable && !v.IsNumber() }

// Scalar reports whether v is nil, a boolean, a number or a status.
func (v Value) Scalar() bool { return v.IsNumber() || v.p == nil || v.p == unsafe.Pointer(&unitMark) }

// Bool returns b as a Value.
func Bool(b bool) Value {
	if b {
		return Value{unsafe.Pointer(&unitMark), uint64(KindBool)}
	}
	return Value{nil, uint64(KindBool)}
}

// Bool returns v if it is a boolean.
func (v Value) Bool() (b, ok bool) { return v == Bool(true), v.has(KindBool) }

// Number returns f as a Value.
func Number(f float64) Value { return Value{unsafe.Pointer(&numberMark), math.Float64bits(f)} }

// Int returns i as a Value.
func Int(i int) Value { return Number(float64(i)) }

// IsNumber reports whether v is a number.
func (v Value) IsNumber() bool { return v.p == unsafe.Pointer(&numberMark) }

// Float returns the number that v is known to be.
func (v Value) Float() float64 { return math.Float64frombits(v.n) }

// Number returns v if it is a number. The number is meaningless otherwise.
func (v Value) Number() (float64, bool) { return v.Float(), v.IsNumber() }

// SetFloat replaces the number that v is known to be. It is quicker than assigning a Value.
func (v *Value) SetFloat(f float64) { v.n = math.Float64bits(f) }

// PutNumber stores a number in v. Where one was already, the collector need not be told.
func (v *Value) PutNumber(f float64) {
	v.n = math.Float64bits(f)
	if !v.IsNumber() {
		v.p = unsafe.Pointer(&numberMark)
	}
}

// Put is *v = w. It does not tell the collector if their pointers are the same, as those of numbers are.
func (v *Value) Put(w Value) {
	v.n = w.n
	if v.p != w.p {
		v.p = w.p
	}
}

// Status returns s as a Value.
func Status(s engine.Status) Value {
	return Value{unsafe.Pointer(&unitMark), uint64(KindStatus) | uint64(s)<<16}
}

// Status returns v if it is a status. The status is meaningless otherwise.
func (v Value) Status() (engine.Status, bool) { return engine.Status(v.n >> 16), v.has(KindStatus) }

// Signal returns the nth of the values by which compiled code says how it ended. n is above 0.
// A signal is never stored, and no script sees one.
func Signal(n uint64) Value { return Value{nil, n << 16} }

// SignalNumber returns the n of a signal.
func (v Value) SignalNumber() uint64 { return v.n >> 16 }

// IsSignal reports whether v is a signal.
func (v Value) IsSignal() bool { return v.p == nil && v.n > uint64(KindBool) }

// None is the result of a function that returned no value at all. It is a signal.
func None() Value { return Signal(1) }

// IsNone reports whether v is None.
func (v Value) IsNone() bool { return v == None() }

// RawEqual is Lua's == without metamethods.
func (v Value) RawEqual(w Value) bool {
	if v.IsNumber() {
		return w.IsNumber() && v.Float() == w.Float()
	}
	if v.tag() != w.tag() || w.IsNumber() {
		return false
	}
	switch v.tag() {
	case KindString:
		return v.n == w.n && (v.p == w.p || v.text() == w.text())
	case KindVec:
		return *v.AsVec() == *w.AsVec()
	}
	return v == w
}

// Same reports whether no script could tell v from w: unlike RawEqual, NaN is itself and -0 is not 0.
func (v Value) Same(w Value) bool {
	switch {
	case v == w:
		return true
	case v.IsNumber() || w.IsNumber():
		return false
	case v.tag() == KindVec && w.tag() == KindVec:
		return *(*[3]uint64)(v.p) == *(*[3]uint64)(w.p)
	}
	return v.RawEqual(w)
}

// Identity is a hash that is equal for Values that are ==. It differs between runs.
func (v Value) Identity() uint64 { return mix(uint64(uintptr(v.p))^v.n) >> 32 }
