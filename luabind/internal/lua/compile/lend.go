package compile

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// A list from the game needs no table of its own if the leaf only reads it: the thread lends one, and
// uses it again for the next leaf. This file finds the calls whose first result is only read. That is
// so if all that ever gets it measures, indexes, compares or walks it, or is a local or a parameter
// that is only read. A task that waits with a lent list keeps it for good, so waits need no care here.

// maxLendingDepth is how many calls deep a list is followed.
const maxLendingDepth = 8

// reader reports whether the place that a value goes to only reads it.
type reader func() bool

func reads() bool { return true }
func keeps() bool { return false }

// flow says where the values of one function go.
type flow struct {
	*Compiler
	*function
	depth     int
	calls     map[*ast.FuncCallExpr]reader
	uses      map[*scope.Variable][]reader
	onlyReads map[*scope.Variable]bool
}

// lends reports whether e may call a function of the game that can lend its result, and only reads that.
func (u *unit) lends(e *ast.FuncCallExpr, callee operand) bool {
	canLend := func(v Value) bool { return v.IsFunction() && vm.CodeOf(v.AsFunction()).Lending != nil }
	if e.Func == nil && !slices.ContainsFunc(u.config.Members(e.Method), func(m vm.Member) bool { return canLend(m.Method) }) ||
		e.Func != nil && (callee.form != constant || !canLend(callee.value)) {
		return false
	}
	if u.flow == nil {
		u.flow = u.newFlow(u.function, 0)
	}
	place := u.flow.calls[e]
	return place != nil && place()
}

func (c *Compiler) newFlow(of *function, depth int) *flow {
	f := &flow{c, of, depth, map[*ast.FuncCallExpr]reader{}, map[*scope.Variable][]reader{}, map[*scope.Variable]bool{}}
	f.block(of.source.Expr.Stmts)
	return f
}

func (f *flow) isOnlyRead(v *scope.Variable) bool {
	if _, known := f.onlyReads[v]; !known {
		f.onlyReads[v] = false // for one that is passed to its own function
		f.onlyReads[v] = !v.Captured && !slices.ContainsFunc(f.uses[v], func(place reader) bool { return !place() })
	}
	return f.onlyReads[v]
}

func (f *flow) variable(v *scope.Variable) reader {
	return func() bool { return v != nil && f.isOnlyRead(v) }
}

func (f *flow) block(stmts []ast.Stmt) {
	for _, s := range stmts {
		f.statement(s)
	}
}

func (f *flow) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.LocalAssignStmt:
		variables := f.source.File.Declared[s]
		for i, e := range s.Exprs {
			f.expression(e, f.variable(variables[min(i, len(variables)-1)]))
		}
	case *ast.AssignStmt:
		for _, target := range s.Lhs {
			f.expressions(scope.Operands(target), keeps)
		}
		for i, e := range s.Rhs {
			name, _ := s.Lhs[min(i, len(s.Lhs)-1)].(*ast.IdentExpr)
			f.expression(e, f.variable(f.source.File.Uses[name]))
		}
	case *ast.FuncDefStmt:
		f.expressions(scope.Operands(definedBy(s)), keeps)
	case *ast.FuncCallStmt:
		f.expression(s.Expr, reads)
	case *ast.ReturnStmt:
		f.expressions(s.Exprs, keeps)
	case *ast.DoBlockStmt:
		f.block(s.Stmts)
	case *ast.IfStmt:
		f.expression(s.Condition, reads)
		f.block(s.Then)
		f.block(s.Else)
	case *ast.WhileStmt:
		f.expression(s.Condition, reads)
		f.block(s.Stmts)
	case *ast.RepeatStmt:
		f.expression(s.Condition, reads)
		f.block(s.Stmts)
	case *ast.NumberForStmt:
		f.expressions([]ast.Expr{s.Init, s.Limit, s.Step}, reads)
		f.block(s.Stmts)
	case *ast.GenericForStmt:
		if call, ok := onlyCall(s.Exprs); ok && (f.constant(call.Func) == vm.Ipairs || f.constant(call.Func) == vm.Pairs) {
			f.expressions(call.Args, reads)
		} else {
			f.expressions(s.Exprs, keeps)
		}
		f.block(s.Stmts)
	}
}

func (f *flow) expressions(list []ast.Expr, place reader) {
	for _, e := range list {
		f.expression(e, place)
	}
}

// expression notes that the value of e, which may be nil, goes to a place.
func (f *flow) expression(e ast.Expr, place reader) {
	switch e := e.(type) {
	case *ast.IdentExpr:
		v := f.source.File.Uses[e]
		f.uses[v] = append(f.uses[v], place)
	case *ast.LogicalOpExpr:
		f.expression(e.Lhs, pick(e.Operator == "and", place, reads))
		f.expression(e.Rhs, place)
	case *ast.AttrGetExpr:
		f.expression(e.Object, reads)
		f.expression(e.Key, keeps)
	case *ast.UnaryLenOpExpr, *ast.UnaryNotOpExpr:
		f.expressions(scope.Operands(e), reads)
	case *ast.RelationalOpExpr: // a list has no metatable, so no __eq gets it
		f.expressions(scope.Operands(e), pick[reader](e.Operator == "==" || e.Operator == "~=", keeps, reads))
	case *ast.FuncCallExpr:
		f.calls[e] = place
		f.expressions([]ast.Expr{e.Func, e.Receiver}, keeps)
		for i, arg := range e.Args {
			f.expression(arg, func() bool { return f.isOnlyReadBy(f.constant(e.Func), i) })
		}
	default:
		f.expressions(scope.Operands(e), keeps)
	}
}

// isOnlyReadBy reports whether a function only reads its argument with that index.
func (f *flow) isOnlyReadBy(callee Value, index int) bool {
	fn := callee.Function()
	if !f.isCompiled(fn) {
		return index == 0 && slices.Contains([]string{"type", "next", "unpack", "table.concat"}, vm.BuiltinName(callee))
	}
	proto := vm.CodeOf(fn).Proto
	if f.flows[fn] == nil && f.depth < maxLendingDepth {
		f.flows[fn] = f.newFlow(f.newFunction(proto, fn.Upvalues), f.depth+1)
	}
	return f.flows[fn] != nil && index < len(proto.Syntax.Params) && f.flows[fn].isOnlyRead(proto.Syntax.Params[index])
}

// constant returns what a global, a frozen variable or a field of one holds, and else nil.
func (f *flow) constant(e ast.Expr) Value {
	switch e := e.(type) {
	case *ast.IdentExpr:
		v := f.source.File.Uses[e]
		if v == nil {
			return f.chunk.Env.Globals.GetString(e.Value)
		}
		if o := f.variables[v]; v.Function != f.source && o.form == constant {
			if cell := o.value.Cell(); cell != nil {
				return cell.Held
			}
			return o.value
		}
	case *ast.AttrGetExpr:
		name, isName := e.Key.(*ast.StringExpr)
		if table, ok := f.constant(e.Object).Table(); ok && isName && table.Frozen() {
			return table.GetString(name.Value)
		}
	}
	return value.Value{}
}
