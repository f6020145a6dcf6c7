package syntax

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
)

// block repairs statements that have a scope of their own.
func (r *repairer) block(body []ast.Stmt) []ast.Stmt {
	locals := r.locals
	repaired := r.statements(body)
	r.locals = locals
	return repaired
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
	line, variables := s.Line(), r.file.Declared[s]
	if !scope.IsLocalFunction(s) {
		// A function among the values is inside its guard, so the compiler does not take this for `local function`.
		return append([]ast.Stmt{local(line, s.Names, r.list(s.Exprs)...)}, r.declare(variables, line)...)
	}
	repaired := append([]ast.Stmt{local(line, s.Names)}, r.declare(variables, line)...)
	fn, t := s.Exprs[0].(*ast.FunctionExpr), &temporaries{line: line}
	r.assignVariable(t, variables[0], r.closure(fn), line)
	if source := r.file.ByExpr[fn]; !variables[0].Shared() {
		r.compiled[source.Ordinal].Itself = slices.Index(source.Upvalues, variables[0])
	}
	return append(repaired, do(line, t.body...))
}

// definition turns `function a.b:c() end` into an assignment.
func (r *repairer) definition(s *ast.FuncDefStmt) ast.Stmt {
	line, target := s.Line(), s.Name.Func
	if target == nil {
		target = at(line, &ast.AttrGetExpr{Object: s.Name.Receiver, Key: at(line, &ast.StringExpr{Value: s.Name.Method})})
	}
	return r.assignment([]ast.Expr{target}, []ast.Expr{s.Func}, line)
}

// loop runs repair in the scope of a new loop.
func (r *repairer) loop(line int, repair func()) {
	r.branch(line)
	locals, nodes := r.locals, r.nodes
	r.function.loops++
	repair()
	r.function.loops--
	r.locals = locals
	if r.nodes-nodes > maxLoopNodes {
		refuse(line, "the loop is too long (over %d statements and expressions); move parts of it into functions", maxLoopNodes)
	}
}

// breakStatement puts an instruction before the jump. That keeps a loop from starting with a jump,
// which the compiler would follow to a wrong place.
func (r *repairer) breakStatement(line int) []ast.Stmt {
	if r.function.loops == 0 {
		refuse(line, "break is outside a loop")
	}
	return []ast.Stmt{do(line, local(line, []string{"(break)"}, r.hiddenConstant(lua.LNil, line))), at(line, &ast.BreakStmt{})}
}

func (r *repairer) numericFor(s *ast.NumberForStmt) ast.Stmt {
	loop := &ast.NumberForStmt{Name: s.Name, Init: r.single(s.Init), Limit: r.single(s.Limit)}
	if s.Step != nil {
		loop.Step = r.single(s.Step)
	}
	r.loop(s.Line(), func() {
		loop.Stmts = append(r.declare(r.file.Declared[s], s.Line()), r.statements(s.Stmts)...)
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
		loop.Stmts = append(r.declare(r.file.Declared[s], line), r.statements(s.Stmts)...)
	})
	return do(line, start, loop)
}
