package scope

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// Variable is one declared local or parameter.
type Variable struct {
	// Captured is set if an inner function uses the variable.
	Captured bool

	assigned, assignedInside bool
	isArg                    bool
	block, function          int
}

// Varies reports whether the variable's value depends on the path taken. If not, it is only ever
// assigned in the block that declares it, so the last assignment above a use gives its value.
func (v *Variable) Varies() bool { return v.assignedInside || v.assigned && v.Captured }

// Names holds the variables of a function and of the functions inside it.
type Names struct {
	// Uses has no entry for an upvalue of the outermost function, or for a global.
	Uses map[*ast.IdentExpr]*Variable
	// Declared lists the variables of each function, local statement and for loop.
	Declared map[ast.PositionHolder][]*Variable
	// ArgLine is 0, or a line that uses `arg`, the table that Lua makes of `...`.
	ArgLine int
}

// Cache resolves each function once.
type Cache map[*ast.FunctionExpr]*Names

// Resolve returns the variables of fn.
func (c Cache) Resolve(fn *ast.FunctionExpr) *Names {
	if c[fn] == nil {
		c[fn] = &Names{Uses: map[*ast.IdentExpr]*Variable{}, Declared: map[ast.PositionHolder][]*Variable{}}
		r := resolver{Names: c[fn], visible: map[string][]*Variable{}}
		r.expr(fn)
	}
	return c[fn]
}

// Spreads reports whether e gives all its values when it comes last in a list.
func Spreads(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}

type resolver struct {
	*Names
	visible         map[string][]*Variable
	order           []string
	block, function int // depths
}

func (r *resolver) declare(node ast.PositionHolder, names ...string) {
	for _, name := range names {
		v := &Variable{block: r.block, function: r.function}
		r.Declared[node] = append(r.Declared[node], v)
		r.show(name, v)
	}
}

func (r *resolver) show(name string, v *Variable) {
	r.visible[name] = append(r.visible[name], v)
	r.order = append(r.order, name)
}

func (r *resolver) enter(fn *ast.FunctionExpr, implicit ...string) {
	r.function++
	r.body(fn, append(implicit, fn.ParList.Names...), fn.Stmts)
	r.function--
}

// body resolves a block that starts with node's names and may end with a condition.
func (r *resolver) body(node ast.PositionHolder, names []string, stmts []ast.Stmt, until ...ast.Expr) {
	mark := len(r.order)
	r.block++
	r.declare(node, names...)
	if fn, ok := node.(*ast.FunctionExpr); ok && fn.ParList.HasVargs {
		r.show("arg", &Variable{isArg: true})
	}
	for _, s := range stmts {
		r.stmt(s)
	}
	r.expr(until...)
	r.block--
	for _, name := range r.order[mark:] {
		r.visible[name] = r.visible[name][:len(r.visible[name])-1]
	}
	r.order = r.order[:mark]
}

func (r *resolver) assign(targets ...ast.Expr) {
	r.expr(targets...)
	for _, target := range targets {
		name, _ := target.(*ast.IdentExpr)
		if v := r.Uses[name]; v != nil {
			v.assigned = true
			v.assignedInside = v.assignedInside || v.block != r.block
		}
	}
}

func (r *resolver) stmt(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.AssignStmt:
		r.assign(s.Lhs...)
		r.expr(s.Rhs...)
	case *ast.LocalAssignStmt:
		if syntax.IsLocalFunction(s) {
			r.declare(s, s.Names...)
			r.expr(s.Exprs...)
		} else {
			r.expr(s.Exprs...)
			r.declare(s, s.Names...)
		}
	case *ast.FuncDefStmt:
		if s.Name.Func != nil {
			r.assign(s.Name.Func)
			r.enter(s.Func)
		} else {
			r.expr(s.Name.Receiver)
			r.enter(s.Func, "self")
		}
	case *ast.FuncCallStmt:
		r.expr(s.Expr)
	case *ast.ReturnStmt:
		r.expr(s.Exprs...)
	case *ast.DoBlockStmt:
		r.body(s, nil, s.Stmts)
	case *ast.IfStmt:
		r.expr(s.Condition)
		r.body(s, nil, s.Then)
		r.body(s, nil, s.Else)
	case *ast.WhileStmt:
		r.expr(s.Condition)
		r.body(s, nil, s.Stmts)
	case *ast.RepeatStmt:
		r.body(s, nil, s.Stmts, s.Condition)
	case *ast.NumberForStmt:
		r.expr(s.Init, s.Limit, s.Step)
		r.body(s, []string{s.Name}, s.Stmts)
	case *ast.GenericForStmt:
		r.expr(s.Exprs...)
		r.body(s, s.Names, s.Stmts)
	}
}

// expr skips nil entries.
func (r *resolver) expr(list ...ast.Expr) {
	for _, e := range list {
		switch e := e.(type) {
		case *ast.IdentExpr:
			if shadows := r.visible[e.Value]; len(shadows) > 0 {
				v := shadows[len(shadows)-1]
				v.Captured = v.Captured || v.function != r.function
				r.Uses[e] = v
				if v.isArg {
					r.ArgLine = e.Line()
				}
			}
		case *ast.FunctionExpr:
			r.enter(e)
		case *ast.TableExpr:
			for _, field := range e.Fields {
				r.expr(field.Key, field.Value)
			}
		case *ast.FuncCallExpr:
			r.expr(e.Func, e.Receiver)
			r.expr(e.Args...)
		case *ast.AttrGetExpr:
			r.expr(e.Object, e.Key)
		case *ast.LogicalOpExpr:
			r.expr(e.Lhs, e.Rhs)
		case *ast.RelationalOpExpr:
			r.expr(e.Lhs, e.Rhs)
		case *ast.StringConcatOpExpr:
			r.expr(e.Lhs, e.Rhs)
		case *ast.ArithmeticOpExpr:
			r.expr(e.Lhs, e.Rhs)
		case *ast.UnaryMinusOpExpr:
			r.expr(e.Expr)
		case *ast.UnaryNotOpExpr:
			r.expr(e.Expr)
		case *ast.UnaryLenOpExpr:
			r.expr(e.Expr)
		}
	}
}
