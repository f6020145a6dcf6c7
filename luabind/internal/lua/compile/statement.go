package compile

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// scoped compiles a part whose variables and temporaries end with it.
func (u *unit) scoped(compile func()) {
	free, locals := u.free, u.locals
	compile()
	u.free, u.locals = free, locals
}

// body compiles statements into a block of their own.
func (u *unit) body(stmts []ast.Stmt) *block {
	return u.nested(func() { u.scoped(func() { u.statements(stmts) }) })
}

func (u *unit) statements(stmts []ast.Stmt) {
	for _, s := range stmts {
		if u.block.ended {
			return
		}
		if steps := u.plan.steps[s]; steps > 0 {
			u.emitCharge(steps, u.site(s.Line()))
		}
		if local, ok := s.(*ast.LocalAssignStmt); ok {
			u.local(local)
		} else {
			u.scoped(func() { u.statement(s) })
		}
	}
}

func (u *unit) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.AssignStmt:
		u.assignment(s.Lhs, s.Rhs)
	case *ast.FuncDefStmt:
		u.assignment([]ast.Expr{definedBy(s)}, []ast.Expr{s.Func})
	case *ast.FuncCallStmt:
		u.values(s.Expr, 0)
	case *ast.ReturnStmt:
		u.returnStatement(s)
	case *ast.BreakStmt:
		u.end(func() eval { return giveBreak })
	case *ast.DoBlockStmt:
		u.statements(s.Stmts)
	case *ast.IfStmt:
		u.ifStatement(s)
	case *ast.WhileStmt:
		u.whileLoop(s)
	case *ast.RepeatStmt:
		u.repeatLoop(s)
	case *ast.NumberForStmt:
		u.numericFor(s)
	case *ast.GenericForStmt:
		u.genericFor(s)
	}
}

func (u *unit) local(s *ast.LocalAssignStmt) {
	variables := u.source.File.Declared[s]
	first := u.reserve(len(variables))
	switch {
	case !scope.IsLocalFunction(s):
		for i, o := range u.listInto(s.Exprs, first, len(variables)) {
			u.declare(variables[i], first+i, o)
		}
	case variables[0].Shared():
		u.declare(variables[0], first, operand{})
		u.assignVariable(variables[0], u.expression(s.Exprs[0]), s.Line())
	default:
		u.declare(variables[0], first, u.newClosure(s.Exprs[0].(*ast.FunctionExpr), variables[0]))
	}
	u.free = first + len(variables)
}

// listInto is list for values that are bound for the registers from first on. If they are all the
// results of the call that was just emitted, that call puts them there.
func (u *unit) listInto(exprs []ast.Expr, first, count int) []operand {
	u.lastCall = nil
	operands := u.list(exprs, count)
	c := u.lastCall
	if c == nil || c.wanted != count || u.lastCallBlock != u.block || u.lastCallEnd != len(u.block.links) ||
		operands[0].form != inRegister || operands[0].register != c.register {
		return operands
	}
	c.register = first
	return registers(first, count)
}

func (u *unit) assignment(targets, values []ast.Expr) {
	if len(targets) == 1 && len(values) == 1 {
		u.assignOne(targets[0], values[0])
		return
	}
	parts := 0
	for _, target := range targets {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			u.pushEarly(u.expression(field.Object))
			u.pushEarly(u.expression(field.Key))
			parts += 2
		}
	}
	for _, o := range u.list(values, len(targets)) {
		u.push(o)
	}
	// The last value may stay a closure, since it is stored first. Any variable may be among the targets.
	last := u.pop(1)[0]
	u.settle()
	operands := u.pop(parts + len(targets) - 1)
	for i, o := range operands {
		if o.form == inRegister && u.assignsRegister(targets, o.register) {
			operands[i] = u.inTemporary(o)
		}
	}
	places, operands := operands[:parts], append(operands[parts:], last)
	for i, target := range slices.Backward(targets) {
		if name, ok := target.(*ast.IdentExpr); ok {
			u.assignName(name, operands[i])
			continue
		}
		u.setIndex(places[len(places)-2], places[len(places)-1], operands[i], target.Line())
		places = places[:len(places)-2]
	}
}

