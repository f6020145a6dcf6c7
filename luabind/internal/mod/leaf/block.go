package leaf

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// link is a statement. It is given what follows it, once, and returns itself followed by that.
type link func(next eval) eval

// block is a run of statements.
type block struct {
	links []link
	held  []*operand // compiled but not yet used; they must run before any further statement
	ended bool       // control never reaches the end
	cost  int        // instructions not yet charged
	depth int
}

// then returns the block followed by end.
func (b *block) then(end eval) eval {
	for _, l := range slices.Backward(b.links) {
		end = l(end)
	}
	return end
}

// nested compiles into a block of its own. The registers that it uses stay taken until the
// statement in hand ends, since the block may run at any point of that.
func (u *unit) nested(compile func()) *block {
	outer, peak := u.block, u.peak
	inner := &block{depth: outer.depth + 1}
	u.block, u.peak = inner, u.top
	compile()
	u.block, u.top, u.peak = outer, u.peak, max(peak, u.peak)
	return inner
}

// lazily compiles an expression whose statements, if it has any, run only when it does.
func (u *unit) lazily(compile func() operand) operand {
	var o operand
	b := u.nested(func() { o = compile() })
	if len(b.links) == 0 {
		return o
	}
	return operand{form: computed, eval: b.then(u.eval(o)), open: o.open, among: o.choices()}
}

// emit adds a statement to the block in hand.
func (u *unit) emit(l link) {
	held := u.block.held
	u.block.held = nil
	for _, o := range held {
		*o = u.settle(*o)
	}
	u.block.held = held
	u.block.links = append(u.block.links, l)
}

// hold keeps o in its turn while later operands are compiled.
func (u *unit) hold(o *operand) {
	u.block.held = append(u.block.held, o)
	if o.variable != nil {
		o.variable.held++
	}
}

// release undoes the last n holds.
func (u *unit) release(n int) {
	kept := len(u.block.held) - n
	for _, o := range u.block.held[kept:] {
		if o.variable != nil {
			o.variable.held--
		}
	}
	u.block.held = u.block.held[:kept]
}

// reserve takes n registers in a row.
func (u *unit) reserve(n int) uint8 {
	first := u.top
	if u.top += n; u.top >= maxRegisters {
		u.refuse("it needs too many local variables at once with its helpers; split it into several leaves")
	}
	u.peak = max(u.peak, u.top)
	return uint8(first)
}

// settle computes o now, if it has still to be computed.
func (u *unit) settle(o operand) operand {
	if o.form != computed {
		return o
	}
	return u.copy(o)
}

// snapshot is settle, with a result that no later assignment changes.
func (u *unit) snapshot(o operand) operand {
	if o.variable != nil {
		return u.copy(o)
	}
	return u.settle(o)
}

func (u *unit) copy(o operand) operand {
	copied := inRegister(u.reserve(1))
	copied.among = o.choices()
	u.move(copied.reg, o)
	return copied
}

func (u *unit) move(reg uint8, o operand) {
	in := u.input(o)
	u.emit(func(next eval) eval {
		return func(f *Frame) value.Value {
			f.regs[reg] = in.get(f)
			return next(f)
		}
	})
}

// discard computes o for its effects.
func (u *unit) discard(o operand) {
	if o.form != computed {
		return
	}
	run := o.eval
	u.emit(func(next eval) eval {
		return func(f *Frame) value.Value {
			run(f)
			return next(f)
		}
	})
}
