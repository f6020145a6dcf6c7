package compile

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// expression compiles e for one value.
func (u *unit) expression(e ast.Expr) operand {
	u.operands++
	defer func() { u.operands-- }()
	u.size = max(u.size, u.callBase())
	switch e := e.(type) {
	case *ast.TrueExpr:
		return known(value.Bool(true))
	case *ast.FalseExpr:
		return known(value.Bool(false))
	case *ast.NumberExpr:
		return known(value.Number(syntax.Number(e.Value)))
	case *ast.StringExpr:
		return u.text(e.Value)
	case *ast.IdentExpr:
		if v := u.source.File.Uses[e]; v != nil {
			return u.readVariable(v)
		}
		return u.readGlobal(e)
	case *ast.AttrGetExpr:
		object, key := u.pair(e.Object, e.Key)
		return u.index(object, key, e.Line())
	case *ast.FuncCallExpr, *ast.Comma3Expr:
		return u.values(e, 1)[0]
	case *ast.TableExpr:
		return u.table(e)
	case *ast.FunctionExpr:
		return u.newClosure(e, nil)
	case *ast.LogicalOpExpr:
		return u.logical(e)
	case *ast.UnaryNotOpExpr:
		return not(u.expression(e.Expr))
	case *ast.RelationalOpExpr:
		return u.comparison(e)
	case *ast.ArithmeticOpExpr:
		return u.arithmetic(e)
	case *ast.UnaryMinusOpExpr:
		return u.negation(u.expression(e.Expr), e.Line())
	case *ast.UnaryLenOpExpr:
		return u.length(u.expression(e.Expr), e.Line())
	case *ast.StringConcatOpExpr:
		return u.concat(e)
	}
	return operand{}
}

// values compiles a call or ... for so many values.
func (u *unit) values(e ast.Expr, count int) []operand {
	if call, ok := e.(*ast.FuncCallExpr); ok {
		return u.call(call, count, false)
	}
	return u.readVarargs(count)
}

//go:noinline
func (u *unit) length(o operand, line int) operand {
	if text, ok := o.value.Text(); ok {
		return known(value.Int(len(text)))
	}
	if table, ok := o.value.Table(); ok && table.Frozen() && table.Metatable() == nil {
		return known(value.Int(table.Len()))
	}
	return computedBy(&length{of: o, site: u.site(line)})
}

type length struct {
	of   operand
	site *vm.Site
}

//go:noinline
func (n *length) eval() eval {
	in, site := inputOf(n.of), n.site
	return func(t *vm.Thread, r value.Frame) Value {
		v := in.get(t, r)
		if v.IsTable() && v.AsTable().Metatable() == nil {
			return value.Int(v.AsTable().Len())
		}
		return lengthOf(t, r, v, site)
	}
}

func lengthOf(t *vm.Thread, r value.Frame, v Value, site *vm.Site) Value {
	if text, ok := v.Text(); ok {
		return value.Int(len(text))
	}
	t.EnterFrom(site, r)
	v = t.Length(v)
	t.Leave()
	return v
}

//go:noinline
func (u *unit) concat(e *ast.StringConcatOpExpr) operand {
	parts := scope.ConcatOperands(e)
	for _, part := range parts {
		u.pushEarly(u.expression(part))
	}
	operands := u.pop(len(parts))
	if text, ok := joinConstants(operands); ok {
		return u.text(text)
	}
	inputs, site := inputsOf(operands), u.site(e.Line())
	return closure(func(t *vm.Thread, r value.Frame) Value {
		var few [fewValues]Value
		values := appendInputs(few[:0], inputs, t, r)
		t.EnterFrom(site, r)
		v := t.Concat(values)
		t.Leave()
		return v
	})
}

// joinConstants joins only what the meter charges nothing for.
func joinConstants(operands []operand) (string, bool) {
	text := ""
	for _, o := range operands {
		if _, isName := o.name(); !isName && !(o.isNumber() && vm.IsSmallWhole(o.value.Float())) {
			return "", false
		}
		text += o.value.String()
		if len(text) > value.ShortText {
			return "", false
		}
	}
	return text, true
}
