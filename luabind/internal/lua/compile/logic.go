package compile

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// condition is an expression that a statement only tests.
type condition struct {
	// test is nil if the outcome is known, and has no statements.
	test  test
	holds bool
}

func (c condition) isKnown() bool { return c.test == nil }

func (c condition) branch(then, otherwise eval) eval {
	switch {
	case !c.isKnown():
		return c.test(then, otherwise)
	case c.holds:
		return then
	}
	return otherwise
}

// condition turns and, or and not into jumps, so calls among their operands need no register.
func (u *unit) condition(e ast.Expr) condition {
	switch e := e.(type) {
	case *ast.UnaryNotOpExpr:
		c := u.condition(e.Expr)
		if c.isKnown() {
			return condition{holds: !c.holds}
		}
		return condition{test: func(then, otherwise eval) eval { return c.test(otherwise, then) }}
	case *ast.LogicalOpExpr:
		left, isOr := u.condition(e.Lhs), e.Operator == "or"
		if left.isKnown() && left.holds == isOr {
			return left
		}
		right := u.condition(e.Rhs)
		switch {
		case left.isKnown():
			return right
		case isOr:
			return condition{test: func(then, otherwise eval) eval { return left.test(then, right.branch(then, otherwise)) }}
		}
		return condition{test: func(then, otherwise eval) eval { return left.test(right.branch(then, otherwise), otherwise) }}
	}
	var o operand
	before := u.nested(func() { u.scoped(func() { o = u.expression(e) }) })
	if o.form == constant && len(before.links) == 0 {
		return condition{holds: o.value.Truthy()}
	}
	u.deepen(1)
	return condition{test: func(then, otherwise eval) eval { return before.then(o.branch(then, otherwise)) }}
}

func not(o operand) operand {
	if o.form == constant {
		return known(value.Bool(!o.value.Truthy()))
	}
	return computedBy(test(func(then, otherwise eval) eval { return o.branch(otherwise, then) }))
}

// logical compiles and and or for their value.
func (u *unit) logical(e *ast.LogicalOpExpr) operand {
	left, isOr := u.expression(e.Lhs), e.Operator == "or"
	switch {
	case left.form == constant && left.value.Truthy() == isOr:
		return left
	case left.form == constant:
		return early(u.expression(e.Rhs))
	}
	var right operand
	before := u.nested(func() { right = u.expression(e.Rhs) })
	switch {
	case len(before.links) == 0 && isOr:
		return operand{form: computed, node: &or{left, right}, likely: left.likely}
	case len(before.links) == 0:
		return operand{form: computed, node: &and{left, right}, likely: right.likely}
	}
	result := u.inTemporary(left)
	u.emit(func(next eval) eval {
		second := before.then(right.store(result.register, next))
		if isOr {
			return result.branch(next, second)
		}
		return result.branch(second, next)
	})
	return result
}

type or struct{ left, right operand }

func (n *or) eval() eval {
	if _, isChooser := n.left.node.(chooser); n.right.form == constant && !isChooser {
		return orConstant(inputOf(n.left), n.right.value)
	}
	return n.left.orElse(n.right.eval())
}

//go:noinline
func orConstant(in input, fallback Value) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		if v := in.get(t, r); v.Truthy() {
			return v
		}
		return fallback
	}
}

func (n *or) orElse(otherwise eval) eval { return n.left.orElse(n.right.orElse(otherwise)) }

func (n *or) branch(then, otherwise eval) eval {
	return n.left.branch(then, n.right.branch(then, otherwise))
}

type and struct{ left, right operand }

//go:noinline
func (n *and) eval() eval {
	right := n.right.eval()
	if left, ok := n.left.node.(test); ok {
		return left(right, giveFalse)
	}
	left := inputOf(n.left)
	return func(t *vm.Thread, r value.Frame) Value {
		if v := left.get(t, r); !v.Truthy() {
			return v
		}
		return right(t, r)
	}
}

func (n *and) orElse(otherwise eval) eval { return n.left.branch(n.right.orElse(otherwise), otherwise) }

func (n *and) branch(then, otherwise eval) eval {
	return n.left.branch(n.right.branch(then, otherwise), otherwise)
}
