package compile

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Value is any Lua value.
type Value = value.Value

// eval is an expression, or a statement together with all that follows it.
type eval = vm.Body

type form uint8

const (
	constant form = iota
	inRegister
	inCell    // the register holds a cell, which is read when the operand is used
	inUpvalue // only as the place of a variable
	computed
	// The last of a list can give any number of values:
	results // the register holds the result of the call that was just made
	varargs // the register holds a value.Range
	// lookup is the method of the pending operand below it, named by value (pending.go).
	lookup
)

// operand is a compiled expression. The zero operand is nil. A computed one is used at most once.
type operand struct {
	form     form
	value    Value
	register int
	// stable is set if the register is that of a variable which is never assigned.
	stable bool
	node   node
	// likely lists the frozen functions that it is guessed to be (dispatch.go).
	likely []*value.Function
}

// node is a computed expression. It may have the quicker ways below as well.
type node interface{ eval() eval }

type (
	// storer is a statement that puts the value in a register.
	storer interface {
		store(register int, next eval) eval
	}
	// brancher goes on with one of two, by whether the value is true.
	brancher interface {
		branch(then, otherwise eval) eval
	}
	// chooser gives the value if it is true, and goes on with otherwise if not.
	chooser interface{ orElse(otherwise eval) eval }
)

// plain is a node with no quicker ways.
type plain eval

func (p plain) eval() eval { return eval(p) }

// test is a node whose value is a boolean.
type test func(then, otherwise eval) eval

func (c test) branch(then, otherwise eval) eval { return c(then, otherwise) }
func (c test) orElse(otherwise eval) eval       { return c(giveTrue, otherwise) }
func (c test) eval() eval                       { return c(giveTrue, giveFalse) }

func giveTrue(*vm.Thread, value.Frame) Value  { return value.Bool(true) }
func giveFalse(*vm.Thread, value.Frame) Value { return value.Bool(false) }

func known(v Value) operand       { return operand{value: v} }
func register(index int) operand  { return operand{form: inRegister, register: index} }
func computedBy(n node) operand   { return operand{form: computed, node: n} }
func closure(e eval) operand      { return computedBy(plain(e)) }
func (o operand) is(v Value) bool { return o.form == constant && o.value == v }
func (o operand) spreads() bool   { return o.form == results || o.form == varargs }
func (o operand) isNumber() bool  { return o.form == constant && o.value.IsNumber() }

func registers(first, count int) []operand {
	operands := make([]operand, count)
	for i := range operands {
		operands[i] = register(first + i)
	}
	return operands
}

// name returns a constant string that is short enough to be a quick key.
func (o operand) name() (string, bool) {
	text, ok := o.value.Text()
	return text, ok && o.form == constant && !o.value.IsLongText()
}

//go:noinline
func always(v Value) eval { return func(*vm.Thread, value.Frame) Value { return v } }

//go:noinline
func (o operand) eval() eval {
	index := o.register
	switch o.form {
	case constant:
		return always(o.value)
	case inRegister:
		return func(_ *vm.Thread, r value.Frame) Value { return *r.At(index) }
	case inCell:
		return func(_ *vm.Thread, r value.Frame) Value { return r.At(index).AsCell().Held }
	}
	return o.node.eval()
}

//go:noinline
func (o operand) store(into int, next eval) eval {
	if n, ok := o.node.(storer); ok {
		return n.store(into, next)
	}
	switch from, v := o.register, o.value; {
	case o.form == inRegister && from == into:
		return next
	case o.form == inRegister:
		return func(t *vm.Thread, r value.Frame) Value {
			r.At(into).Put(*r.At(from))
			return next(t, r)
		}
	case o.form == constant:
		return func(t *vm.Thread, r value.Frame) Value {
			r.At(into).Put(v)
			return next(t, r)
		}
	}
	e := o.eval()
	return func(t *vm.Thread, r value.Frame) Value {
		r.At(into).Put(e(t, r))
		return next(t, r)
	}
}

//go:noinline
func (o operand) branch(then, otherwise eval) eval {
	if n, ok := o.node.(brancher); ok {
		return n.branch(then, otherwise)
	}
	switch index := o.register; {
	case o.form == constant && o.value.Truthy():
		return then
	case o.form == constant:
		return otherwise
	case o.form == inRegister:
		return func(t *vm.Thread, r value.Frame) Value {
			if r.At(index).Truthy() {
				return then(t, r)
			}
			return otherwise(t, r)
		}
	}
	e := o.eval()
	return func(t *vm.Thread, r value.Frame) Value {
		if e(t, r).Truthy() {
			return then(t, r)
		}
		return otherwise(t, r)
	}
}

//go:noinline
func (o operand) orElse(otherwise eval) eval {
	if n, ok := o.node.(chooser); ok {
		return n.orElse(otherwise)
	}
	if o.form == constant {
		return o.branch(o.eval(), otherwise)
	}
	in := inputOf(o)
	return func(t *vm.Thread, r value.Frame) Value {
		if v := in.get(t, r); v.Truthy() {
			return v
		}
		return otherwise(t, r)
	}
}
