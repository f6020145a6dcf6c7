package compile

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// input is an operand as a closure reads it.
type input struct {
	eval     eval // nil unless it is computed
	register int  // -1 unless it is in a register
	constant Value
}

func inputOf(o operand) input {
	switch o.form {
	case constant:
		return input{register: -1, constant: o.value}
	case inRegister:
		return input{register: o.register}
	}
	return input{eval: o.eval(), register: -1}
}

// variableInput is inputOf for a closure that has no form for a constant.
func variableInput(o operand) input {
	if o.form == constant {
		o = closure(o.eval())
	}
	return inputOf(o)
}

func inputsOf(operands []operand) []input {
	inputs := make([]input, len(operands))
	for i, o := range operands {
		inputs[i] = inputOf(o)
	}
	return inputs
}

func (in *input) get(t *vm.Thread, r value.Frame) Value {
	if in.register >= 0 {
		return *r.At(in.register)
	}
	if in.eval == nil {
		return in.constant
	}
	return run(in.eval, t, r)
}

// run calls e. Go counts a call of a parameter as cheap, so functions that use run can be inlined.
func run(e eval, t *vm.Thread, r value.Frame) Value { return e(t, r) }

// The commonest closures exist once for each way of reading their inputs and of delivering their
// value, so that they need not ask. Go has no constant type parameters, so the length of an array
// type stands for the choice. Go compiles a generic function apart for each array type, and drops
// the branches that its length rules out.
type (
	fromRegister = [0]byte
	fromConstant = [1]byte
	fromEval     = [2]byte
	source       interface {
		fromRegister | fromConstant | fromEval
	}

	toCaller   = [0]byte
	toRegister = [1]byte
	sink       interface{ toCaller | toRegister }
)

// read is input.get for an input that is known to come from S.
func read[S source](in *input, t *vm.Thread, r value.Frame) Value {
	var s S
	if len(s) == len(fromRegister{}) {
		return *r.At(in.register)
	}
	if len(s) == len(fromConstant{}) {
		return in.constant
	}
	return run(in.eval, t, r)
}

// bySource picks the closure maker that suits an input.
func bySource[T any](in *input, ofRegister, ofConstant, ofEval T) T {
	switch {
	case in.register >= 0:
		return ofRegister
	case in.eval == nil:
		return ofConstant
	}
	return ofEval
}

// destination is where a closure with the sink toRegister puts its value, and what follows it.
type destination struct {
	register int
	next     eval
}

func deliver[S sink](to *destination, v Value, t *vm.Thread, r value.Frame) Value {
	var s S
	if len(s) == len(toCaller{}) {
		return v
	}
	r.At(to.register).Put(v)
	return run(to.next, t, r)
}
