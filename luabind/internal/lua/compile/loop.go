package compile

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// The chain of a loop's body ends with one of two signals. Anything else ends the function.
func passEnded() Value { return value.Signal(vm.FirstFreeSignal) }
func broke() Value     { return value.Signal(vm.FirstFreeSignal + 1) }

func givePassEnded(*vm.Thread, value.Frame) Value { return passEnded() }
func giveBreak(*vm.Thread, value.Frame) Value     { return broke() }

func isLoopSignal(v Value) bool { return v == passEnded() || v == broke() }

// loop is what the closures of all loops read.
type loop struct {
	body, after eval
	steps       int
	site        *vm.Site
}

// leave goes on after a pass that did not come to its end.
func (l *loop) leave(outcome Value, t *vm.Thread, r value.Frame) Value {
	if outcome != broke() {
		return outcome
	}
	return run(l.after, t, r)
}

// emitLoop compiles a loop whose state lies in registers. start does all the passes that are left,
// and what follows them. advance, if it is given, moves the state on after a pass that was resumed.
func (u *unit) emitLoop(s ast.Stmt, l *loop, start eval, advance func(r value.Frame), pass func()) {
	l.steps, l.site = u.plan.passSteps[s], u.site(s.Line())
	u.loop = &enclosure{outer: u.loop, resume: func(t *vm.Thread, r value.Frame, outcome Value) Value {
		if outcome == broke() {
			return l.after(t, r)
		}
		if advance != nil {
			advance(r)
		}
		return start(t, r)
	}}
	const closuresOfALoop = 3
	u.cutIfLong()
	u.deepen(closuresOfALoop)
	outer, own, cuts := u.starter, &starter{height: u.height}, u.cuts
	u.starter = own
	body := u.nested(func() { u.scoped(pass) })
	u.loop, u.height, u.starter = u.loop.outer, own.height, outer
	u.emit(func(next eval) eval {
		l.body, l.after = own.whole(body.then(givePassEnded), cuts), next
		return start
	})
}

//go:noinline
func (l *loop) endless() eval {
	return func(t *vm.Thread, r value.Frame) Value {
		for {
			spend(t, l.steps, l.site)
			if outcome := l.body(t, r); outcome != passEnded() {
				return l.leave(outcome, t, r)
			}
		}
	}
}

func (u *unit) whileLoop(s *ast.WhileStmt) {
	l := &loop{}
	u.emitLoop(s, l, l.endless(), nil, func() {
		c := u.condition(s.Condition)
		u.emit(func(next eval) eval { return c.branch(next, giveBreak) })
		u.block.ended = c.isKnown() && !c.holds
		u.statements(s.Stmts)
	})
}

func (u *unit) repeatLoop(s *ast.RepeatStmt) {
	l := &loop{}
	u.emitLoop(s, l, l.endless(), nil, func() {
		u.statements(s.Stmts)
		if !u.block.ended {
			c := u.condition(s.Condition)
			u.emit(func(next eval) eval { return c.branch(giveBreak, next) })
		}
	})
}

// counting is a numeric for. Its index is in a register, and its limit and step in registers or constants.
type counting struct {
	loop
	index       int
	limit, step input
}

func (u *unit) numericFor(s *ast.NumberForStmt) {
	exprs := []ast.Expr{s.Init, s.Limit, s.Step}
	if s.Step == nil {
		exprs[2] = &ast.NumberExpr{Value: "1"}
	}
	for _, e := range exprs {
		u.pushEarly(u.expression(e))
	}
	bounds := u.pop(len(exprs))
	first := u.reserve(len(bounds))
	u.emit(startCounting(inputsOf(bounds), first, u.site(s.Line())))
	for i, o := range bounds {
		if i == 0 || !o.isNumber() {
			bounds[i] = register(first + i)
		}
		u.push(bounds[i])
		u.top().number = true
	}
	l := &counting{index: first, limit: inputOf(bounds[1]), step: inputOf(bounds[2])}
	advance := func(r value.Frame) { r.At(l.index).SetFloat(r.At(l.index).Float() + l.step.get(nil, r).Float()) }
	u.emitLoop(s, &l.loop, l.start(), advance, func() {
		u.declare(u.source.File.Declared[s][0], u.reserve(1), operand{form: inRegister, register: first, stable: true})
		u.statements(s.Stmts)
	})
	u.pop(len(bounds))
}

// startCounting checks the bounds of a numeric for, and puts them in the registers from first on.
//
//go:noinline
func startCounting(bounds []input, first int, site *vm.Site) link {
	return func(next eval) eval {
		return func(t *vm.Thread, r value.Frame) Value {
			start, limit, step := bounds[0].get(t, r), bounds[1].get(t, r), bounds[2].get(t, r)
			if !start.IsNumber() || !limit.IsNumber() || !step.IsNumber() {
				refuseBounds(t, site, start, limit)
			}
			// Lua steps back and forth, which can round.
			*r.At(first) = value.Number(start.Float() - step.Float() + step.Float())
			*r.At(first + 1), *r.At(first + 2) = limit, step
			return next(t, r)
		}
	}
}

func refuseBounds(t *vm.Thread, site *vm.Site, start, limit Value) {
	t.Enter(site)
	switch {
	case !start.IsNumber():
		t.Raisef("'for' initial value must be a number")
	case !limit.IsNumber():
		t.Raisef("'for' limit must be a number")
	}
	t.Raisef("'for' step must be a number")
}

//go:noinline
func (l *counting) start() eval {
	return func(t *vm.Thread, r value.Frame) Value {
		index := r.At(l.index)
		limit, step := l.limit.get(t, r).Float(), l.step.get(t, r).Float()
		if step > 0 {
			for i := index.Float(); i <= limit; i += step {
				index.SetFloat(i)
				spend(t, l.steps, l.site)
				if outcome := l.body(t, r); outcome != passEnded() {
					return l.leave(outcome, t, r)
				}
			}
			return l.after(t, r)
		}
		for i := index.Float(); i >= limit; i += step {
			index.SetFloat(i)
			spend(t, l.steps, l.site)
			if outcome := l.body(t, r); outcome != passEnded() {
				return l.leave(outcome, t, r)
			}
		}
		return l.after(t, r)
	}
}
