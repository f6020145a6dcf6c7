package compile

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// The orderings, which type parameters stand for by their lengths.
const (
	below = iota
	atMost
	above
	atLeast
)

type ordering interface {
	[below]byte | [atMost]byte | [above]byte | [atLeast]byte
}

var orderings = map[string]int{"<": below, "<=": atMost, ">": above, ">=": atLeast}

func holds(order int, x, y float64) bool {
	switch order {
	case below:
		return x < y
	case atMost:
		return x <= y
	case above:
		return x > y
	}
	return x >= y
}

// comparing is what the closure of a comparison reads.
type comparing struct {
	a, b            input
	then, otherwise eval
	order           int
	site            *vm.Site
}

func (u *unit) comparison(e *ast.RelationalOpExpr) operand {
	a, b := u.pair(e.Lhs, e.Rhs)
	order, isOrdering := orderings[e.Operator]
	site := u.site(e.Line())
	switch {
	case e.Operator == "~=":
		return not(equality(a, b, site))
	case !isOrdering:
		return equality(a, b, site)
	case a.isNumber() && b.isNumber():
		return known(value.Bool(holds(order, a.value.Float(), b.value.Float())))
	}
	return computedBy(test(func(then, otherwise eval) eval {
		c := &comparing{numberInput(a), numberInput(b), then, otherwise, order, site}
		return [...]func(*comparing) eval{
			orderFor[[below]byte], orderFor[[atMost]byte], orderFor[[above]byte], orderFor[[atLeast]byte],
		}[order](c)
	}))
}

func orderFor[O ordering](c *comparing) eval {
	return bySource(&c.a,
		bySource(&c.b, ordered[O, fromRegister, fromRegister], ordered[O, fromRegister, fromConstant], ordered[O, fromRegister, fromEval]),
		bySource(&c.b, ordered[O, fromConstant, fromRegister], nil, ordered[O, fromConstant, fromEval]),
		bySource(&c.b, ordered[O, fromEval, fromRegister], ordered[O, fromEval, fromConstant], ordered[O, fromEval, fromEval]),
	)(c)
}

//go:noinline
func ordered[O ordering, A, B source](c *comparing) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		var order O
		switch a, b := read[A](&c.a, t, r), read[B](&c.b, t, r); {
		case !isNumber[A](a) || !isNumber[B](b):
			return c.orderOthers(t, r, a, b)
		case holds(len(order), a.Float(), b.Float()):
			return c.then(t, r)
		}
		return c.otherwise(t, r)
	}
}

func (c *comparing) orderOthers(t *vm.Thread, r value.Frame, a, b Value) Value {
	if c.order >= above {
		a, b = b, a
	}
	t.EnterFrom(c.site, r)
	holds := t.Less(a, b, c.order == atMost || c.order == atLeast)
	t.Leave()
	return c.goOn(holds, t, r)
}

func (c *comparing) goOn(holds bool, t *vm.Thread, r value.Frame) Value {
	next := c.otherwise
	if holds {
		next = c.then
	}
	return run(next, t, r)
}

// isPlain reports whether o is a constant that == compares without a metamethod or a charge.
func (o operand) isPlain() bool {
	table, isTable := o.value.Table()
	return o.form == constant && !o.value.IsLongText() && (!isTable || table.Frozen() && table.Metatable() == nil)
}

func equality(a, b operand, site *vm.Site) operand {
	if a.isPlain() {
		a, b = b, a
	}
	if a.form == constant && b.isPlain() {
		return known(value.Bool(a.value.RawEqual(b.value)))
	}
	if n, ok := a.node.(*typeOf); ok && b.isPlain() {
		return n.equals(b.value)
	}
	return computedBy(test(func(then, otherwise eval) eval {
		c := &comparing{a: variableInput(a), b: inputOf(b), then: then, otherwise: otherwise, site: site}
		if !b.isPlain() || b.value.IsVec() {
			return equalValues(c)
		}
		return bySource(&c.a, equalConstant[fromRegister], nil, equalConstant[fromEval])(c)
	}))
}

//go:noinline
func equalConstant[A source](c *comparing) eval {
	switch {
	case c.b.constant.IsNumber():
		return func(t *vm.Thread, r value.Frame) Value {
			if v := read[A](&c.a, t, r); v.IsNumber() && v.Float() == c.b.constant.Float() {
				return c.then(t, r)
			}
			return c.otherwise(t, r)
		}
	case c.b.constant.IsString():
		return func(t *vm.Thread, r value.Frame) Value {
			if read[A](&c.a, t, r).EqualText(c.b.constant) {
				return c.then(t, r)
			}
			return c.otherwise(t, r)
		}
	}
	return func(t *vm.Thread, r value.Frame) Value {
		if read[A](&c.a, t, r) == c.b.constant {
			return c.then(t, r)
		}
		return c.otherwise(t, r)
	}
}

//go:noinline
func equalValues(c *comparing) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		var equal bool
		if a, b := c.a.get(t, r), c.b.get(t, r); a.IsNumber() {
			equal = b.IsNumber() && a.Float() == b.Float()
		} else {
			equal = c.equalOthers(t, r, a, b)
		}
		if equal {
			return c.then(t, r)
		}
		return c.otherwise(t, r)
	}
}

func (c *comparing) equalOthers(t *vm.Thread, r value.Frame, a, b Value) bool {
	switch {
	case a.IsTable():
		if a == b || !b.IsTable() || a.AsTable().Metatable() == nil {
			return a == b
		}
	case !a.IsLongText():
		return a.RawEqual(b)
	}
	t.EnterFrom(c.site, r)
	equal := t.Equal(a, b)
	t.Leave()
	return equal
}
