package survey

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

func (w *walk) list(exprs []ast.Expr) values {
	var fixed []set
	for i, e := range exprs {
		if i < len(exprs)-1 || !scope.Spreads(e) {
			fixed = append(fixed, w.expr(e))
			continue
		}
		rest := w.active.varargs
		if call, ok := e.(*ast.FuncCallExpr); ok {
			rest = w.callExpr(call)
		}
		w.left -= len(rest.fixed)
		if w.left <= 0 {
			return values{open: true}
		}
		return rest.after(fixed...)
	}
	return values{fixed: fixed}
}

func (w *walk) expr(e ast.Expr) set {
	if !w.step() {
		return only(anything)
	}
	switch e := e.(type) {
	case *ast.NilExpr:
		return constant(lua.LNil)
	case *ast.TrueExpr:
		return constant(lua.LTrue)
	case *ast.FalseExpr:
		return constant(lua.LFalse)
	case *ast.NumberExpr:
		return constant(lua.LNumber(syntax.Number(e.Value)))
	case *ast.StringExpr:
		return constant(lua.LString(e.Value))
	case *ast.Comma3Expr:
		return w.active.varargs.at(0)
	case *ast.IdentExpr:
		return w.variable(e)
	case *ast.AttrGetExpr:
		return w.attribute(e, false)
	case *ast.FuncCallExpr:
		return w.callExpr(e).at(0)
	case *ast.FunctionExpr:
		return set{{kind: function, closure: &closure{source: e, loaded: w.active.loaded, names: w.active.names, outer: w.active}}}
	case *ast.LogicalOpExpr:
		left, goesOn := w.expr(e.Lhs), e.Operator == "and"
		if !left.may(goesOn) {
			return left
		}
		return w.union(left.where(!goesOn), w.expr(e.Rhs))
	case *ast.UnaryNotOpExpr:
		if operand := w.expr(e.Expr); operand.may(true) != operand.may(false) {
			return constant(lua.LBool(operand.may(false)))
		}
		return only(reading)
	case *ast.RelationalOpExpr:
		if e.Operator == "==" || e.Operator == "~=" {
			return w.compare(e.Operator, w.expr(e.Lhs), w.expr(e.Rhs))
		}
		return w.compare(e.Operator, w.operand(e.Lhs), w.operand(e.Rhs))
	case *ast.StringConcatOpExpr:
		return w.concat(w.operand(e.Lhs), w.operand(e.Rhs))
	case *ast.ArithmeticOpExpr:
		w.escape(w.operand(e.Lhs), w.operand(e.Rhs))
	case *ast.UnaryMinusOpExpr:
		w.escape(w.operand(e.Expr))
	case *ast.UnaryLenOpExpr:
		w.escape(w.operand(e.Expr))
	case *ast.TableExpr:
		for _, field := range e.Fields {
			w.escape(w.expr(field.Key))
			w.escapeAll(w.list([]ast.Expr{field.Value}))
		}
	}
	return only(anything)
}

func (w *walk) variable(name *ast.IdentExpr) set {
	if v := w.active.names.Uses[name]; v != nil {
		for a := w.active; a != nil; a = a.outer {
			if s, ok := a.locals[v]; ok {
				return s
			}
		}
		return only(anything)
	}
	w.left -= len(name.Value) / maxKeyBytes
	if v, ok := sandbox.Upvalue(w.active.loaded, name.Value); ok {
		return constant(v)
	}
	if v := w.env.Globals().RawGetString(name.Value); v != lua.LNil {
		return constant(v)
	}
	if w.frozen && !w.env.IsDefined(name.Value) {
		w.finding(&w.report.UndefinedGlobals, name.Value, name.Line())
	}
	return only(anything)
}

func (w *walk) compare(operator string, left, right set) set {
	a, b := left.constant(), right.constant()
	if (operator == "==" || operator == "~=") && (isScalar(a) || isScalar(b)) {
		if a != nil && b != nil {
			return constant(lua.LBool((a == b) == (operator == "==")))
		}
		return only(reading)
	}
	x, leftNumber := a.(lua.LNumber)
	y, rightNumber := b.(lua.LNumber)
	if leftNumber && rightNumber {
		holds := operator[0] == '<' && x < y || operator[0] == '>' && x > y || len(operator) == 2 && x == y
		return constant(lua.LBool(holds))
	}
	w.escape(left, right)
	return only(reading)
}

// isScalar reports whether comparing v for equality never runs a metamethod.
func isScalar(v lua.LValue) bool {
	return v != nil && v.Type() != lua.LTTable && v.Type() != lua.LTUserData
}

func (w *walk) concat(left, right set) set {
	w.escape(left, right)
	var joined set
	for _, l := range left {
		for _, r := range right {
			a, leftText := text(l.value)
			b, rightText := text(r.value)
			if !leftText || !rightText || len(a)+len(b) > maxKeyBytes || !w.step() {
				return only(anything)
			}
			joined = w.union(joined, constant(lua.LString(a+b)))
		}
	}
	return joined
}

func text(v lua.LValue) (string, bool) {
	if n, ok := v.(lua.LNumber); ok {
		return sandbox.NumberText(float64(n)), true
	}
	s, ok := v.(lua.LString)
	return string(s), ok
}
