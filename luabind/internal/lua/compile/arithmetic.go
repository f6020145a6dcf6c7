package compile

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

var operators = map[string]vm.Op{"+": vm.Add, "-": vm.Subtract, "*": vm.Multiply, "/": vm.Divide, "%": vm.Modulo, "^": vm.Power}

func (u *unit) arithmetic(e *ast.ArithmeticOpExpr) operand {
	op, a := operators[e.Operator], u.expression(e.Lhs)
	if op == vm.Modulo {
		a = early(a)
	}
	u.push(a)
	b := u.lastOperand(e.Rhs, 1)
	a = u.pop(1)[0]
	if folded, ok := u.fold(op, a, b); ok {
		return folded
	}
	return computedBy(&arithmetic{op: op, left: a, right: b, site: u.site(e.Line())})
}

func (u *unit) fold(op vm.Op, a, b operand) (operand, bool) {
	if a.isNumber() && b.isNumber() {
		return known(value.Number(u.env.Apply(op, a.value.Float(), b.value.Float()))), true
	}
	v, ok := vm.VecArith(op, a.value, b.value)
	if !ok || a.form != constant || b.form != constant {
		return operand{}, false
	}
	return known(value.Vector(v)), true
}

//go:noinline
func (u *unit) negation(o operand, line int) operand {
	if folded, ok := u.fold(vm.Negate, o, o); ok {
		return folded
	}
	in, site := inputOf(o), u.site(line)
	return closure(func(t *vm.Thread, r value.Frame) Value {
		v := in.get(t, r)
		if v.IsNumber() {
			return value.Number(-v.Float())
		}
		return applyToOthers(t, r, vm.Negate, v, v, site)
	})
}

func applyToOthers(t *vm.Thread, r value.Frame, op vm.Op, a, b Value, site *vm.Site) Value {
	t.EnterFrom(site, r)
	v := t.Arith(op, a, b)
	t.Leave()
	return v
}

// arithmetic is a binary operator, before its closure is made.
type arithmetic struct {
	op          vm.Op
	left, right operand
	site        *vm.Site
}

// Arithmetic has a third sink, where the register of its destination is the index of a slot.
type (
	toSlot     = [2]byte
	numberSink interface{ sink | toSlot }
)

// operation is what the closure of a binary operator reads.
type operation struct {
	a, b number
	destination
	toSlot bool
	op     vm.Op
	site   *vm.Site
}

func (n *arithmetic) eval() eval { return buildArithmetic[toCaller](n, destination{}) }

func (n *arithmetic) store(register int, next eval) eval {
	return buildArithmetic[toRegister](n, destination{register, next})
}

// storeInSlot is the statement that puts the value in a slot of the agent that no fact watches.
func (n *arithmetic) storeInSlot(index int, next eval) eval {
	return buildArithmetic[toSlot](n, destination{index, next})
}

// operator stands for a vm.Op by its length.
type operator interface {
	[vm.Add]byte | [vm.Subtract]byte | [vm.Multiply]byte | [vm.Divide]byte | [vm.Modulo]byte
}

func buildArithmetic[S numberSink](n *arithmetic, to destination) eval {
	var sink S
	o := &operation{numberOf(n.left), numberOf(n.right), to, len(sink) == len(toSlot{}), n.op, n.site}
	switch n.op {
	case vm.Add:
		return arithmeticFor[[vm.Add]byte, S](o)
	case vm.Subtract:
		return arithmeticFor[[vm.Subtract]byte, S](o)
	case vm.Multiply:
		return arithmeticFor[[vm.Multiply]byte, S](o)
	case vm.Divide:
		return arithmeticFor[[vm.Divide]byte, S](o)
	case vm.Modulo:
		return arithmeticFor[[vm.Modulo]byte, S](o)
	}
	return power(o)
}

func arithmeticFor[O operator, S numberSink](o *operation) eval {
	return [...]func(*operation) eval{
		arithmeticOn[O, fromRegister, S], arithmeticOn[O, fromConstant, S], arithmeticOn[O, fromEval, S], arithmeticOn[O, fromField, S], arithmeticOn[O, fromSlot, S],
	}[o.a.source](o)
}

