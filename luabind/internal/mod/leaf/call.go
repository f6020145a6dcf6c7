package leaf

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// callExpr compiles a call. Even if one result is wanted, it may return any number.
func (u *unit) callExpr(e *ast.FuncCallExpr, want arity) []operand {
	if u.step(e.Method); e.Func != nil {
		return u.call(u.expr(e.Func), nil, e, want)
	}
	receiver := u.expr(e.Receiver)
	if receiver.form == context {
		u.refuse("it calls c:%s, which only a task can do; make it a bt.task", e.Method)
	}
	if !receiver.symbolic() && !mayBeFrozenTable(receiver) {
		return []operand{u.method(receiver, e, want)}
	}
	receiver = u.snapshot(receiver)
	return u.call(u.index(receiver, u.literal(e.Method), e.Line()), []operand{receiver}, e, want)
}

func mayBeFrozenTable(o operand) bool {
	choices := o.choices()
	return choices != nil && slices.ContainsFunc(choices(), func(v value.Value) bool { return v.Mirror() != nil })
}

// call compiles the arguments of e, which follow self, and the call of callee with them.
func (u *unit) call(callee operand, self []operand, e *ast.FuncCallExpr, want arity) []operand {
	target := u.closureOf(callee)
	last := all
	if target != nil && !target.source.ParList.HasVargs {
		last = len(target.source.ParList.Names) > len(self)+len(e.Args)
	}
	u.hold(&callee)
	args := slices.Concat(self, u.list(e.Args, last))
	u.release(1)
	u.block.cost++

	if target != nil {
		return u.inline(target, args, want, u.callSite(e))
	}
	if results, ok := u.builtin(callee, args, e, want); ok {
		return results
	}
	if fn, ok := callee.value.Boxed().(*lua.LFunction); ok && u.binding.Func(fn) != nil {
		return []operand{u.hostFunction(u.binding.Func(fn), callee, args, e, want)}
	}
	if targets, ok := u.targets(callee); ok {
		return []operand{u.choose(callee, targets, args, e, want)}
	}
	return []operand{u.interpretedCall(callee, args, e, want)}
}

func (u *unit) callSite(e *ast.FuncCallExpr) *place {
	site := u.place(e.Line())
	site.tail = u.active.tailCall == e
	return site
}

// closureOf returns nil unless o is one known Lua function.
func (u *unit) closureOf(o operand) *closure {
	if fn, ok := o.value.Boxed().(*lua.LFunction); ok && u.env.Builtin(fn) == "" {
		return u.loaded(fn)
	}
	return o.closure
}

func (u *unit) interpretedCall(callee operand, args []operand, e *ast.FuncCallExpr, want arity) operand {
	values, slow := u.gather(append([]operand{callee}, args...)), u.callFallback(e, args...)
	return operand{form: computed, open: want == all, eval: func(f *Frame) value.Value {
		return f.give(slow.results(f, values.load(f)...), want)
	}}
}

func (u *unit) hostFunction(fn *host.Func, callee operand, args []operand, e *ast.FuncCallExpr, want arity) operand {
	values, slow := u.gather(args), u.callFallback(e, args...)
	return operand{form: computed, open: want == all, eval: func(f *Frame) value.Value {
		args := values.load(f)
		f.Volatile = true
		results, ok, err := fn.Call(f.Caller, args)
		if err != nil {
			slow.raise(err)
		}
		if !ok {
			results = slow.call(f, callee.value, args...)
		}
		return f.give(results, want)
	}}
}

// targets lists the functions that callee may be, if it is sure to be one of a few Lua functions,
// or nil or false.
func (u *unit) targets(callee operand) (targets []value.Value, ok bool) {
	if callee.among == nil {
		return nil, false
	}
	for _, v := range callee.among() {
		if u.closureOf(known(v)) != nil {
			targets = append(targets, v)
		} else if v.Kind() >= value.KindTable {
			return nil, false
		}
	}
	return targets, len(targets) > 0
}

// choose inlines each function that callee may be, as in STATES[bb.state](bb, c).
func (u *unit) choose(callee operand, targets []value.Value, args []operand, e *ast.FuncCallExpr, want arity) operand {
	if isOpen(args) {
		most := len(args)
		for _, target := range targets {
			params := u.closureOf(known(target)).source.ParList
			if params.HasVargs {
				return u.interpretedCall(callee, args, e, want)
			}
			most = max(most, len(params.Names))
		}
		u.hold(&callee)
		args = u.adjust(args, most)
		u.release(1)
	}
	chosen := u.input(u.snapshot(callee))
	for i, arg := range args {
		args[i] = u.snapshot(arg)
	}
	bodies, open, mark := make([]eval, len(targets)), false, u.top
	u.nested(func() {
		for i, target := range targets {
			u.top = mark // only one of them runs
			result := u.lazily(func() operand {
				results := u.inline(u.closureOf(known(target)), args, want, u.callSite(e))
				return u.pack(results)
			})
			bodies[i], open = u.eval(result), open || result.open
		}
	})
	slow := u.callFallback(e)
	return operand{form: computed, open: open, eval: func(f *Frame) value.Value {
		fn := chosen.get(f)
		for i, target := range targets {
			if fn.Is(target) {
				return bodies[i](f)
			}
		}
		if i := slices.IndexFunc(targets, fn.RawEqual); i >= 0 {
			return bodies[i](f)
		}
		return f.give(slow.call(f, fn), one) // it cannot be called, and the interpreter says so
	}}
}
