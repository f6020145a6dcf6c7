package leaf

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

func (u *unit) logical(e *ast.LogicalOpExpr) operand {
	left, isAnd := u.expr(e.Lhs), e.Operator == "and"
	if truth, ok := left.truth(); ok {
		if truth != isAnd {
			return left
		}
		return u.expr(e.Rhs)
	}
	right := u.lazily(func() operand { return u.expr(e.Rhs) })
	if isAnd {
		return u.and(left, right)
	}
	return u.or(left, right)
}

func (u *unit) and(left, right operand) operand {
	l, r, p, q := u.input(left), u.input(right), u.test(left), u.test(right)
	if left.isBool && right.isBool {
		return boolean(func(f *Frame) bool { return p(f) && q(f) })
	}
	return operand{
		form: computed,
		eval: func(f *Frame) value.Value {
			if v := l.get(f); !v.Truthy() {
				return v
			}
			return r.get(f)
		},
		test:  func(f *Frame) bool { return p(f) && q(f) },
		among: eitherOf(func() []value.Value { return []value.Value{{}, value.Bool(false)} }, right.choices()),
	}
}

func (u *unit) or(left, right operand) operand {
	l, r, p, q := u.input(left), u.input(right), u.test(left), u.test(right)
	return operand{
		form: computed,
		eval: func(f *Frame) value.Value {
			if v := l.get(f); v.Truthy() {
				return v
			}
			return r.get(f)
		},
		test:     func(f *Frame) bool { return p(f) || q(f) },
		among:    eitherOf(left.choices(), right.choices()),
		shortcut: left.shortcut.ifPlain(), // a number is true
	}
}

func (u *unit) not(o operand) operand {
	if truth, ok := o.truth(); ok {
		return known(value.Bool(!truth))
	}
	t := u.test(o)
	return boolean(func(f *Frame) bool { return !t(f) })
}
