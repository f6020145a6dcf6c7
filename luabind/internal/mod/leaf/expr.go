package leaf

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// expr compiles e for exactly one value.
func (u *unit) expr(e ast.Expr) operand {
	o := u.dispatch(e)
	text, _ := o.text()
	u.step(text)
	return o
}

func (u *unit) dispatch(e ast.Expr) operand {
	switch e := e.(type) {
	case *ast.TrueExpr:
		return known(value.Bool(true))
	case *ast.FalseExpr:
		return known(value.Bool(false))
	case *ast.NumberExpr:
		return known(value.Number(syntax.Number(e.Value)))
	case *ast.StringExpr:
		return u.literal(e.Value)
	case *ast.Comma3Expr:
		return u.adjust(u.active.varargs, 1)[0]
	case *ast.IdentExpr:
		return u.name(e)
	case *ast.AttrGetExpr:
		object, key := u.pair(e.Object, e.Key)
		return u.index(object, key, e.Line())
	case *ast.FuncCallExpr:
		return u.adjust(u.callExpr(e, one), 1)[0]
	case *ast.FunctionExpr:
		return operand{form: function, closure: &closure{e, u.active.fn, u.active.names, u.active}}
	case *ast.TableExpr:
		return u.table(e)
	case *ast.LogicalOpExpr:
		return u.logical(e)
	case *ast.UnaryNotOpExpr:
		return u.not(u.expr(e.Expr))
	case *ast.RelationalOpExpr:
		left, right := u.pair(e.Lhs, e.Rhs)
		return u.compare(e.Operator, left, right, e.Line())
	case *ast.ArithmeticOpExpr:
		left, right := u.pair(e.Lhs, e.Rhs)
		return u.arithmetic(e.Operator[0], left, right, e.Line())
	case *ast.UnaryMinusOpExpr:
		return u.negate(u.expr(e.Expr), e.Line())
	case *ast.UnaryLenOpExpr:
		return u.length(u.expr(e.Expr), e.Line())
	case *ast.StringConcatOpExpr:
		return u.concat(e)
	}
	return operand{}
}

func (u *unit) pair(first, second ast.Expr) (a, b operand) {
	a = u.expr(first)
	u.hold(&a)
	b = u.expr(second)
	u.release(1)
	return a, b
}

func (u *unit) name(e *ast.IdentExpr) operand {
	if v := u.active.names.Uses[e]; v != nil {
		return u.active.lookUp(v)
	}
	u.step(e.Value)
	if v, ok := sandbox.Upvalue(u.active.fn, e.Value); ok {
		return known(u.intern(v))
	}
	if v := u.env.Globals().RawGetString(e.Value); v != lua.LNil {
		return known(u.intern(v))
	}
	return u.interpreted(u.fallback(e.Line(), "", "return "+e.Value), nil)
}

// arity is how many of a call's results are wanted.
type arity bool

const (
	one arity = false
	all arity = true
)

// list compiles a list of expressions. If all results are wanted, the last operand may be open.
func (u *unit) list(exprs []ast.Expr, last arity) []operand {
	ops := make([]operand, len(exprs))
	for i, e := range exprs {
		if i < len(exprs)-1 || last == one || !scope.Spreads(e) {
			ops[i] = u.expr(e)
			u.hold(&ops[i])
			continue
		}
		rest := u.active.varargs
		if call, ok := e.(*ast.FuncCallExpr); ok {
			rest = u.callExpr(call, all)
		}
		u.release(i)
		if i+len(rest) > maxRegisters {
			u.refuse("a list of values is too long; put them in a table")
		}
		return append(ops[:i], rest...)
	}
	u.release(len(ops))
	return ops
}

// exactly compiles a list of expressions for n values.
func (u *unit) exactly(n int, exprs []ast.Expr) []operand {
	return u.adjust(u.list(exprs, n > len(exprs)), n)
}

func isOpen(ops []operand) bool { return len(ops) > 0 && ops[len(ops)-1].open }

// adjust makes a list n long, as Lua does: it pads with nil, and computes what it drops.
func (u *unit) adjust(ops []operand, n int) []operand {
	kept := make([]operand, n)
	copy(kept, ops)
	settled := 0
	settleKept := func(end int) {
		for ; settled < end; settled++ {
			kept[settled] = u.settle(kept[settled])
		}
	}
	for _, dropped := range ops[min(n, len(ops)):] {
		if dropped.form == computed {
			settleKept(n)
			u.discard(dropped)
		}
	}
	if last := len(ops) - 1; isOpen(ops) && last < n {
		settleKept(last)
		u.spread(ops[last].eval, kept[last:])
	}
	return kept
}

// spread runs an open call and puts its results in registers.
func (u *unit) spread(call eval, into []operand) {
	first, n := int(u.reserve(len(into))), len(into)
	for i := range into {
		into[i] = inRegister(uint8(first + i))
	}
	u.emit(func(next eval) eval {
		return func(f *Frame) value.Value {
			v, regs := call(f), f.regs[first:first+n]
			clear(regs)
			if v.IsNone() {
				copy(regs, f.results)
			} else {
				regs[0] = v
			}
			return next(f)
		}
	})
}

// pack makes one operand of a list: an open one, unless the list has exactly one value.
func (u *unit) pack(ops []operand) operand {
	if len(ops) == 1 {
		return ops[0]
	}
	if len(ops) == 0 {
		return operand{form: computed, open: true, eval: func(f *Frame) value.Value {
			f.results = f.results[:0]
			return value.None()
		}}
	}
	values := u.gather(ops)
	return operand{form: computed, open: true, eval: func(f *Frame) value.Value { return f.give(values.load(f), all) }}
}

// give returns the results of a call as an operand's eval does.
func (f *Frame) give(results []value.Value, want arity) value.Value {
	switch {
	case len(results) == 1 || len(results) > 1 && want == one:
		return results[0]
	case want == one:
		return value.Value{}
	}
	f.results = append(f.results[:0], results...)
	return value.None()
}

// gathered is a list of operands, and the row of registers that it is computed into.
type gathered struct {
	inputs []input
	first  int
}

func (u *unit) gather(ops []operand) *gathered {
	g := &gathered{first: int(u.reserve(len(ops)))}
	for _, o := range ops {
		g.inputs = append(g.inputs, u.input(o))
	}
	return g
}

// load computes the list. The result is valid until the next operand is computed.
func (g *gathered) load(f *Frame) []value.Value {
	row := f.regs[g.first:][:len(g.inputs)]
	for i, in := range g.inputs {
		row[i] = in.get(f)
	}
	return f.expand(row)
}

// expand replaces a None at the end of values with the results that it stands for.
func (f *Frame) expand(values []value.Value) []value.Value {
	last := len(values) - 1
	if last < 0 || !values[last].IsNone() {
		return values
	}
	f.expanded = append(append(f.expanded[:0], values[:last]...), f.results...)
	return f.expanded
}
