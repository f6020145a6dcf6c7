package vm

import (
	"math"

	"github.com/btlua/btlua/luabind/internal/lua/fmath"
	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Op is an arithmetic operator.
type Op uint8

// The operators. Negate has one operand, which is given twice.
const (
	Add Op = iota
	Subtract
	Multiply
	Divide
	Modulo
	Power
	Negate
)

var operators = [...]struct {
	symbol string
	event  Value
}{
	{"+", value.String("__add")}, {"-", value.String("__sub")}, {"*", value.String("__mul")}, {"/", value.String("__div")},
	{"%", value.String("__mod")}, {"^", value.String("__pow")}, {"neg", value.String("__unm")},
}

// String is the operator as Lua writes it, or "neg".
func (op Op) String() string { return operators[op].symbol }

// Event is the name of the operator's metamethod.
func (op Op) Event() Value { return operators[op].event }

// Mod is a % b by Lua 5.1's formula. The conversion keeps the product from being fused.
func Mod(a, b float64) float64 { return a - float64(math.Floor(a/b)*b) }

// Apply is the operator on numbers. As in gopher-lua, only Negate can give negative zero.
func (e *Env) Apply(op Op, a, b float64) float64 {
	switch op {
	case Add:
		return a + b + 0
	case Subtract:
		return a - b + 0
	case Multiply:
		return float64(a*b) + 0
	case Divide:
		return a/b + 0
	case Modulo:
		return Mod(a, b) + 0
	case Negate:
		return -a
	}
	if e.FirstMaths {
		return math.Pow(a, b) + 0
	}
	return fmath.Pow(a, b) + 0
}

// Arith applies an operator to any two values.
func (t *Thread) Arith(op Op, a, b Value) Value {
	if handler := Metamethod(a, op.Event()); !handler.IsNil() {
		return t.CallHandler(handler, a, b)
	}
	if handler := Metamethod(b, op.Event()); !handler.IsNil() {
		return t.CallHandler(handler, a, b)
	}
	if v, ok := VecArith(op, a, b); ok {
		return t.Vec(v)
	}
	x, leftIsNumber := t.ToNumber(a)
	y, rightIsNumber := t.ToNumber(b)
	if leftIsNumber && rightIsNumber {
		return value.Number(t.Env.Apply(op, x, y))
	}
	switch {
	case a.IsVec() && b.IsNil(), leftIsNumber && !b.IsVec():
		t.raiseAttempt("perform arithmetic on", b, syntax.Failure{Op: op.String(), Side: 1})
	case !a.IsNil() && (a.IsVec() || b.IsVec()):
		t.Raisef("attempt to perform arithmetic that is not defined: %s %s %s", a.TypeName(), op, b.TypeName())
	}
	t.raiseAttempt("perform arithmetic on", a, syntax.Failure{Op: op.String()})
	return Value{}
}

// Equal is a == b.
func (t *Thread) Equal(a, b Value) bool {
	if a.IsLongText() && b.IsLongText() {
		t.chargeComparison(a, b)
	}
	if a.RawEqual(b) {
		return true
	}
	handler := sharedHandler(a, b, eventEqual)
	return !handler.IsNil() && t.CallHandler(handler, a, b).Truthy()
}

// sharedHandler returns the metamethod that two tables have in common, or nil.
func sharedHandler(a, b, event Value) Value {
	if handler := Metamethod(a, event); handler.IsNil() || handler == Metamethod(b, event) {
		return handler
	}
	return Value{}
}

func (t *Thread) chargeComparison(a, b Value) {
	if x, y := a.String(), b.String(); len(y) < len(x) {
		a = b
	}
	t.ChargeText(a)
}

// Less is a < b, or a <= b if orEqual is set.
func (t *Thread) Less(a, b Value, orEqual bool) bool {
	switch {
	case a.IsNumber() && b.IsNumber():
		return a.Float() < b.Float() || orEqual && a.Float() == b.Float()
	case a.IsString() && b.IsString():
		t.chargeComparison(a, b)
		if orEqual {
			return a.String() <= b.String()
		}
		return a.String() < b.String()
	}
	if handler := sharedHandler(a, b, eventAtMost); orEqual && !handler.IsNil() {
		return t.CallHandler(handler, a, b).Truthy()
	}
	handler := sharedHandler(a, b, eventLess)
	switch {
	case handler.IsNil():
		t.raiseOrder(a, b)
	case orEqual:
		return !t.CallHandler(handler, b, a).Truthy()
	}
	return t.CallHandler(handler, a, b).Truthy()
}
