package compile

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// A call that is likely to be of the game's function tries that function's own statement first (vm.Code.Link).
// If the arguments do not fit, that has done nothing, and the call goes on as for any other value.

// maxLinks is how many of the classes that have a method of some name are tried in that way.
const maxLinks = 4

// linkedCallee is a function of the game, and the code for one call of it.
type linkedCallee struct {
	function Value
	code     *vm.Code
}

// linkedCallees returns the functions with a Link that a call is likely to reach.
func (u *unit) linkedCallees(callee operand, method string, lends bool) (linked []linkedCallee) {
	likely := []vm.Member{{Method: callee.value}}
	if callee.form != constant && method != "" {
		likely = u.config.Members(method)
	}
	for _, m := range likely {
		if fn := m.Method.Function(); fn != nil && vm.CodeOf(fn).Link != nil && len(linked) < maxLinks {
			code := vm.CodeOf(fn)
			linked = append(linked, linkedCallee{m.Method, pick(lends && code.Lending != nil, code, code.Lending)})
		}
	}
	return linked
}

// linkOperand returns o as a link reads it, if that runs no code. A link refuses the signal in a
// register of results, so those count as one value.
func linkOperand(o operand) (linked vm.Operand, ok bool) {
	if _, isHost := o.node.(hostRead); isHost {
		return vm.Operand{Register: vm.IsAgentHost}, true
	}
	if o.form == constant {
		return vm.Operand{Register: vm.IsConstant, Constant: o.value}, true
	}
	return vm.Operand{Register: o.register}, o.form == inRegister || o.form == results
}

func needsCode(o operand) bool {
	_, ok := linkOperand(o)
	return !ok
}

// forLink evaluates the operands that a link cannot read, in Lua's order. Those around the call are settled.
func (u *unit) forLink(callee operand, args []operand, line int) (operand, []operand) {
	args = slices.Clone(args)
	if callee.form == lookup && (needsCode(args[0]) || slices.ContainsFunc(args[1:], needsCode)) {
		if args[0].form == computed {
			args[0] = u.inTemporary(args[0])
		}
		if slices.ContainsFunc(args[1:], needsCode) {
			callee = u.method(args[0], callee.value, line)
		}
	}
	if callee.form == computed {
		callee = u.inTemporary(callee)
	}
	for i, o := range args {
		if o.form == computed && needsCode(o) {
			args[i] = u.inTemporary(o)
		}
	}
	return callee, args
}

// withLinks puts the statements of the linked callees before general, which makes the call in any case.
func (c *call) withLinks(linked []linkedCallee, callee operand, args []operand, general eval) eval {
	if len(linked) == 0 || slices.ContainsFunc(args, needsCode) {
		return general
	}
	call := vm.HostCall{Result: c.register, OnlyFirst: c.wanted == 0 || c.wanted == 1, Site: c.site, Next: c.next, Otherwise: general}
	if c.wanted > 1 {
		call.Next = c.spreadResult
	}
	for _, o := range args {
		arg, _ := linkOperand(o)
		call.Args = append(call.Args, arg)
	}
	for _, l := range slices.Backward(linked) {
		statement := l.code.Link(call)
		if callee.form == inRegister {
			same := &comparing{a: inputOf(callee), b: inputOf(known(l.function)), then: statement, otherwise: call.Otherwise}
			statement = equalConstant[fromRegister](same)
		}
		call.Otherwise = statement
	}
	return call.Otherwise
}

func (c *call) spreadResult(t *vm.Thread, r value.Frame) Value {
	c.deliver(t, r, *r.At(c.register))
	return c.next(t, r)
}
