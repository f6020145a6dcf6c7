package leaf

import (
	"math"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// unsigned turns negative zero into zero, as the interpreter does with the result of an operator.
// The conversion keeps a platform from fusing a product with the sum.
func unsigned(x float64) float64 { return float64(x) + 0 }

// calculate does arithmetic on numbers and vectors.
func calculate(operator byte, a, b value.Value) (value.Value, bool) {
	x, leftNumber := a.Number()
	y, rightNumber := b.Number()
	v, leftVec := a.Vec()
	w, rightVec := b.Vec()
	switch {
	case leftNumber && rightNumber:
		return value.Number(calculateNumbers(operator, x, y)), true
	case leftVec && rightVec && operator == '+':
		return value.Vector(value.Add(v, w)), true
	case leftVec && rightVec && operator == '-':
		return value.Vector(value.Sub(v, w)), true
	case leftVec && rightNumber && operator == '*':
		return value.Vector(value.Scale(v, y)), true
	case leftNumber && rightVec && operator == '*':
		return value.Vector(value.Scale(w, x)), true
	case leftVec && rightNumber && operator == '/':
		return value.Vector(value.Div(v, y)), true
	}
	return value.Value{}, false
}

func calculateNumbers(operator byte, x, y float64) float64 {
	switch operator {
	case '+':
		return unsigned(x + y)
	case '-':
		return unsigned(x - y)
	case '*':
		return unsigned(x * y)
	case '/':
		return unsigned(x / y)
	case '%':
		return sandbox.Mod(x, y)
	}
	return sandbox.Pow(x, y)
}

// operation is an arithmetic operator at one place in the source.
type operation struct {
	operator byte
	slow     *fallback
}

func (op *operation) apply(f *Frame, a, b value.Value) value.Value {
	if v, ok := calculate(op.operator, a, b); ok {
		return v
	}
	return op.slow.run(f, a, b)
}

func (u *unit) arithmetic(operator byte, left, right operand, line int) operand {
	if left.form == constant && right.form == constant {
		if v, ok := calculate(operator, left.value, right.value); ok {
			return known(v)
		}
	}
	op := &operation{operator, u.fallback(line, "a, b", "return a "+string(operator)+" b")}
	k, ok := right.number()
	if !ok {
		return computedBy(op.between(u.input(left), u.input(right)))
	}
	result := computedBy(op.withConstant(u.input(left), k))
	if s := left.shortcut.ifPlain(); s != nil && !math.IsNaN(k) && (operator == '+' || operator == '-') {
		if operator == '-' {
			k = -k
		}
		result.shortcut = &shortcut{slot: s.slot, adds: true, constant: unsigned(k)}
	}
	return result
}

//go:noinline
func (op *operation) between(l, r input) eval {
	switch op.operator {
	case '+', '-':
		adds := op.operator == '+'
		return func(f *Frame) value.Value {
			a, b := l.get(f), r.get(f)
			x, y, numbers := value.Numbers(a, b)
			v, leftVec := a.Vec()
			w, rightVec := b.Vec()
			switch {
			case numbers && adds:
				return value.Number(unsigned(x + y))
			case numbers:
				return value.Number(unsigned(x - y))
			case !leftVec || !rightVec:
				return op.slow.run(f, a, b)
			case adds:
				return value.Vector(value.Add(v, w))
			}
			return value.Vector(value.Sub(v, w))
		}
	case '*':
		return func(f *Frame) value.Value {
			a, b := l.get(f), r.get(f)
			if x, y, ok := value.Numbers(a, b); ok {
				return value.Number(unsigned(x * y))
			}
			return op.apply(f, a, b)
		}
	}
	return func(f *Frame) value.Value { return op.apply(f, l.get(f), r.get(f)) }
}

//go:noinline
func (op *operation) withConstant(l input, k float64) eval {
	switch op.operator {
	case '+':
		return func(f *Frame) value.Value {
			a := l.get(f)
			if x, ok := a.Number(); ok {
				return value.Number(unsigned(x + k))
			}
			return op.apply(f, a, value.Number(k))
		}
	case '*':
		return func(f *Frame) value.Value {
			a := l.get(f)
			if x, ok := a.Number(); ok {
				return value.Number(unsigned(x * k))
			}
			return op.apply(f, a, value.Number(k))
		}
	}
	return func(f *Frame) value.Value { return op.apply(f, l.get(f), value.Number(k)) }
}

func negated(v value.Value) (value.Value, bool) {
	if n, ok := v.Number(); ok {
		return value.Number(-n), true
	}
	vec, ok := v.Vec()
	return value.Vector(value.Neg(vec)), ok
}

func (u *unit) negate(o operand, line int) operand {
	if v, ok := negated(o.value); ok {
		return known(v)
	}
	in, slow := u.input(o), u.fallback(line, "a", "return -a")
	return computedBy(func(f *Frame) value.Value {
		a := in.get(f)
		if v, ok := negated(a); ok {
			return v
		}
		return slow.run(f, a)
	})
}
