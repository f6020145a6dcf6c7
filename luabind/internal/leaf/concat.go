package leaf

import (
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/sandbox"
)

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
