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

// comparing is what the closure of a comparison reads. An ordering has x and y, and an equality a and b.
type comparing struct {
	x, y            number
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
		c := &comparing{x: numberOf(a), y: numberOf(b), then: then, otherwise: otherwise, order: order, site: site}
		return [...]func(*comparing) eval{
			orderFor[[below]byte], orderFor[[atMost]byte], orderFor[[above]byte], orderFor[[atLeast]byte],
		}[order](c)
	}))
}

func orderFor[O ordering](c *comparing) eval {
	return [...]func(*comparing) eval{
		orderOn[O, fromRegister], orderOn[O, fromConstant], orderOn[O, fromEval], orderOn[O, fromField], orderOn[O, fromSlot],
	}[c.x.source](c)
}

func orderOn[O ordering, A numberSource](c *comparing) eval {
	return [...]func(*comparing) eval{
		ordered[O, A, fromRegister], ordered[O, A, fromConstant], ordered[O, A, fromEval], ordered[O, A, fromField], ordered[O, A, fromSlot],
	}[c.y.source](c)
}

//go:noinline
func ordered[O ordering, A, B numberSource](c *comparing) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		a := peek[A](&c.x, t, r)
		if isField[A]() {
			a = *a.GuessField(c.x.field.guess.Load(), c.x.constant)
		}
		if needsEval[A](a) {
			a = c.x.eval(t, r)
		}
		b := peek[B](&c.y, t, r)
		if isField[B]() {
			b = *b.GuessField(c.y.field.guess.Load(), c.y.constant)
		}
		if needsEval[B](b) {
			b = c.y.eval(t, r)
		}
		var order O
		switch {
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
		c := &comparing{a: variableInput(a), then: then, otherwise: otherwise, site: site}
		if !b.isPlain() || b.value.IsVec() {
			c.b = variableInput(b)
			return bySource(&c.a, equalTo[fromRegister], nil, equalTo[fromEval])(c)
		}
		c.b = inputOf(b)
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

func equalTo[A source](c *comparing) eval {
	return bySource(&c.b, equalValues[A, fromRegister], nil, equalValues[A, fromEval])(c)
}

//go:noinline
func equalValues[A, B source](c *comparing) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		switch a, b := read[A](&c.a, t, r), read[B](&c.b, t, r); {
		case a.IsNumber():
			if b.IsNumber() && a.Float() == b.Float() {
				return c.then(t, r)
			}
		case a.IsHost() || a.Scalar() || b.Scalar():
			if a == b {
				return c.then(t, r)
			}
		case c.equalOthers(t, r, a, b):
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