func (u *unit) assignsRegister(targets []ast.Expr, index int) bool {
	return slices.ContainsFunc(targets, func(target ast.Expr) bool {
		place, ok := u.placeOf(target)
		return ok && place.form == inRegister && place.register == index
	})
}

// placeOf returns the place of an expression that is a variable.
func (u *unit) placeOf(e ast.Expr) (operand, bool) {
	name, _ := e.(*ast.IdentExpr)
	place, ok := u.variables[u.source.File.Uses[name]]
	return place, ok
}

func (u *unit) assignOne(target, e ast.Expr) {
	if field, ok := target.(*ast.AttrGetExpr); ok {
		u.push(u.expression(field.Object))
		u.push(u.expression(field.Key))
		v := u.lastOperand(e, 2)
		place := u.pop(2)
		u.setIndex(place[0], place[1], v, field.Line())
	} else if place, ok := u.placeOf(target); ok && place.form == inRegister {
		u.emitStore(place.register, u.listInto([]ast.Expr{e}, place.register, 1)[0])
	} else {
		u.assignName(target.(*ast.IdentExpr), u.expression(e))
	}
}

func (u *unit) assignName(name *ast.IdentExpr, o operand) {
	if v := u.source.File.Uses[name]; v != nil {
		u.assignVariable(v, o, name.Line())
	} else {
		u.assignGlobal(name, o)
	}
}

func (u *unit) ifStatement(s *ast.IfStmt) {
	c := u.condition(s.Condition)
	if c.isKnown() {
		taken := s.Else
		if c.holds {
			taken = s.Then
		}
		u.statements(taken)
		return
	}
	height := u.height
	then := u.body(s.Then)
	height, u.height = u.height, height
	otherwise := u.body(s.Else)
	u.height = max(u.height, height)
	u.emit(func(next eval) eval { return c.branch(then.then(next), otherwise.then(next)) })
	u.block.ended = then.ended && otherwise.ended
}

func (u *unit) returnStatement(s *ast.ReturnStmt) {
	if u.inlining != nil && u.inlining.wanted != tail {
		u.returnInlined(s)
		return
	}
	var operands []operand
	if call, ok := onlyCall(s.Exprs); ok {
		operands = u.call(call, tail, true)
	} else {
		operands = u.list(s.Exprs, all)
	}
	if !u.block.ended {
		site := u.site(s.Line())
		u.end(func() eval { return giveAll(operands, site) })
	}
}

func onlyCall(exprs []ast.Expr) (*ast.FuncCallExpr, bool) {
	if len(exprs) != 1 {
		return nil, false
	}
	call, ok := exprs[0].(*ast.FuncCallExpr)
	return call, ok && !call.AdjustRet
}

// giveAll returns the values of operands as a function's result.
//
//go:noinline
func giveAll(operands []operand, site *vm.Site) eval {
	fixed, more := splitList(operands)
	switch {
	case len(operands) == 0:
		return giveNone
	case more == nil && len(fixed) == 1:
		return fixed[0].eval()
	case more != nil && len(fixed) == 0 && !more.isRange:
		return register(more.register).eval()
	}
	inputs := inputsOf(fixed)
	if more == nil && len(inputs) == 2 {
		return func(t *vm.Thread, r value.Frame) Value {
			a, b := inputs[0].get(t, r), inputs[1].get(t, r)
			t.Results = append(t.Results[:0], a, b)
			return vm.Many()
		}
	}
	return func(t *vm.Thread, r value.Frame) Value {
		var few [fewValues]Value
		values := appendInputs(few[:0], inputs, t, r)
		if more != nil {
			values = append(values, more.charged(t, r, site)...)
		}
		return t.Return(values...)
	}
}
