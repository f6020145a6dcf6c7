package compile

import (
	"math"
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// liveLocal is a list of the values that a function may still need, the latest first. The calls of
// a function share its tails.
type liveLocal struct {
	vm.Local
	lastUse int // see plan.lastUse
	below   *liveLocal
}

const alwaysLive = math.MaxInt

func newLiveLocal(id vm.LocalID, name string, o operand, lastUse int, below *liveLocal) *liveLocal {
	local := vm.Local{ID: id, Name: name, Register: o.register}
	switch o.form {
	case constant:
		local.Register, local.Constant = -1, o.value
	case inCell:
		local.Form = vm.FormCell
	}
	return &liveLocal{local, lastUse, below}
}

func (u *unit) keepLive(id vm.LocalID, name string, o operand, lastUse int) {
	u.locals = newLiveLocal(id, name, o, lastUse, u.locals)
}

// enclosure is a loop around a call. A task that resumes at the call ends the loop's pass, and then
// hands the outcome to resume, which does the other passes and what follows the loop.
type enclosure struct {
	resume func(t *vm.Thread, r value.Frame, outcome Value) Value
	outer  *enclosure
}

// addPoint lets a task wait in a call whose pending operands have been settled.
func (u *unit) addPoint(c *call, e *ast.FuncCallExpr, pending *liveLocal) {
	if !u.hasTasks {
		return
	}
	if u.code.Points == nil {
		u.code.Points = make([]*vm.Point, len(u.plan.ordinals))
	}
	ordinal, locals, innermost, cuts := u.plan.ordinals[e], u.locals, u.loop, u.cuts
	c.point = &vm.Point{
		Site: c.site, Proto: u.proto, Ordinal: ordinal,
		Locals: func() []vm.Local { return append(locals.after(ordinal), pending.after(ordinal)...) },
		Resume: func(t *vm.Thread, r value.Frame, result Value) Value {
			if c.wanted != 0 {
				c.deliver(t, r, result)
			}
			outcome := c.next(t, r)
			for loop := innermost; ; loop = loop.outer {
				if len(cuts.rests) > 0 {
					outcome = cuts.finish(outcome, t, r)
				}
				if loop == nil || !isLoopSignal(outcome) {
					return outcome
				}
				outcome = loop.resume(t, r, outcome)
			}
		},
	}
	u.code.Points[ordinal] = c.point
}

// after lists those that are used after a call, the earliest first.
func (l *liveLocal) after(call int) []vm.Local {
	var locals []vm.Local
	for ; l != nil; l = l.below {
		if l.lastUse > call {
			locals = append(locals, l.Local)
		}
	}
	slices.Reverse(locals)
	return locals
}
