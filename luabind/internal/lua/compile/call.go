package compile

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// tail is the count of results of a call that its function returns.
const tail = -2

// call compiles e for so many results. With tail, it may end the block instead. isTail is also set
// for a tail call in an inlined function, whose caller wants a number of results.
func (u *unit) call(e *ast.FuncCallExpr, wanted int, isTail bool) []operand {
	callee, args := u.callOperands(e)
	if callee.form == constant {
		if operands, ok := u.intrinsic(callee.value, args, wanted, e.Line()); ok {
			return operands
		}
	}
	fn := callee.value.Function()
	if callee.form == constant && u.isCompiled(fn) && !slices.ContainsFunc(args, operand.spreads) {
		if operands, ok := u.inline(fn, args, wanted, isTail, e.Line()); ok {
			return operands
		}
	}
	mayWait := callee.form != constant || fn == nil || vm.CodeOf(fn).Proto != nil || vm.CodeOf(fn).Waits || callee.is(vm.Pcall) || callee.is(vm.Xpcall)
	if u.inlining != nil && (mayWait || slices.ContainsFunc(args, operand.spreads)) {
		panic(notInlined{})
	}
	pending := u.settle()
	lends := u.lends(e, callee)
	linked := u.linkedCallees(callee, e.Method, lends)
	if len(linked) > 0 {
		callee, args = u.forLink(callee, args, e.Line())
	}
	c := &call{site: u.site(e.Line()), base: u.callBase(), wanted: wanted, lends: lends}
	fixed, more := splitList(args)
	c.more = more
	build := u.chooseCall(c, callee, fixed, e.Line())
	u.size = max(u.size, c.base+1+c.count+fewMore)
	if c.wanted == tail && c.code != nil && c.code.Proto != nil {
		u.end(build)
		return nil
	}
	u.highest = max(u.highest, c.base+1+c.count+fewMore)
	c.register = u.reserve(max(c.wanted, 1))
	if mayWait {
		u.addPoint(c, e, pending)
	}
	u.emit(func(next eval) eval {
		c.next = next
		return c.withDistance(e.Method, args, c.withLinks(linked, callee, args, build()))
	})
	u.deepen(2 * len(linked)) // each link that declines, and its guard, stay on Go's stack
	u.lastCall, u.lastCallBlock, u.lastCallEnd = c, u.block, len(u.block.links)
	if c.wanted < 0 {
		return []operand{{form: results, register: c.register}}
	}
	return registers(c.register, c.wanted)
}

// callOperands returns the function and its arguments. The callee of a method may still be a lookup.
func (u *unit) callOperands(e *ast.FuncCallExpr) (callee operand, args []operand) {
	if e.Func != nil {
		u.pushEarly(u.expression(e.Func))
		args = u.list(e.Args, all)
		return u.pop(1)[0], args
	}
	receiver, name := u.expression(e.Receiver), u.text(e.Method)
	method := operand{form: lookup, value: name.value}
	if receiver.form == constant {
		method = u.index(receiver, name, e.Line())
	}
	u.pushEarly(receiver)
	u.push(method)
	u.top().line = e.Line()
	args = u.list(e.Args, all)
	operands := u.pop(2)
	return operands[1], append([]operand{operands[0]}, args...)
}

// chooseCall fills in the callee and the arguments of c, and returns the maker of its closure.
func (u *unit) chooseCall(c *call, callee operand, args []operand, line int) func() eval {
	c.count = len(args)
	fn := callee.value.Function()
	c.candidates = u.candidates(callee, args)
	switch {
	case callee.form == lookup:
		c.callee, c.method = inputOf(args[0]), u.newField(callee.value, line)
		c.args = arguments(args, func(i int) bool { return i > 0 })
		return c.ofValue
	case callee.form == constant && c.more == nil && u.isCompiled(fn):
		return u.chooseVariant(c, fn, args)
	}
	c.callee, c.args = inputOf(callee), arguments(args, func(int) bool { return true })
	if callee.form != constant || fn == nil || c.more != nil || vm.CodeOf(fn).Proto != nil {
		return c.ofValue
	}
	c.code = vm.CodeOf(fn)
	if c.lends {
		c.code = c.code.Lending
	}
	if yield, _ := u.config.Method("yield"); callee.is(yield) && len(args) == 1 && args[0].is(u.config.Context) {
		return c.ofYield
	}
	return c.ofNative
}

// chooseVariant calls a frozen function directly.
func (u *unit) chooseVariant(c *call, fn *value.Function, args []operand) func() eval {
	source := vm.CodeOf(fn).Proto.Syntax
	if !source.Vararg() {
		args = append(args, make([]operand, max(0, len(source.Params)-len(args)))...)
	}
	v := u.forAgent(fn, args)
	if v == nil {
		v = u.forFunction(fn)
	}
	isNeeded := func(i int) bool { return i >= len(v.params) || !isKnown(v.params[i]) }
	c.code, c.count, c.args = v.code, len(args), arguments(args, isNeeded)
	c.omitted = arguments(args, func(i int) bool { return !isNeeded(i) })
	if own := (argument{inputOf(known(fn.Value())), 0}); v.function == nil {
		c.args = append(c.args, own)
	} else {
		c.omitted = append(c.omitted, own)
	}
	if c.wanted == tail {
		return c.ofCodeInTail
	}
	if c.wanted == all && u.planOf(source).single {
		c.wanted = 1
	}
	return c.ofCode
}

// forAgent returns the variant of fn for its constant arguments, or nil unless bb, c or c.mem is one.
func (u *unit) forAgent(fn *value.Function, args []operand) *variant {
	if !slices.ContainsFunc(args, u.isAgent) {
		return nil
	}
	constants := make([]Value, len(args))
	for i, o := range args {
		constants[i] = value.None()
		if o.form == constant && (u.isAgent(o) || u.nesting < maxNesting) {
			constants[i] = o.value
		}
	}
	return u.forArguments(fn, constants, u.leaf, u.inAction, u.nesting+1)
}

func (u *unit) isAgent(o operand) bool {
	return o.is(u.config.Board) || o.is(u.config.Context) || o.is(u.config.Memory) || o.is(u.config.Shared) && u.config.SharedSlot != nil
}

// maxNesting is how many calls deep other constants than bb, c and c.mem are followed. A function
// that calls itself may pass on a new one each time.
const maxNesting = 3

func arguments(operands []operand, keep func(i int) bool) []argument {
	var args []argument
	for i, o := range operands {
		if keep(i) {
			args = append(args, argument{inputOf(o), 1 + i})
		}
	}
	return args
}
