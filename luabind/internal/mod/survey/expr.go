package survey

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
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
		return constant(value.Value{})
	case *ast.TrueExpr:
		return constant(value.Bool(true))
	case *ast.FalseExpr:
		return constant(value.Bool(false))
	case *ast.NumberExpr:
		return constant(value.Number(syntax.Number(e.Value)))
	case *ast.StringExpr:
		return constant(value.String(e.Value))
	case *ast.Comma3Expr:
		return w.active.varargs.at(0)
	case *ast.IdentExpr:
		return w.variable(e)
	case *ast.AttrGetExpr:
		return w.attribute(e, false)
	case *ast.FuncCallExpr:
		return w.callExpr(e).at(0)
	case *ast.FunctionExpr:
		return set{{kind: function, closure: &closure{source: w.active.source.File.ByExpr[e], loaded: w.active.loaded, outer: w.active}}}
	case *ast.LogicalOpExpr:
		left, goesOn := w.expr(e.Lhs), e.Operator == "and"
		if !left.may(goesOn) {
			return left
		}
		return w.union(left.where(!goesOn), w.expr(e.Rhs))
	case *ast.UnaryNotOpExpr:
		if operand := w.expr(e.Expr); operand.may(true) != operand.may(false) {
			return constant(value.Bool(operand.may(false)))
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
	if v := w.active.local(name); v != nil {
		for a := w.active; a != nil; a = a.outer {
			if s, ok := a.locals[v]; ok {
				return s
			}
		}
		return only(anything)
	}
	w.left -= len(name.Value) / maxKeyBytes
	if v, isGlobal := w.active.outerValue(name); !isGlobal || !v.IsNil() {
		return constant(v)
	}
	if w.frozen && !w.active.chunk().Env.IsDefined(name.Value) {
		if w.active.source.File.Probes[name] {
			return constant(value.Value{})
		}
		w.finding(&w.report.UndefinedGlobals, name.Value, name.Line())
	}
	return only(anything)
}

func (w *walk) compare(operator string, left, right set) set {
	a, b := left.constant(), right.constant()
	if (operator == "==" || operator == "~=") && (isScalar(a) || isScalar(b)) {
		if !a.IsNone() && !b.IsNone() {
			return constant(value.Bool(a.RawEqual(b) == (operator == "==")))
		}
		return only(reading)
	}
	x, leftNumber := a.Number()
	y, rightNumber := b.Number()
	if leftNumber && rightNumber {
		holds := operator[0] == '<' && x < y || operator[0] == '>' && x > y || len(operator) == 2 && x == y
		return constant(value.Bool(holds))
	}
	w.escape(left, right)
	return only(reading)
}

// isScalar reports whether comparing v for equality never runs a metamethod.
func isScalar(v value.Value) bool {
	return !v.IsNone() && !v.IsTable() && v.Type() != "userdata"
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
			joined = w.union(joined, constant(value.String(a+b)))
		}
	}
	return joined
}

func text(v value.Value) (string, bool) {
	if n, ok := v.Number(); ok {
		return value.NumberText(n), true
	}
	return v.Text()
}
