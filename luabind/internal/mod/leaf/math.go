package leaf

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// math compiles a call of a function from numbers to one number.
func (u *unit) math(name string, callee operand, args []operand, e *ast.FuncCallExpr) (operand, bool) {
	unary, binary := sandbox.MathFunc(name)
	switch {
	case unary != nil && len(args) == 1:
		return u.unaryMath(unary, callee, args[0], e), true
	case binary != nil && len(args) == 2:
		return u.binaryMath(binary, callee, args[0], args[1], e), true
	case binary != nil && len(args) > 2 && (name == "math.min" || name == "math.max"):
		return u.extreme(binary, callee, args, e), true
	}
	return operand{}, false
}

func (u *unit) unaryMath(fn func(float64) float64, callee, arg operand, e *ast.FuncCallExpr) operand {
	if n, ok := arg.number(); ok {
		return known(value.Number(fn(n)))
	}
	in, slow, callable := u.input(arg), u.callFallback(e, arg), callee.value
	return computedBy(func(f *Frame) value.Value {
		a := in.get(f)
		if n, ok := a.Number(); ok {
			return value.Number(fn(n))
		}
		return f.give(slow.call(f, callable, a), one)
	})
}

func (u *unit) binaryMath(fn func(x, y float64) float64, callee, left, right operand, e *ast.FuncCallExpr) operand {
	if x, y, ok := value.Numbers(left.value, right.value); ok {
		return known(value.Number(fn(x, y)))
	}
	l, r, slow, callable := u.input(left), u.input(right), u.callFallback(e, left, right), callee.value
	return computedBy(func(f *Frame) value.Value {
		a, b := l.get(f), r.get(f)
		if x, y, ok := value.Numbers(a, b); ok {
			return value.Number(fn(x, y))
		}
		return f.give(slow.call(f, callable, a, b), one)
	})
}

// extreme compiles math.min or math.max of more than two numbers.
func (u *unit) extreme(pick func(x, y float64) float64, callee operand, args []operand, e *ast.FuncCallExpr) operand {
	values, slow, callable := u.gather(args), u.callFallback(e, args...), callee.value
	return computedBy(func(f *Frame) value.Value {
		args := values.load(f)
		best := args[0]
		for _, v := range args[1:] {
			x, y, ok := value.Numbers(best, v)
			if !ok {
				return f.give(slow.call(f, callable, args...), one)
			}
			best = value.Number(pick(x, y))
		}
		return best
	})
}

func (u *unit) random(callee operand, args []operand, e *ast.FuncCallExpr) operand {
	values, slow, callable := u.gather(args), u.callFallback(e, args...), callee.value
	return computedBy(func(f *Frame) value.Value {
		args := values.load(f)
		least, most, ok := interval(args)
		if !ok && len(args) > 0 {
			return f.give(slow.call(f, callable, args...), one)
		}
		f.Volatile = true
		drawn, err := f.Runtime.Draw()
		if err != nil {
			slow.raise(err)
		}
		if ok {
			drawn = sandbox.RandomBetween(drawn, least, most)
		}
		return value.Number(drawn)
	})
}

// interval returns the bounds that math.random is given, if they are small integers in order.
func interval(args []value.Value) (least, most float64, ok bool) {
	switch len(args) {
	case 1:
		least, most, ok = value.Numbers(value.Number(1), args[0])
	case 2:
		least, most, ok = value.Numbers(args[0], args[1])
	}
	return least, most, ok && least <= most && least == float64(int32(least)) && most == float64(int32(most))
}
