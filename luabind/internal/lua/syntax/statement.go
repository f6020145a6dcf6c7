package syntax

import "github.com/yuin/gopher-lua/ast"

// block repairs statements that have a scope of their own.
func (r *repairer) block(body []ast.Stmt) []ast.Stmt {
	defer r.forget(len(r.locals))
	return r.statements(body)
}

func (r *repairer) statements(body []ast.Stmt) []ast.Stmt {
	repaired := make([]ast.Stmt, 0, len(body))
	for _, s := range body {
		r.descend(s.Line())
		repaired = append(repaired, r.statement(s)...)
		r.depth--
	}
	return repaired
}

func (r *repairer) statement(s ast.Stmt) []ast.Stmt {
	line := s.Line()
	var repaired ast.Stmt
	switch s := s.(type) {
	case *ast.LocalAssignStmt:
		return r.localStatement(s)
	case *ast.BreakStmt:
		return r.breakStatement(line)
	case *ast.AssignStmt:
		repaired = r.assignment(s.Lhs, s.Rhs, line)
	case *ast.FuncDefStmt:
		repaired = r.definition(s)
	case *ast.FuncCallStmt:
		repaired = &ast.FuncCallStmt{Expr: r.expr(s.Expr)}
	case *ast.ReturnStmt:
		repaired = &ast.ReturnStmt{Exprs: r.list(s.Exprs)}
	case *ast.DoBlockStmt:
		repaired = &ast.DoBlockStmt{Stmts: r.block(s.Stmts)}
	case *ast.IfStmt:
		r.branch(line)
		repaired = &ast.IfStmt{Condition: r.condition(s.Condition), Then: r.block(s.Then), Else: r.block(s.Else)}
	case *ast.WhileStmt:
		loop := &ast.WhileStmt{}
		r.loop(line, func() { loop.Condition, loop.Stmts = r.condition(s.Condition), r.statements(s.Stmts) })
		repaired = loop
	case *ast.RepeatStmt:
		loop := &ast.RepeatStmt{}
		r.loop(line, func() { loop.Stmts, loop.Condition = r.statements(s.Stmts), r.condition(s.Condition) })
		repaired = loop
	case *ast.NumberForStmt:
		repaired = r.numericFor(s)
	case *ast.GenericForStmt:
		repaired = r.genericFor(s)
	default:
		refuse(line, "Lua 5.1 has no goto or labels; use if, break or a function")
	}
	repaired.SetLastLine(line)
	return []ast.Stmt{at(line, repaired)}
}

func (r *repairer) localStatement(s *ast.LocalAssignStmt) []ast.Stmt {
	line := s.Line()
	if !IsLocalFunction(s) {
		// A function among the values is wrapped by withAllocation, so the compiler does not take this for `local function`.
		values := r.list(s.Exprs)
		r.declare(s.Names...)
		return []ast.Stmt{local(line, s.Names, values...)}
	}
	r.declare(s.Names...)
	fn, bytes := r.closure(s.Exprs[0].(*ast.FunctionExpr))
	return []ast.Stmt{r.guardStmt(r.guards.Allocate, line, r.number(float64(bytes), line)), local(line, s.Names, fn)}
}

// definition turns `function a.b:c() end` into an assignment.
func (r *repairer) definition(s *ast.FuncDefStmt) ast.Stmt {
	line, target, fn := s.Line(), s.Name.Func, s.Func
	if target == nil {
		target = at(line, &ast.AttrGetExpr{Object: s.Name.Receiver, Key: at(line, &ast.StringExpr{Value: s.Name.Method})})
		method := *fn
		method.ParList = &ast.ParList{HasVargs: fn.ParList.HasVargs, Names: append([]string{"self"}, fn.ParList.Names...)}
		fn = &method
	}
	return r.assignment([]ast.Expr{target}, []ast.Expr{fn}, line)
}

// loop runs repair in the scope of a new loop.
func (r *repairer) loop(line int, repair func()) {
	r.branch(line)
	outer, nodes := r.function.loopLocal, r.nodes
	r.function.loopLocal = len(r.locals)
	repair()
	r.forget(r.function.loopLocal)
	r.function.loopLocal = outer
	if r.nodes-nodes > maxLoopNodes {
		refuse(line, "the loop is too long (over %d statements and expressions); move parts of it into functions", maxLoopNodes)
	}
}

// breakStatement closes the loop's captured locals, which the compiler forgets. That instruction also
// keeps a loop from starting with a jump, which the compiler would follow to a wrong place.
func (r *repairer) breakStatement(line int) []ast.Stmt {
	if r.function.loopLocal < 0 {
		refuse(line, "break is outside a loop")
	}
	closing := r.marker(mark{line: line, closes: len(r.locals) - r.function.loopLocal})
	return []ast.Stmt{do(line, local(line, []string{"(close)"}, closing)), at(line, &ast.BreakStmt{})}
}

func (r *repairer) numericFor(s *ast.NumberForStmt) ast.Stmt {
	loop := &ast.NumberForStmt{Name: s.Name, Init: r.single(s.Init), Limit: r.single(s.Limit)}
	if s.Step != nil {
		loop.Step = r.single(s.Step)
	}
	r.loop(s.Line(), func() {
		r.declare(s.Name)
		loop.Stmts = r.statements(s.Stmts)
	})
	return loop
}

// genericFor evaluates the three control values first: the compiler miscounts anything but three names.
func (r *repairer) genericFor(s *ast.GenericForStmt) ast.Stmt {
	line, controls := s.Line(), []string{"(iterator)", "(state)", "(control)"}
	start := local(line, controls, r.list(s.Exprs)...)
	loop := at(line, &ast.GenericForStmt{Names: s.Names})
	loop.SetLastLine(line)
	for _, control := range controls {
		loop.Exprs = append(loop.Exprs, name(control, line))
	}
	r.loop(line, func() {
		r.declare(s.Names...)
		loop.Stmts = r.statements(s.Stmts)
	})
	return do(line, start, loop)
}
