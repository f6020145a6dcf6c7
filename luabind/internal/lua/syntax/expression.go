package syntax

import (
	"math"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
)

const (
	// foldBreak is how many levels of arithmetic the compiler may see at once: it walks them again at each level.
	foldBreak = 32
	// concatGroup bounds the registers that one chain of `..` holds.
	concatGroup = 64
)

// list repairs expressions whose last one may give several values.
func (r *repairer) list(written []ast.Expr) []ast.Expr {
	repaired := make([]ast.Expr, len(written))
	for i, e := range written {
		if i < len(written)-1 {
			repaired[i] = r.single(e)
		} else {
			repaired[i] = r.open(e)
		}
	}
	return repaired
}

// open repairs an expression in a place that takes all its values.
func (r *repairer) open(e ast.Expr) ast.Expr {
	repaired := r.expr(e)
	if dots, ok := repaired.(*ast.Comma3Expr); ok && !dots.AdjustRet {
		spread := r.guard(r.guards.Spread, e.Line(), dots)
		spread.AdjustRet = false
		return spread
	}
	return repaired
}

// single repairs an expression and cuts it to one value.
func (r *repairer) single(e ast.Expr) ast.Expr {
	repaired := r.expr(e)
	switch repaired := repaired.(type) {
	case *ast.FuncCallExpr:
		repaired.AdjustRet = true
	case *ast.Comma3Expr:
		repaired.AdjustRet = true
	}
	return repaired
}

// isOwnCell reports whether e names a shared variable of the running function.
func (r *repairer) isOwnCell(e ast.Expr) bool {
	ident, _ := e.(*ast.IdentExpr)
	v := r.file.Uses[ident]
	return v != nil && v.Shared() && v.Function == r.function.source
}

// late is single for an operand that Lua 5.1 reads last if it is a local, after a call may have changed it.
func (r *repairer) late(e ast.Expr) ast.Expr {
	if r.isOwnCell(e) {
		r.nodes++
		return name(e.(*ast.IdentExpr).Value, e.Line())
	}
	return r.single(e)
}

// condition repairs a tested expression. It hides a constant, which the compiler
// would turn into a bare jump, and misplace if a loop starts with it.
func (r *repairer) condition(e ast.Expr) ast.Expr {
	repaired := r.single(e)
	switch repaired.(type) {
	case *ast.NilExpr:
		return r.hiddenConstant(lua.LNil, e.Line())
	case *ast.FalseExpr:
		return r.hiddenConstant(lua.LFalse, e.Line())
	case *ast.TrueExpr:
		return r.hiddenConstant(lua.LTrue, e.Line())
	case *ast.NumberExpr, *ast.StringExpr:
		value, _ := r.constant(repaired)
		return r.hiddenConstant(value, e.Line())
	}
	return repaired
}

// constant returns the number or string that a repaired expression always gives.
func (r *repairer) constant(e ast.Expr) (lua.LValue, bool) {
	switch e := e.(type) {
	case *ast.NumberExpr:
		return lua.LNumber(Number(e.Value)), true
	case *ast.StringExpr:
		return lua.LString(e.Value), true
	case *ast.IdentExpr:
		if e.Value == markerName {
			return r.markAt(e.Line()).value, true
		}
	}
	return nil, false
}

func (r *repairer) constantNumber(e ast.Expr) (float64, bool) {
	value, _ := r.constant(e)
	f, ok := value.(lua.LNumber)
	return float64(f), ok
}

func (r *repairer) expr(e ast.Expr) ast.Expr {
	line := e.Line()
	r.descend(line)
	defer func() { r.depth-- }()
	switch e := e.(type) {
	case *ast.NumberExpr:
		f := Number(e.Value)
		if math.IsNaN(f) {
			refuse(line, "syntax error: malformed number %s", quote(e.Value))
		}
		return r.number(f, line)
	case *ast.StringExpr:
		return r.text(e.Value, line)
	case *ast.Comma3Expr:
		if !r.function.source.Vararg() {
			refuse(line, "cannot use '...' here: the function has no '...' among its parameters")
		}
		r.function.usesVarargs = true
		return at(line, &ast.Comma3Expr{AdjustRet: e.AdjustRet})
	case *ast.IdentExpr:
		return r.read(e)
	case *ast.AttrGetExpr:
		r.note(e)
		return at(line, &ast.AttrGetExpr{Object: r.late(e.Object), Key: r.single(e.Key)})
	case *ast.TableExpr:
		return r.table(e)
	case *ast.FunctionExpr:
		return r.closure(e)
	case *ast.FuncCallExpr:
		return r.call(e)
	case *ast.LogicalOpExpr:
		r.branch(line)
		return at(line, &ast.LogicalOpExpr{Operator: e.Operator, Lhs: r.condition(e.Lhs), Rhs: r.single(e.Rhs)})
	case *ast.RelationalOpExpr:
		return r.comparison(e)
	case *ast.StringConcatOpExpr:
		return r.concat(e)
	case *ast.ArithmeticOpExpr:
		return r.arithmetic(e)
	case *ast.UnaryMinusOpExpr:
		operand := r.single(e.Expr)
		if f, ok := r.constantNumber(operand); ok {
			return r.number(-f, line)
		}
		r.note(e)
		return r.unfolded(at(line, &ast.UnaryMinusOpExpr{Expr: operand}))
	case *ast.UnaryNotOpExpr:
		return at(line, &ast.UnaryNotOpExpr{Expr: r.condition(e.Expr)})
	case *ast.UnaryLenOpExpr:
		r.note(e)
		return at(line, &ast.UnaryLenOpExpr{Expr: r.single(e.Expr)})
	}
	return e // nil, true or false, which the compiler does not change
}

