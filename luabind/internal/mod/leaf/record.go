package leaf

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// maxEscapes is how often a leaf is compiled again before all its tables are made real.
const maxEscapes = 4

// fields is a table that is never made, because the leaf only reads it by constant keys. Every
// constructor starts as one. If it turns out to be needed as a value, it has escaped: the compiler
// panics with it, and starts again.
type fields struct {
	source *ast.TableExpr
	items  []operand
	named  map[string]operand
}

// mayStayUnmade reports whether a constructor has only names as keys, and has not escaped.
func (u *unit) mayStayUnmade(e *ast.TableExpr) bool {
	return len(u.escaped) < maxEscapes && !slices.Contains(u.escaped, e) && !slices.ContainsFunc(e.Fields, func(field *ast.Field) bool {
		_, isText := field.Key.(*ast.StringExpr)
		return field.Key != nil && !isText
	})
}

// record compiles a constructor into fields.
func (u *unit) record(e *ast.TableExpr) operand {
	r := &fields{source: e, named: map[string]operand{}}
	for i, field := range e.Fields {
		key, isNamed := field.Key.(*ast.StringExpr)
		values := u.list([]ast.Expr{field.Value}, arity(!isNamed && i == len(e.Fields)-1))
		if isOpen(values) {
			panic(r)
		}
		for _, v := range values {
			if isNamed {
				r.named[key.Value] = u.snapshot(v)
			} else {
				r.items = append(r.items, u.snapshot(v))
			}
		}
	}
	return operand{form: record, fields: r}
}

func (r *fields) get(key operand) operand {
	if key.form != constant {
		panic(r)
	}
	if name, ok := key.text(); ok {
		return r.named[name]
	}
	if n, ok := key.number(); ok && isPosition(n, len(r.items)) {
		return r.items[int(n)-1]
	}
	return operand{}
}

func isPosition(n float64, count int) bool {
	return n >= 1 && n <= float64(count) && n == float64(int(n))
}

// length is `#`, which is known if the last item is sure not to be nil.
func (r *fields) length() operand {
	if len(r.items) > 0 {
		if truth, _ := r.items[len(r.items)-1].truth(); !truth {
			panic(r)
		}
	}
	return known(value.Number(float64(len(r.items))))
}

// passes lists what ipairs gives, if no item is nil.
func (r *fields) passes() (passes [][]operand) {
	for i, item := range r.items {
		passes = append(passes, []operand{known(value.Number(float64(i + 1))), item})
	}
	return passes
}
