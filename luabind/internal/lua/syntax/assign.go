package syntax

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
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

// setLocal assigns a local of the running function as it is, even if it holds a cell.
func (t *temporaries) setLocal(variable string, value ast.Expr, line int) {
	switch value.(type) {
	case *ast.LogicalOpExpr, *ast.FuncCallExpr, *ast.Comma3Expr:
		// The compiler would use the variable as scratch space while it is still needed.
		value = t.saveInLocal(value)
	}
	t.body = append(t.body, at(line, &ast.AssignStmt{Lhs: []ast.Expr{name(variable, line)}, Rhs: []ast.Expr{value}}))
}

// assignment evaluates everything, then stores from right to left, as Lua 5.1 does.
func (r *repairer) assignment(targets, values []ast.Expr, line int) ast.Stmt {
	for i, value := range values[:min(len(values), len(targets))] {
		r.noteClass(targets[i], value)
	}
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
	t.body = append(t.body, r.guardStmt(r.guards.Store, field.Line(), r.late(field.Object), r.late(field.Key), r.single(value)))
}

// assignName stores a repaired value in a local or a global.
func (r *repairer) assignName(t *temporaries, target *ast.IdentExpr, value ast.Expr) {
	line := target.Line()
	if v := r.resolve(target); v != nil {
		r.assignVariable(t, v, value, line)
	} else {
		t.body = append(t.body, r.guardStmt(r.guards.Store, line, name(Globals, line), r.text(target.Value, line), value))
	}
}

func (r *repairer) assignVariable(t *temporaries, v *scope.Variable, value ast.Expr, line int) {
	if v.Shared() {
		t.body = append(t.body, r.guardStmt(r.guards.SetCell, line, name(v.Name, line), r.text(v.Name, line), value))
	} else {
		t.setLocal(v.Name, value, line)
	}
}

// noteClass looks for `self.__index = self`, where self is the first parameter under any name.
func (r *repairer) noteClass(target, value ast.Expr) {
	field, ok := target.(*ast.AttrGetExpr)
	params := r.function.source.Params
	if !ok || len(params) == 0 {
		return
	}
	isSelf := func(e ast.Expr) bool {
		ident, _ := e.(*ast.IdentExpr)
		return r.file.Uses[ident] == params[0]
	}
	if key, ok := field.Key.(*ast.StringExpr); ok && key.Value == "__index" && isSelf(field.Object) && isSelf(value) {
		r.function.SetsIndex = true
	}
}
