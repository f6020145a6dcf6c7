package compile

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// In a.x + f(), a.x is read before the call, but used after it. Such an operand is pending. It stays
// a closure while no statement is needed for the operands after it. Once one is, settle puts every
// pending operand in a register first.
//
// Which operands are pending at a call follows from the source alone, so their places in this
// stack name them in a save.

type pendingStack struct {
	entries []pendingEntry
	settled int // entries that need no more work
}

type pendingEntry struct {
	operand
	block  *block // in which it was compiled
	line   int    // of a lookup
	number bool   // a loop takes it for one
	live   *liveLocal
}

func (u *unit) push(o operand) {
	u.pending.entries = append(u.pending.entries, pendingEntry{operand: o, block: u.block})
}

// pushEarly pushes an operand whose value is taken now, even if it is a variable that a call may change.
func (u *unit) pushEarly(o operand) { u.push(early(o)) }

func early(o operand) operand {
	if o.form == inCell {
		return closure(o.eval())
	}
	return o
}

func (u *unit) top() *pendingEntry { return &u.pending.entries[len(u.pending.entries)-1] }

func (u *unit) pop(count int) []operand {
	rest := len(u.pending.entries) - count
	operands := make([]operand, count)
	for i, entry := range u.pending.entries[rest:] {
		operands[i] = entry.operand
	}
	u.pending.entries, u.pending.settled = u.pending.entries[:rest], min(u.pending.settled, rest)
	return operands
}

// settle must come before any statement that an expression emits. It returns the top of the stack.
func (u *unit) settle() *liveLocal {
	entries := u.pending.entries
	var below *liveLocal
	if u.pending.settled > 0 {
		below = entries[u.pending.settled-1].live
	}
	for i := u.pending.settled; i < len(entries); i++ {
		entry := &entries[i]
		if entry.form == lookup {
			entry.operand = u.method(entries[i-1].operand, entry.value, entry.line)
		}
		if entry.form == computed {
			outer := u.block
			u.block = entry.block
			entry.operand = u.inTemporary(entry.operand)
			u.block = outer
		}
		entry.live = newLiveLocal(vm.LocalID{Role: vm.RolePending, Index: i}, "", entry.operand, alwaysLive, below)
		below = entry.live
		if entry.number {
			below.Form = vm.FormNumber
		}
	}
	u.pending.settled = len(entries)
	return below
}

// inTemporary evaluates o now, into a register that is its own until the statement ends.
func (u *unit) inTemporary(o operand) operand {
	temporary := u.reserve(1)
	u.emitStore(temporary, o)
	return operand{form: inRegister, register: temporary, likely: o.likely}
}

// pair compiles two operands, of which the first is used late, as Lua's operators do.
func (u *unit) pair(left, right ast.Expr) (a, b operand) {
	u.push(u.expression(left))
	b = u.lastOperand(right, 1)
	return u.pop(1)[0], b
}

// lastOperand compiles e after so many pending operands. If one of those is a variable that is read
// late, e is evaluated now, since a metamethod in it could change that variable.
func (u *unit) lastOperand(e ast.Expr, earlier int) operand {
	o := u.expression(e)
	isLate := func(entry pendingEntry) bool { return entry.form == inCell }
	if !slices.ContainsFunc(u.pending.entries[len(u.pending.entries)-earlier:], isLate) {
		return o
	}
	if o.form == computed || u.top().form == computed {
		u.settle()
	}
	if o.form == computed {
		o = u.inTemporary(o)
	}
	return o
}

// all is the count of a list that takes every value of its last expression.
const all = -1

// list compiles expressions into so many values. With all, the last operand may spread.
func (u *unit) list(exprs []ast.Expr, count int) []operand {
	base := len(u.pending.entries)
	for i, e := range exprs {
		if i < len(exprs)-1 || !scope.Spreads(e) {
			u.pushEarly(u.expression(e))
			continue
		}
		wanted := all
		if count != all {
			wanted = max(count-i, 0)
		}
		for _, o := range u.values(e, wanted) {
			u.push(o)
		}
	}
	if count != all && len(u.pending.entries)-base > count {
		u.settle() // the extra ones are evaluated too
	}
	operands := u.pop(len(u.pending.entries) - base)
	if count == all {
		return operands
	}
	return append(operands, make([]operand, max(0, count-len(operands)))...)[:count]
}
