package leaf

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

type (
	// eval computes a value.
	eval func(*Frame) value.Value
	// test computes only whether a value counts as true.
	test func(*Frame) bool
)

type form uint8

const (
	constant form = iota
	register
	computed // must run exactly once, in its turn
	blackboard
	context
	memory
	function // declared inside the leaf
	record   // a table that is never made
)

// operand is what the compiler knows of an expression. The zero operand is the constant nil.
type operand struct {
	form     form
	value    value.Value // constant
	reg      uint8       // register
	variable *variable   // register, if an assignment may change it
	closure  *closure    // function
	fields   *fields     // record
	eval     eval        // computed
	test     test        // computed, where that is quicker than eval

	// open marks a call that stands for all its results. Unless there is exactly one, eval puts
	// them in Frame.results and gives None.
	open bool
	// quiet marks a plain read, which has no effect and cannot fail.
	quiet bool
	// isBool marks an operand whose value is that of its test.
	isBool bool
	// among, if set, lists all that the value may be, or returns nil if that is not known.
	among func() []value.Value
	// shortcut, if set, computes the same from one slot whenever that holds a number.
	shortcut *shortcut
}

// variable is a local that lives in one register and is assigned as the leaf runs.
type variable struct {
	captured bool
	held     int // how many unfinished expressions have still to read it
}

func known(v value.Value) operand  { return operand{value: v} }
func inRegister(reg uint8) operand { return operand{form: register, reg: reg} }
func computedBy(e eval) operand    { return operand{form: computed, eval: e} }

//go:noinline
func boolean(t test) operand {
	return operand{form: computed, isBool: true, test: t, eval: func(f *Frame) value.Value { return value.Bool(t(f)) }}
}

func (o operand) symbolic() bool { return o.form >= blackboard }

// truth returns whether o counts as true, if that is known at load.
func (o operand) truth() (truth, ok bool) {
	return o.symbolic() || o.value.Truthy(), o.symbolic() || o.form == constant
}

func (o operand) number() (float64, bool) { return o.value.Number() }
func (o operand) text() (string, bool)    { return o.value.Text() }

// input is an operand as a closure reads it: a register costs no call.
type input struct {
	eval eval
	reg  uint8
}

func (in input) get(f *Frame) value.Value {
	if in.eval != nil {
		return in.eval(f)
	}
	return f.regs[in.reg]
}

func (u *unit) input(o operand) input {
	if o.form == register {
		return input{reg: o.reg}
	}
	return input{eval: u.eval(o)}
}

// eval makes o a value at run time, and refuses the leaf if it cannot be one.
func (u *unit) eval(o operand) eval {
	switch o.form {
	case constant:
		return always(u.runTime(o.value))
	case register:
		reg := o.reg
		return func(f *Frame) value.Value { return f.regs[reg] }
	case memory:
		if u.spec.Mem == nil {
			return memTable
		}
		u.refuse(usedAsValue, "c.mem")
	case blackboard:
		u.refuse(usedAsValue, "bb")
	case context:
		u.refuse(usedAsValue, "c")
	case record:
		panic(o.fields)
	case function:
		u.line = o.closure.source.Line()
		u.refuse("a function declared here is stored or passed on; declare it outside the leaf, or only call it")
	}
	return o.eval
}

const usedAsValue = "%s is stored, or passed to a function that is not known at load; pass the fields that are needed"

func (u *unit) test(o operand) test {
	if truth, ok := o.truth(); ok {
		return func(*Frame) bool { return truth }
	}
	if o.test != nil {
		return o.test
	}
	in := u.input(o)
	return func(f *Frame) bool { return in.get(f).Truthy() }
}

//go:noinline
func always(v value.Value) eval { return func(*Frame) value.Value { return v } }
