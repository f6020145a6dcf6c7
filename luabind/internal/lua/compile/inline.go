package compile

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// A small frozen function is compiled into its callers if it has no loop and calls nothing in which
// a task could wait. It is charged as if it were called, and it shows in tracebacks.

const maxInlinedNodes, maxInlinedDepth = 80, 3

// inlining is a call whose function is being compiled in its place.
type inlining struct {
	site   *vm.Site // the caller in tracebacks, or nil
	depth  int
	wanted int
	// A return puts its values in the registers from register on, and goes on with next.
	destination
	// given has those values instead, if the function's own block ends with its only return.
	given   []operand
	body    *block
	returns int
}

// notInlined unwinds from a call that rules inlining out.
type notInlined struct{}

// inline compiles a call of fn for so many results, if it can be inlined.
func (u *unit) inline(fn *value.Function, args []operand, wanted int, isTail bool, line int) (operands []operand, ok bool) {
	proto := vm.CodeOf(fn).Proto
	plan := u.planOf(proto.Syntax)
	in := &inlining{site: u.site(line), depth: 1, wanted: wanted}
	if outer := u.inlining; outer != nil {
		in.depth += outer.depth
	}
	if isTail {
		in.site = in.site.Caller
	}
	if wanted == all && plan.single {
		in.wanted = 1
	}
	if !plan.straight || proto.Syntax.Vararg() || plan.nodes > min(maxInlinedNodes, u.spare) || in.depth > maxInlinedDepth ||
		in.wanted == all || len(args) > len(proto.Syntax.Params) || u.neverInlined[fn] {
		return nil, false
	}
	u.spare -= plan.nodes
	if !u.tryInline(fn, in, args, line) {
		u.neverInlined[fn] = true
		return nil, false
	}
	body := in.body
	if len(body.links) > 0 {
		u.settle()
		u.emit(func(next eval) eval {
			in.next = next
			return body.then(next)
		})
	}
	switch {
	case in.wanted == tail:
		u.block.ended = true
		return nil, true
	case in.returns == 0:
		return in.given, true
	}
	return registers(in.register, in.wanted), true
}

// tryInline compiles the body apart from the operands that are pending, which may be settled later.
func (u *unit) tryInline(fn *value.Function, in *inlining, args []operand, line int) (ok bool) {
	before, site := *u, u.site(line)
	defer func() {
		if cause := recover(); cause != nil && cause != (notInlined{}) {
			panic(cause)
		}
		u.function, u.block, u.pending, u.locals, u.lastCall = before.function, before.block, before.pending, before.locals, nil
		u.free = u.highest
		if !ok {
			u.free, u.height = before.free, before.height
		}
		u.highest = max(u.highest, before.highest)
	}()
	u.function, u.pending = u.newFunction(vm.CodeOf(fn).Proto, fn.Upvalues), pendingStack{}
	u.inlining, u.block, u.highest = in, &block{}, u.free
	in.body, in.register = u.block, u.reserve(max(in.wanted, 0))
	for i, param := range u.source.Params {
		var arg operand
		if i < len(args) {
			arg = args[i]
		}
		if arg.form == inRegister && !param.Assigned {
			u.variables[param] = arg
		} else {
			u.declare(param, u.reserve(1), arg)
		}
	}
	if u.plan.entrySteps > 0 {
		u.emitCharge(u.plan.entrySteps, site)
	}
	u.statements(u.source.Expr.Stmts)
	if !u.block.ended {
		u.returnStatement(&ast.ReturnStmt{})
	}
	return true
}

// returnInlined compiles a return from an inlined function that was not called in a tail call.
func (u *unit) returnInlined(s *ast.ReturnStmt) {
	in := u.inlining
	var operands []operand
	if call, ok := onlyCall(s.Exprs); ok {
		operands = u.call(call, in.wanted, true)
	} else {
		operands = u.list(s.Exprs, in.wanted)
	}
	if u.block == in.body && in.returns == 0 {
		for i := range operands {
			operands[i].stable = false
		}
		in.given, u.block.ended = operands, true
		return
	}
	in.returns++
	for i, o := range operands {
		u.emitStore(in.register+i, o)
	}
	u.end(func() eval { return in.next })
}
