package compile

import (
	"math"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// The functions of math that are done without a call. Type parameters stand for them by their lengths.
const (
	otherMath = iota
	mathFloor
	mathAbs
	mathSqrt
	mathMin
	mathMax
)

type mathFunction interface {
	[otherMath]byte | [mathFloor]byte | [mathAbs]byte | [mathSqrt]byte | [mathMin]byte | [mathMax]byte
}

// mathCall is what the closure of a function of numbers reads.
type mathCall struct {
	a, b input
	intrinsic
	unary  func(float64) float64
	binary func(a, b float64) float64
}

func (b intrinsic) unary(name string, f func(float64) float64, x operand) operand {
	if x.isNumber() {
		return known(value.Number(f(x.value.Float())))
	}
	m := &mathCall{a: inputOf(x), intrinsic: b, unary: f}
	switch name {
	case "math.floor":
		return closure(ofOneNumber[[mathFloor]byte](m))
	case "math.abs":
		return closure(ofOneNumber[[mathAbs]byte](m))
	case "math.sqrt":
		return closure(ofOneNumber[[mathSqrt]byte](m))
	}
	return closure(ofOneNumber[[otherMath]byte](m))
}

//go:noinline
func ofOneNumber[F mathFunction](m *mathCall) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		var function F
		switch v := m.a.get(t, r); {
		case !v.IsNumber():
			return m.call(t, r, v)
		case len(function) == mathFloor:
			return value.Number(math.Floor(v.Float()))
		case len(function) == mathAbs:
			return value.Number(math.Abs(v.Float()))
		case len(function) == mathSqrt:
			return value.Number(math.Sqrt(v.Float()))
		default:
			return value.Number(m.unary(v.Float()))
		}
	}
}

func (b intrinsic) binary(name string, f func(a, b float64) float64, x, y operand) operand {
	if x.isNumber() && y.isNumber() {
		return known(value.Number(f(x.value.Float(), y.value.Float())))
	}
	m := &mathCall{a: inputOf(x), b: inputOf(y), intrinsic: b, binary: f}
	switch name {
	case "math.min":
		return closure(ofTwoNumbers[[mathMin]byte](m))
	case "math.max":
		return closure(ofTwoNumbers[[mathMax]byte](m))
	}
	return closure(ofTwoNumbers[[otherMath]byte](m))
}

//go:noinline
func ofTwoNumbers[F mathFunction](m *mathCall) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		var function F
		switch a, b := m.a.get(t, r), m.b.get(t, r); {
		case !a.IsNumber() || !b.IsNumber():
			return m.call(t, r, a, b)
		case len(function) == otherMath:
			return value.Number(m.binary(a.Float(), b.Float()))
		case len(function) == mathMin && b.Float() < a.Float(), len(function) == mathMax && b.Float() > a.Float():
			return b
		default:
			return a
		}
	}
}
