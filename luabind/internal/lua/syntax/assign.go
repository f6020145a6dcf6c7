package syntax

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// temporaries are the hidden locals of one assignment, with the statements that fill and use them.
type temporaries struct {
	line  int
	count int
	body  []ast.Stmt
}

// declare evaluates values into count new locals, and returns those.
func (t *temporaries) declare(count int, values ...ast.Expr) []ast.Expr {
	names, reads := make([]string, count), make([]ast.Expr, count)
	for i := range names {
		t.count++
		names[i] = "(" + strconv.Itoa(t.count) + ")"
		reads[i] = name(names[i], t.line)
	}
	t.body = append(t.body, local(t.line, names, values...))
	return reads
}

// saveInLocal evaluates e now, for use later.
func (t *temporaries) saveInLocal(e ast.Expr) ast.Expr {
	if _, ok := e.(ast.ConstExpr); ok {
		return e
	}
	return t.declare(1, e)[0]
}

// assignment evaluates everything, then stores from right to left, as Lua 5.1 does.
func (r *repairer) assignment(targets, values []ast.Expr, line int) ast.Stmt {
	t := &temporaries{line: line}
	if len(targets) == 1 && len(values) == 1 {
		r.assignOne(t, targets[0], values[0])
		return do(line, t.body...)
	}
	places := slices.Clone(targets)
	for i, target := range targets {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			r.note(field)
			places[i] = at(field.Line(), &ast.AttrGetExpr{Object: t.saveInLocal(r.single(field.Object)), Key: t.saveInLocal(r.single(field.Key))})
		}
	}
	results := t.declare(len(targets), r.list(values)...)
	for i, place := range slices.Backward(places) {
		r.nodes++
		if field, ok := place.(*ast.AttrGetExpr); ok {
			t.body = append(t.body, r.guardStmt(r.guards.Store, field.Line(), field.Object, field.Key, results[i]))
		} else {
			r.assignName(t, place.(*ast.IdentExpr), results[i])
		}
	}
	return do(line, t.body...)
}

func (r *repairer) assignOne(t *temporaries, target, value ast.Expr) {
	field, ok := target.(*ast.AttrGetExpr)
	if !ok {
		r.assignName(t, target.(*ast.IdentExpr), r.single(value))
		return
	}
	r.note(field)
	calls := r.calls
	args := []ast.Expr{r.single(field.Object), r.single(field.Key), r.single(value)}
	if r.calls > calls && (r.isLocal(field.Object) || r.isLocal(field.Key)) {
		// Lua 5.1 reads a local object or key last, after a call may have changed it.
		for i, written := range []ast.Expr{field.Object, field.Key, value} {
			if !r.isLocal(written) {
				args[i] = t.saveInLocal(args[i])
			}
		}
	}
	t.body = append(t.body, r.guardStmt(r.guards.Store, field.Line(), args...))
}

func (r *repairer) isLocal(e ast.Expr) bool {
	ident, ok := e.(*ast.IdentExpr)
	return ok && r.resolve(ident.Value) == localScope
}

// assignName stores a repaired value in a variable.
func (r *repairer) assignName(t *temporaries, target *ast.IdentExpr, value ast.Expr) {
	line := target.Line()
	switch r.resolve(target.Value) {
	case globalScope:
		t.body = append(t.body, r.guardStmt(r.guards.SetGlobal, line, r.text(target.Value, line), value))
		return
	case upvalueScope:
		value = t.saveInLocal(value)
		t.body = append(t.body, r.guardStmt(r.guards.Upvalue, line, r.text(target.Value, line)))
	case localScope:
		switch value.(type) {
		case *ast.LogicalOpExpr, *ast.FuncCallExpr, *ast.Comma3Expr:
			// The compiler would use the variable as scratch space while it is still needed.
			value = t.saveInLocal(value)
		}
	}
	t.body = append(t.body, at(line, &ast.AssignStmt{Lhs: []ast.Expr{name(target.Value, line)}, Rhs: []ast.Expr{value}}))
}
