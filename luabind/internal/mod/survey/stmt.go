package survey

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// block reports whether control may reach the end of stmts.
func (w *walk) block(stmts []ast.Stmt) bool {
	for _, s := range stmts {
		if !w.step() || !w.stmt(s) {
			return false
		}
	}
	return true
}

func (w *walk) stmt(s ast.Stmt) (continues bool) {
	switch s := s.(type) {
	case *ast.LocalAssignStmt:
		w.declare(s, w.list(s.Exprs))
	case *ast.AssignStmt:
		w.assign(s.Lhs, s.Rhs)
	case *ast.FuncDefStmt:
		w.define(s)
	case *ast.FuncCallStmt:
		w.acts = true
		w.expr(s.Expr)
	case *ast.DoBlockStmt:
		return w.block(s.Stmts)
	case *ast.IfStmt:
		condition := w.expr(s.Condition)
		then := condition.may(true) && w.block(s.Then)
		return condition.may(false) && w.block(s.Else) || then
	case *ast.WhileStmt:
		if w.expr(s.Condition).may(true) {
			w.block(s.Stmts)
		}
	case *ast.RepeatStmt:
		if w.block(s.Stmts) {
			w.expr(s.Condition)
		}
	case *ast.NumberForStmt:
		w.escape(w.expr(s.Init), w.expr(s.Limit), w.expr(s.Step))
		w.declare(s, values{open: true})
		w.block(s.Stmts)
	case *ast.GenericForStmt:
		w.genericFor(s)
	case *ast.ReturnStmt:
		results := w.list(s.Exprs)
		w.noteReturn(s, results)
		w.leave(results)
		return false
	case *ast.BreakStmt:
		return false
	}
	return true
}

func (w *walk) leave(results values) {
	w.active.returns = append(w.active.returns, results)
	if w.copies == 1 {
		return
	}
	// The loop's next pass changes the variables that a returned function has captured.
	for _, t := range slices.Concat(results.fixed...) {
		if t.kind == function {
			w.escapeClosure(t.closure)
		}
	}
}

func (w *walk) declare(node ast.PositionHolder, from values) {
	for i, v := range w.active.source.File.Declared[node] {
		w.active.locals[v] = from.at(i)
		if v.Varies() {
			w.active.locals[v] = only(anything)
		}
	}
	// A function may name itself, so nothing escapes until every variable is there.
	for i, v := range w.active.source.File.Declared[node] {
		if v.Varies() {
			w.escape(from.at(i))
		}
	}
}

func (w *walk) assign(targets, exprs []ast.Expr) {
	objects, keys := make([]set, len(targets)), make([]set, len(targets))
	for i, target := range targets {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			objects[i], keys[i] = w.expr(field.Object), w.expr(field.Key)
		}
	}
	from := w.list(exprs)
	for i := len(targets) - 1; i >= 0; i-- {
		if name, ok := targets[i].(*ast.IdentExpr); ok {
			w.assignName(name, from.at(i))
		} else {
			w.escape(from.at(i))
			w.store(objects[i], keys[i], from.at(i), targets[i].Line(), i < len(exprs) && updates(targets[i], exprs[i], false))
		}
	}
}

func (w *walk) assignName(name *ast.IdentExpr, s set) {
	v := w.active.local(name)
	if v != nil && !v.Varies() {
		w.active.locals[v] = s
		return
	}
	w.escape(s)
	if v == nil {
		w.acts = true
		held, isGlobal := w.active.outerValue(name)
		if w.frozen && (!isGlobal || !s.constant().Same(held)) {
			w.finding(&w.report.FrozenWrites, name.Value, name.Line())
		}
	}
}

func (w *walk) define(s *ast.FuncDefStmt) {
	if s.Name.Func != nil {
		w.assign([]ast.Expr{s.Name.Func}, []ast.Expr{s.Func})
		return
	}
	w.escape(w.expr(s.Func))
	w.store(w.expr(s.Name.Receiver), constant(value.String(s.Name.Method)), only(anything), s.Line(), false)
}

// genericFor walks the body once for each entry of a small constant table, else once for all.
func (w *walk) genericFor(s *ast.GenericForStmt) {
	passes := w.passes(s.Exprs)
	if len(passes)*w.copies > maxChoices {
		passes = []values{w.either(passes)}
	}
	outer := w.copies
	w.copies *= len(passes)
	for _, pass := range passes {
		w.declare(s, pass)
		w.block(s.Stmts)
	}
	w.copies = outer
}

// passes returns the values that a generic for gives its variables.
func (w *walk) passes(exprs []ast.Expr) []values {
	unknown := []values{{open: true}}
	call, ok := exprs[0].(*ast.FuncCallExpr)
	if !ok || len(exprs) > 1 || call.Func == nil || call.AdjustRet {
		w.escapeAll(w.list(exprs))
		return unknown
	}
	callee, args := w.expr(call.Func), w.list(call.Args)
	iterator := vm.BuiltinName(callee.constant())
	if iterator == "pairs" || iterator == "ipairs" {
		if subject := args.at(0); len(subject) == 1 && subject[0].kind == blackboard {
			w.report.ReadsAny = true
			return unknown
		}
		if entries, ok := w.entries(args.at(0).constant()); ok {
			if iterator == "ipairs" {
				return sequence(entries)
			}
			return entries
		}
	}
	w.escapeAll(w.call(callee, args, call.Line()))
	return unknown
}

// sequence keeps the entries that ipairs visits.
func sequence(entries []values) []values {
	var kept []values
	for _, entry := range entries {
		if entry.at(0).constant() == value.Int(len(kept)+1) {
			kept = append(kept, entry)
		}
	}
	return kept
}