func arithmeticOn[O operator, A numberSource, S numberSink](o *operation) eval {
	return [...]func(*operation) eval{
		applied[O, A, fromRegister, S], applied[O, A, fromConstant, S], applied[O, A, fromEval, S], applied[O, A, fromField, S], applied[O, A, fromSlot, S],
	}[o.b.source](o)
}

//go:noinline
func applied[O operator, A, B numberSource, S numberSink](o *operation) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		a := peek[A](&o.a, t, r)
		if isField[A]() {
			a = *a.GuessField(o.a.field.guess.Load(), o.a.constant)
		}
		if needsEval[A](a) {
			a = o.a.eval(t, r)
		}
		b := peek[B](&o.b, t, r)
		if isField[B]() {
			b = *b.GuessField(o.b.field.guess.Load(), o.b.constant)
		}
		if needsEval[B](b) {
			b = o.b.eval(t, r)
		}
		if !isNumber[A](a) || !isNumber[B](b) {
			return o.onOthers(t, r, a, b)
		}
		// This is vm.Env.Apply. Adding 0 turns negative zero into zero.
		var op O
		x, y := a.Float(), b.Float()
		switch vm.Op(len(op)) {
		case vm.Add:
			x += y
		case vm.Subtract:
			x -= y
		case vm.Multiply:
			x = float64(x * y)
		case vm.Divide:
			x /= y
		default:
			x = vm.Mod(x, y)
		}
		var sink S
		switch len(sink) {
		case len(toCaller{}):
			return value.Number(x + 0)
		case len(toRegister{}):
			r.At(o.register).PutNumber(x + 0)
		default:
			t.Self.Slots.Values[o.register].PutNumber(x + 0)
		}
		return o.next(t, r)
	}
}

//go:noinline
func power(o *operation) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		a, b := o.a.eval(t, r), o.b.constant
		if o.b.source != len(fromConstant{}) {
			b = o.b.eval(t, r)
		}
		switch {
		case !a.IsNumber() || !b.IsNumber():
			return o.onOthers(t, r, a, b)
		case b.Float() == 2 && !t.Env.FirstMaths:
			return o.finish(value.Number(a.Float()*a.Float()), t, r)
		}
		return o.finish(value.Number(t.Env.Apply(vm.Power, a.Float(), b.Float())), t, r)
	}
}

// onOthers does all that the closure does, for operands that are not both numbers. It has the binary
// cases of vm.VecArith written out, since Go does not inline that.
func (o *operation) onOthers(t *vm.Thread, r value.Frame, a, b Value) Value {
	var v Value
	switch {
	case !a.IsVec() && !b.IsVec():
		v = applyToOthers(t, r, o.op, a, b, o.site)
	case o.op == vm.Add && a.IsVec() && b.IsVec():
		v = t.Vec(value.Add(*a.AsVec(), *b.AsVec()))
	case o.op == vm.Subtract && a.IsVec() && b.IsVec():
		v = t.Vec(value.Sub(*a.AsVec(), *b.AsVec()))
	case o.op == vm.Multiply && b.IsNumber():
		v = t.Vec(value.Scale(*a.AsVec(), b.Float()))
	case o.op == vm.Multiply && a.IsNumber():
		v = t.Vec(value.Scale(*b.AsVec(), a.Float()))
	case o.op == vm.Divide && b.IsNumber():
		v = t.Vec(value.Div(*a.AsVec(), b.Float()))
	default:
		v = applyToOthers(t, r, o.op, a, b, o.site)
	}
	if o.next == nil {
		return v
	}
	return o.finish(v, t, r)
}

// finish delivers a value, for code that does not know its sink.
func (o *operation) finish(v Value, t *vm.Thread, r value.Frame) Value {
	switch {
	case o.next == nil:
		return v
	case o.toSlot:
		t.Self.Slots.Set(o.register, v)
	default:
		r.At(o.register).Put(v)
	}
	return o.next(t, r)
}
