package scope

import "github.com/yuin/gopher-lua/ast"

// Resolve resolves the statements of a file, which it leaves as they are.
func Resolve(body []ast.Stmt) *File {
	r := resolver{visible: map[string][]*Variable{}, file: &File{
		ByExpr:   map[*ast.FunctionExpr]*Function{},
		Uses:     map[*ast.IdentExpr]*Variable{},
		Declared: map[ast.PositionHolder][]*Variable{},
		Probes:   map[*ast.IdentExpr]bool{},
	}}
	r.enter(&ast.FunctionExpr{ParList: &ast.ParList{HasVargs: true}, Stmts: body})
	return r.file
}

type resolver struct {
	file     *File
	function *Function
	visible  map[string][]*Variable
	order    []string
	block    int // the depth
	nested   int // expressions
}

// deepest protects Go's stack. Package syntax refuses any file that comes near it, so the rest may
// be left unresolved.
const deepest = 60_000

func (r *resolver) declare(node ast.PositionHolder, names ...string) {
	for _, name := range names {
		r.file.Declared[node] = append(r.file.Declared[node], r.show(name))
	}
}

func (r *resolver) show(name string) *Variable {
	v := &Variable{Name: name, Function: r.function, Ordinal: r.function.variables, block: r.block}
	r.function.variables++
	r.visible[name] = append(r.visible[name], v)
	r.order = append(r.order, name)
	return v
}

func (r *resolver) enter(e *ast.FunctionExpr, implicit ...string) {
	f := &Function{File: r.file, Expr: e, Ordinal: len(r.file.Functions), Parent: r.function}
	r.file.Functions, r.file.ByExpr[e], r.function = append(r.file.Functions, f), f, f
	r.body(e, append(implicit, e.ParList.Names...), e.Stmts, nil)
	f.Params, f.captures, r.function = r.file.Declared[e], nil, f.Parent
}

// body resolves a block that starts with node's names and may end with a condition.
func (r *resolver) body(node ast.PositionHolder, names []string, stmts []ast.Stmt, until ast.Expr) {
	if r.block > deepest {
		return
	}
	mark := len(r.order)
	r.block++
	r.declare(node, names...)
	if e, ok := node.(*ast.FunctionExpr); ok && e.ParList.HasVargs && r.function.Parent != nil {
		r.show("arg").isArg = true
	}
	for _, s := range stmts {
		r.stmt(s)
	}
	r.probe(until)
	r.expr(until)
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
		if v := r.file.Uses[name]; v != nil {
			v.Assigned = true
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
		r.local(s)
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
		r.body(s, nil, s.Stmts, nil)
	case *ast.IfStmt:
		r.probe(s.Condition)
		r.expr(s.Condition)
		r.body(s, nil, s.Then, nil)
		r.body(s, nil, s.Else, nil)
	case *ast.WhileStmt:
		r.probe(s.Condition)
		r.expr(s.Condition)
		r.body(s, nil, s.Stmts, nil)
	case *ast.RepeatStmt:
		r.body(s, nil, s.Stmts, s.Condition)
	case *ast.NumberForStmt:
		r.expr(s.Init, s.Limit, s.Step)
		r.body(s, []string{s.Name}, s.Stmts, nil)
	case *ast.GenericForStmt:
		r.expr(s.Exprs...)
		r.body(s, s.Names, s.Stmts, nil)
	}
}

func (r *resolver) local(s *ast.LocalAssignStmt) {
	if IsLocalFunction(s) {
		r.declare(s, s.Names...)
		r.expr(s.Exprs...)
		return
	}
	for i, e := range s.Exprs[:min(len(s.Exprs), len(s.Names))] {
		if name, ok := e.(*ast.IdentExpr); ok && name.Value == s.Names[i] {
			r.probe(name)
		}
	}
	r.expr(s.Exprs...)
	r.declare(s, s.Names...)
}

// expr skips nil entries.
func (r *resolver) expr(list ...ast.Expr) {
	if r.nested > deepest {
		return
	}
	r.nested++
	for _, e := range list {
		switch e := e.(type) {
		case *ast.IdentExpr:
			r.use(e)
		case *ast.FunctionExpr:
			r.enter(e)
		default:
			r.probe(probedBy(e)...)
			r.expr(Operands(e)...)
		}
	}
	r.nested--
}

func (r *resolver) use(name *ast.IdentExpr) {
	shadows := r.visible[name.Value]
	if len(shadows) == 0 {
		return
	}
	v := shadows[len(shadows)-1]
	r.file.Uses[name] = v
	if v.isArg {
		v.Function.Arg, v.Function.ArgLine = v, name.Line()
	}
	for f := r.function; f != v.Function && !f.captures[v]; f = f.Parent {
		if f.captures == nil {
			f.captures = map[*Variable]bool{}
		}
		v.Captured, f.captures[v], f.Upvalues = true, true, append(f.Upvalues, v)
	}
}

// probe marks those of the expressions that are globals.
func (r *resolver) probe(list ...ast.Expr) {
	for _, e := range list {
		if name, ok := e.(*ast.IdentExpr); ok && len(r.visible[name.Value]) == 0 {
			r.file.Probes[name] = true
		}
	}
}

// probedBy returns the operands of which e only asks whether they exist.
func probedBy(e ast.Expr) []ast.Expr {
	switch e := e.(type) {
	case *ast.LogicalOpExpr, *ast.UnaryNotOpExpr:
		return Operands(e)
	case *ast.RelationalOpExpr:
		_, leftIsNil := e.Lhs.(*ast.NilExpr)
		_, rightIsNil := e.Rhs.(*ast.NilExpr)
		if (leftIsNil || rightIsNil) && (e.Operator == "==" || e.Operator == "~=") {
			return Operands(e)
		}
	case *ast.FuncCallExpr:
		if name, ok := e.Func.(*ast.IdentExpr); ok && name.Value == "type" && len(e.Args) == 1 {
			return e.Args
		}
	}
	return nil
}
