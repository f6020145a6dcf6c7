package leaf

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// stepsPerInstruction is how many compiled steps of a loop are charged as one instruction. They take
// less time than that one does in the interpreter.
const stepsPerInstruction = 4

// The body of a loop ends with one of these marks, or with the result of a return statement.
var (
	again = value.String("again")
	broke = value.String("broke")
)

// loop is a loop while its body is compiled.
type loop struct {
	exit eval // where break goes; for an unrolled loop, known once the links are joined
}

func (u *unit) breakLoop() {
	l := u.active.loop
	u.emit(func(eval) eval { return l.exit })
	u.block.ended = true
}

// body is the compiled body of a loop.
type body struct {
	run  eval
	cost int // of a whole pass
	at   *place
}

func (u *unit) loopBody(line int, compile func()) *body {
	outer := u.active.loop
	u.active.loop = &loop{exit: always(broke)}
	u.loops++
	b := u.nested(compile)
	u.loops--
	u.active.loop = outer
	return &body{b.then(always(again)), 1 + b.cost/stepsPerInstruction, u.place(line)}
}

// pass runs the body once. Unless that gives the mark again, the loop ends with after.
func (b *body) pass(f *Frame) value.Value {
	v := b.run(f)
	if v.Is(again) {
		if err := f.VM.Spend(b.cost); err != nil {
			b.at.raise(err)
		}
	}
	return v
}

// after goes on from a loop that has ended with v.
func after(f *Frame, v value.Value, next eval) value.Value {
	if v.Is(again) || v.Is(broke) {
		return next(f)
	}
	return v
}

func (u *unit) while(s *ast.WhileStmt) {
	u.forever(u.loopBody(s.Line(), func() {
		if !u.breakIf(u.not(u.expr(s.Condition))) {
			u.statements(s.Stmts)
		}
	}))
}

func (u *unit) repeat(s *ast.RepeatStmt) {
	u.forever(u.loopBody(s.Line(), func() {
		if u.statements(s.Stmts); !u.block.ended {
			u.line = s.Condition.Line()
			u.breakIf(u.expr(s.Condition))
		}
	}))
}

// breakIf reports whether the condition always holds.
func (u *unit) breakIf(condition operand) bool {
	truth, ok := condition.truth()
	if !ok {
		u.fork(condition, u.nested(u.breakLoop), &block{})
	} else if truth {
		u.breakLoop()
	}
	return ok && truth
}

//go:noinline
func (u *unit) forever(b *body) {
	u.emit(func(next eval) eval {
		return func(f *Frame) value.Value {
			for {
				if v := b.pass(f); !v.Is(again) {
					return after(f, v, next)
				}
			}
		}
	})
}

func (u *unit) numericFor(s *ast.NumberForStmt) {
	exprs := []ast.Expr{s.Init, s.Limit, s.Step}
	if s.Step == nil {
		exprs[2] = &ast.NumberExpr{Value: "1"}
	}
	bounds := u.list(exprs, one)
	if passes, ok := u.countedPasses(bounds); ok {
		u.unroll(s, s.Stmts, passes)
		return
	}
	first, last, stride := u.input(bounds[0]), u.input(bounds[1]), u.input(bounds[2])
	convert := u.fallback(s.Line(), "a, b, c", "for _ = a, b, c do break end return a + 0, b + 0, c + 0")
	counter := u.reserve(1)
	b := u.loopBody(s.Line(), func() {
		u.declare(u.active.names.Declared[s][0], inRegister(counter))
		u.statements(s.Stmts)
	})
	u.emit(func(next eval) eval {
		return func(f *Frame) value.Value {
			x, y, z := first.get(f), last.get(f), stride.get(f)
			i, limit, ok := value.Numbers(x, y)
			step, stepOK := z.Number()
			if !ok || !stepOK {
				numbers := convert.results(f, x, y, z)
				i, limit, _ = value.Numbers(numbers[0], numbers[1])
				step, _ = numbers[2].Number()
			}
			v := again
			for i = i - step + step; within(i, limit, step) && v.Is(again); i += step {
				f.regs[counter] = value.Number(unsigned(i))
				v = b.pass(f)
			}
			return after(f, v, next)
		}
	})
}

func within(i, limit, step float64) bool { return step > 0 && i <= limit || step <= 0 && i >= limit }

// countedPasses lists the passes of a short loop between constants. Like the interpreter, it
// starts one step back, which may round.
func (u *unit) countedPasses(bounds []operand) (passes [][]operand, ok bool) {
	i, limit, ok := value.Numbers(bounds[0].value, bounds[1].value)
	step, stepOK := bounds[2].number()
	if !ok || !stepOK {
		return nil, false
	}
	for i = i - step + step; within(i, limit, step); i += step {
		if len(passes) >= u.unrollRoom {
			return nil, false
		}
		passes = append(passes, []operand{known(value.Number(unsigned(i)))})
	}
	return passes, true
}

// unroll compiles a loop's body once for each pass, with its variables as constants.
func (u *unit) unroll(s ast.Stmt, stmts []ast.Stmt, passes [][]operand) {
	l, outer, room := &loop{}, u.active.loop, u.unrollRoom
	u.active.loop, u.unrollRoom, u.unrolled = l, room/max(len(passes), 1), true
	variables := u.active.names.Declared[s]
	copies := u.nested(func() {
		mark := u.top
		for i := 0; i < len(passes) && !u.block.ended; i++ {
			// The item of a record may be nil, where ipairs stops.
			if u.breakIf(u.equalsScalar(passes[i][len(passes[i])-1], value.Value{})) {
				break
			}
			for j, o := range u.adjust(passes[i], len(variables)) {
				u.declare(variables[j], o)
			}
			u.block.cost++
			u.statements(stmts)
			u.top = mark
		}
	})
	u.active.loop, u.unrollRoom = outer, room
	u.emit(func(next eval) eval {
		l.exit = next
		return copies.then(next)
	})
}
