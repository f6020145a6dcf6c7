package leaf

import (
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/sandbox"
	"github.com/btlua/btlua/luabind/internal/survey/scope"
	"github.com/btlua/btlua/luabind/internal/value"
)

// table compiles a constructor. The interpreter makes the table, from values computed here.
func (u *unit) table(e *ast.TableExpr) operand {
	if u.mayStayUnmade(e) {
		return u.record(e)
	}
	var exprs []ast.Expr
	var params, fields []string
	param := func(e ast.Expr) string {
		exprs, params = append(exprs, e), append(params, fmt.Sprint("v", len(params)))
		return params[len(params)-1]
	}
	last := one
	for i, field := range e.Fields {
		switch key, isText := field.Key.(*ast.StringExpr); {
		case isText && value.IsName(key.Value):
			fields = append(fields, `["`+key.Value+`"] = `+param(field.Value))
		case field.Key != nil:
			fields = append(fields, "["+param(field.Key)+"] = "+param(field.Value))
		case i == len(e.Fields)-1 && scope.Spreads(field.Value):
			exprs, params, fields, last = append(exprs, field.Value), append(params, "..."), append(fields, "..."), all
		default:
			fields = append(fields, param(field.Value))
		}
	}
	if len(exprs) > maxOperands {
		u.refuse("it builds a large table each time that it runs; build it outside the leaf")
	}
	return u.interpreted(u.fallback(e.Line(), strings.Join(params, ", "), "return { "+strings.Join(fields, ", ")+" }"), u.list(exprs, last))
}

// concat compiles a chain of `..`, which the interpreter joins in one step.
func (u *unit) concat(e *ast.StringConcatOpExpr) operand {
	exprs := []ast.Expr{e}
	for link, ok := e, true; ok; link, ok = link.Rhs.(*ast.StringConcatOpExpr) {
		exprs = append(exprs[:len(exprs)-1], link.Lhs, link.Rhs)
	}
	if len(exprs) > maxOperands {
		u.refuse("it joins more than %d strings at once; split the expression", maxOperands)
	}
	parts := u.list(exprs, one)
	if text, ok := joined(parts); ok {
		return u.literal(text)
	}
	params := parameters(len(parts))
	return u.interpreted(u.fallback(e.Line(), strings.Join(params, ", "), "return "+strings.Join(params, " .. ")), parts)
}

// joined joins constant strings and numbers, if the result is short.
func joined(parts []operand) (string, bool) {
	result := ""
	for _, part := range parts {
		text, ok := part.text()
		if n, isNumber := part.number(); isNumber {
			text, ok = sandbox.NumberText(n), true
		}
		if !ok || len(result)+len(text) > maxFoldedBytes {
			return "", false
		}
		result += text
	}
	return result, true
}
