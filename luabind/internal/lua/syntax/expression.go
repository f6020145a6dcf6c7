package syntax

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

const (
	// foldBreak is how many levels of arithmetic the compiler may see at once: it walks them again at each level.
	foldBreak = 32
	// concatGroup bounds the registers that one chain of `..` holds.
	concatGroup = 64

	closureBytes, upvalueBytes = 64, 56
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
		if !r.function.source.ParList.HasVargs {
			refuse(line, "cannot use '...' here: the function has no '...' among its parameters")
		}
		r.function.usesVarargs = true
		return at(line, &ast.Comma3Expr{AdjustRet: e.AdjustRet})
	case *ast.IdentExpr:
		if r.resolve(e.Value) == globalScope && !r.plain(lua.LString(e.Value)) {
			return r.guard(r.guards.GetGlobal, line, r.text(e.Value, line))
		}
		return name(e.Value, line)
	case *ast.AttrGetExpr:
		r.note(e)
		return at(line, &ast.AttrGetExpr{Object: r.single(e.Object), Key: r.single(e.Key)})
	case *ast.TableExpr:
		return r.table(e)
	case *ast.FunctionExpr:
		fn, bytes := r.closure(e)
		return r.withAllocation(bytes, fn, 1)
	case *ast.FuncCallExpr:
		return r.call(e)
	case *ast.LogicalOpExpr:
		r.branch(line)
		return at(line, &ast.LogicalOpExpr{Operator: e.Operator, Lhs: r.condition(e.Lhs), Rhs: r.single(e.Rhs)})
	case *ast.RelationalOpExpr:
		r.branch(line)
		r.note(e)
		return at(line, &ast.RelationalOpExpr{Operator: e.Operator, Lhs: r.single(e.Lhs), Rhs: r.single(e.Rhs)})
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

func (r *repairer) call(e *ast.FuncCallExpr) ast.Expr {
	r.note(e)
	r.calls++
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
	line, left, right := e.Line(), r.single(e.Lhs), r.single(e.Rhs)
	if a, ok := r.constantNumber(left); ok {
		if b, ok := r.constantNumber(right); ok {
			return r.number(Arith(e.Operator, a, b), line)
		}
	}
	r.note(e)
	if e.Operator == "%" {
		return r.guard(r.guards.Mod, line, left, right)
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
	for _, operand := range concatOperands(e) {
		if len(operands) == concatGroup {
			operands = []ast.Expr{r.guard(r.guards.Concat, e.Line(), operands...)}
		}
		operands = append(operands, r.single(operand))
	}
	return r.guard(r.guards.Concat, e.Line(), operands...)
}

func concatOperands(e ast.Expr) []ast.Expr {
	var operands []ast.Expr
	for {
		link, ok := e.(*ast.StringConcatOpExpr)
		if !ok {
			return append(operands, e)
		}
		operands, e = append(operands, link.Lhs), link.Rhs
	}
}

// closure repairs a function, and estimates the bytes that each closure of it takes.
func (r *repairer) closure(e *ast.FunctionExpr) (*ast.FunctionExpr, int) {
	line := e.Line()
	r.functions++
	if r.functions > maxFunctions {
		refuse(line, "the file has over %d functions; split it with require", maxFunctions)
	}
	f, nodes, calls := newFunction(e, len(r.locals)), r.nodes, r.calls
	f.outer, r.function = r.function, f
	r.declare(e.ParList.Names...)
	if e.ParList.HasVargs {
		f.argLocal = len(r.locals)
		r.declare("arg")
	}
	body := r.statements(e.Stmts)
	if f.usesArg && f.usesVarargs {
		body = slices.Insert(body, 0, local(line, []string{"arg"}))
	} else if f.usesArg {
		body = slices.Insert(body, 0, local(line, []string{"arg"}, r.guard(r.guards.Arg, line, at(line, &ast.Comma3Expr{}))))
	}
	if len(f.upvalues) > math.MaxUint8 {
		refuse(line, "the function uses over %d outer variables; put some in a table", math.MaxUint8)
	}
	r.forget(f.firstLocal)
	r.function, r.nodes, r.calls = f.outer, nodes+len(f.upvalues), calls

	repaired := at(line, &ast.FunctionExpr{ParList: e.ParList, Stmts: body})
	repaired.SetLastLine(r.marker(mark{line: e.LastLine(), source: e}).Line())
	return repaired, closureBytes + upvalueBytes*len(f.upvalues)
}
