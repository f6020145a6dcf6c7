package leaf

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
)

// closure is a Lua function whose source is known.
type closure struct {
	source *ast.FunctionExpr
	fn     *lua.LFunction // the function itself, or the loaded one that it lies in
	names  *scope.Names
	outer  *activation // nil for a loaded function
}

func (c *closure) file() string { return c.fn.Proto.SourceName }

// loaded returns nil for a Go function.
func (c *Compiler) loaded(fn *lua.LFunction) *closure {
	source := c.env.Source(fn)
	if source == nil {
		return nil
	}
	return &closure{source: source, fn: fn, names: c.names.Resolve(source)}
}

// activation is one inlined call.
type activation struct {
	*closure
	caller  *activation
	site    *place // nil for the leaf itself
	depth   int
	locals  map[*scope.Variable]operand
	varargs []operand
	loop    *loop // the innermost

	want     arity
	tailCall *ast.FuncCallExpr // of the return statement in hand
	body     *block
	forks    bool      // it returns from inside a branch or a loop
	open     bool      // and there with other than one result
	results  []operand // if it does not fork
}

func (a *activation) lookUp(v *scope.Variable) operand {
	for ; ; a = a.outer {
		if o, ok := a.locals[v]; ok {
			return o
		}
	}
}

// inline compiles a call to c in place. A body that returns only at its end joins the caller's
// block, and what is known of its results stays known.
func (u *unit) inline(c *closure, args []operand, want arity, site *place) []operand {
	a := &activation{closure: c, caller: u.active, site: site, want: want, locals: map[*scope.Variable]operand{}}
	u.checkDepth(a)
	if c.names.ArgLine != 0 {
		u.active, u.line = a, c.names.ArgLine
		u.refuse("it uses the table `arg`; write `...`")
	}
	u.pass(a, args)

	line := u.line
	u.active = a
	u.nested(func() {
		a.body = u.block
		u.statements(c.source.Stmts)
		if !a.body.ended {
			u.finish(nil)
		}
	})
	u.active, u.line = a.caller, line

	if a.forks {
		return []operand{{form: computed, eval: a.body.then(nil), open: a.open}}
	}
	for _, l := range a.body.links {
		u.emit(l)
	}
	u.block.cost += a.body.cost
	return a.results
}

func (u *unit) checkDepth(a *activation) {
	for outer := a.caller; outer != nil; outer = outer.caller {
		if outer.source == a.source && outer.fn == a.fn && outer.outer == a.outer {
			u.refuse("it calls a function that calls itself; write a loop")
		}
		a.depth++
	}
	if a.depth > maxInlineDepth {
		u.refuse("its helpers call each other more than %d deep; flatten them", maxInlineDepth)
	}
}

// pass binds the parameters of a.
func (u *unit) pass(a *activation, args []operand) {
	params := a.names.Declared[a.source]
	count := len(params)
	if a.source.ParList.HasVargs {
		if isOpen(args) {
			u.refuse("all the results of a call go to a function that takes `...`; put the call in parentheses")
		}
		count = max(count, len(args))
	}
	args = u.adjust(args, count)

	caller := u.active
	u.active = a
	for i, arg := range args {
		switch {
		case i >= len(params):
			a.varargs = append(a.varargs, u.snapshot(arg))
		case arg.variable != nil && !arg.variable.captured && !params[i].Varies() && !params[i].Captured:
			a.locals[params[i]] = arg // nothing can change it during the call
		default:
			u.declare(params[i], arg)
		}
	}
	u.active = caller
}

func (u *unit) leave(s *ast.ReturnStmt) {
	if len(s.Exprs) == 1 && scope.Spreads(s.Exprs[0]) {
		u.active.tailCall, _ = s.Exprs[0].(*ast.FuncCallExpr)
	}
	u.finish(u.list(s.Exprs, u.active.want))
}

// finish returns from the function in hand.
func (u *unit) finish(results []operand) {
	a := u.active
	if a.want == one {
		results = u.adjust(results, 1)
	}
	if u.block == a.body && !a.forks {
		a.results = results
	} else {
		packed := u.pack(results)
		result := u.eval(packed)
		a.forks, a.open = true, a.open || packed.open
		u.emit(func(eval) eval { return result })
	}
	u.block.ended = true
}