// read repairs the use of a name.
func (r *repairer) read(e *ast.IdentExpr) ast.Expr {
	line := e.Line()
	switch v := r.resolve(e); {
	case v != nil && v.Shared():
		return at(line, &ast.UnaryMinusOpExpr{Expr: name(e.Value, line)})
	case v != nil:
		return name(e.Value, line)
	case r.file.Probes[e]:
		return at(line, &ast.AttrGetExpr{Object: name(Probes, line), Key: r.text(e.Value, line)})
	}
	return at(line, &ast.AttrGetExpr{Object: name(Globals, line), Key: r.text(e.Value, line)})
}

func (r *repairer) comparison(e *ast.RelationalOpExpr) ast.Expr {
	line := e.Line()
	r.branch(line)
	r.note(e)
	if r.isOwnCell(e.Lhs) && scope.Operands(e.Rhs) != nil {
		return r.guard(r.guards.Compare, line, r.text(e.Operator, line), r.late(e.Lhs), r.single(e.Rhs))
	}
	return at(line, &ast.RelationalOpExpr{Operator: e.Operator, Lhs: r.single(e.Lhs), Rhs: r.single(e.Rhs)})
}

func (r *repairer) call(e *ast.FuncCallExpr) ast.Expr {
	r.note(e)
	call := at(e.Line(), &ast.FuncCallExpr{Method: e.Method, AdjustRet: e.AdjustRet})
	if e.Func != nil {
		call.Func = r.single(e.Func)
	} else {
		call.Receiver = r.single(e.Receiver)
		if method := lua.LString(e.Method); !r.plain(method) {
			r.function.constants[method] = true
			r.function.methodNames++
			if r.function.methodNames > maxMethodNames {
				refuse(e.Line(), "one function calls over %d different methods; split it", maxMethodNames)
			}
		}
	}
	call.Args = r.list(e.Args)
	return call
}

func (r *repairer) arithmetic(e *ast.ArithmeticOpExpr) ast.Expr {
	first := r.late
	if e.Operator == "%" {
		first = r.single
	}
	line, left, right := e.Line(), first(e.Lhs), r.single(e.Rhs)
	a, leftIsConstant := r.constantNumber(left)
	b, rightIsConstant := r.constantNumber(right)
	if result, ok := fold(e.Operator, a, b); ok && leftIsConstant && rightIsConstant {
		return r.number(result, line)
	}
	r.note(e)
	switch e.Operator {
	case "%":
		return r.guard(r.guards.Mod, line, left, right)
	case "^":
		return r.guard(r.guards.Power, line, left, right)
	}
	return r.unfolded(at(line, &ast.ArithmeticOpExpr{Operator: e.Operator, Lhs: left, Rhs: right}))
}

// unfolded wraps every foldBreak-th level of arithmetic in `nil or e`, which stops the compiler's constant folding
// from walking further down.
func (r *repairer) unfolded(e ast.Expr) ast.Expr {
	if r.depth%foldBreak != 0 {
		return e
	}
	return r.or(r.hiddenConstant(lua.LNil, e.Line()), e)
}

func (r *repairer) concat(e *ast.StringConcatOpExpr) ast.Expr {
	r.note(e)
	var operands []ast.Expr
	for _, operand := range scope.ConcatOperands(e) {
		if len(operands) == concatGroup {
			operands = []ast.Expr{r.guard(r.guards.Concat, e.Line(), operands...)}
		}
		operands = append(operands, r.single(operand))
	}
	return r.guard(r.guards.Concat, e.Line(), operands...)
}

// closure repairs a function, and hands each closure of it to its guard.
func (r *repairer) closure(e *ast.FunctionExpr) ast.Expr {
	line, source := e.Line(), r.file.ByExpr[e]
	if source.Ordinal > maxFunctions {
		refuse(line, "the file has over %d functions; split it with require", maxFunctions)
	}
	f, nodes, tables := r.enter(source), r.nodes, r.tables
	params := &ast.ParList{HasVargs: source.Vararg()}
	for _, param := range source.Params {
		params.Names = append(params.Names, param.Name)
	}
	start, body := r.declare(source.Params, line), r.statements(e.Stmts)
	if source.Arg != nil {
		start = append(start, r.argTable(line))
		start = append(start, r.declare([]*scope.Variable{source.Arg}, line)...)
	}
	if len(source.Upvalues) > math.MaxUint8 {
		refuse(line, "the function uses over %d outer variables; put some in a table", math.MaxUint8)
	}
	r.function, r.locals, r.nodes, r.tables = f.outer, f.firstLocal, nodes+len(source.Upvalues), tables

	repaired := at(line, &ast.FunctionExpr{ParList: params, Stmts: append(start, body...)})
	repaired.SetLastLine(r.marker(mark{line: e.LastLine(), function: f}).Line())
	return r.guard(r.guards.Closure(f.Function), line, repaired)
}

// argTable declares `arg`, which is nil in a function that also uses `...`.
func (r *repairer) argTable(line int) ast.Stmt {
	if r.function.usesVarargs {
		return local(line, []string{"arg"})
	}
	return local(line, []string{"arg"}, r.guard(r.guards.Arg, line, at(line, &ast.Comma3Expr{})))
}
