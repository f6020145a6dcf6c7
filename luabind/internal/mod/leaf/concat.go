package leaf

import (
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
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
	slow, values := u.fallback(e.Line(), strings.Join(params, ", "), "return "+strings.Join(params, " .. ")), u.gather(parts)
	return computedBy(func(f *Frame) value.Value {
		var few [8]string
		operands, texts := values.load(f), few[:0]
		for _, v := range operands {
			text, ok := textOf(v)
			if !ok {
				return slow.run(f, operands...)
			}
			texts = append(texts, text)
		}
		text, err := f.VM.Join(texts)
		if err != nil {
			slow.raise(err)
		}
		return value.String(text)
	})
}

// textOf returns what a string or a number adds to a `..`.
func textOf(v value.Value) (string, bool) {
	if n, ok := v.Number(); ok {
		return sandbox.NumberText(n), true
	}
	return v.Text()
}

// toString compiles tostring, which is quick for a string or a number.
func (u *unit) toString(callee, o operand, e *ast.FuncCallExpr) operand {
	in, slow := u.input(o), u.callFallback(e, o)
	return computedBy(func(f *Frame) value.Value {
		v := in.get(f)
		if n, ok := v.Number(); ok {
			return value.String(sandbox.NumberText(n))
		}
		if v.Kind() == value.KindString {
			return v
		}
		return f.give(slow.call(f, callee.value, v), one)
	})
}

// joined joins constant strings and numbers, if the result is short.
func joined(parts []operand) (string, bool) {
	result := ""
	for _, part := range parts {
		text, ok := textOf(part.value)
		if !ok || len(result)+len(text) > maxFoldedBytes {
			return "", false
		}
		result += text
	}
	return result, true
}
