package compile

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// number is an operand that will mostly be a number. Arithmetic and ordering read two more kinds of
// those in place: a field of a local, and a slot of the agent. If they find no number, eval decides.
//
// Reading one takes three steps, peek, isField and needsEval, because Go inlines only small functions.
type number struct {
	index    int   // of the register or the slot
	constant Value // or the name of the field
	field    *field
	eval     eval
	source   int // the length of its numberSource
}

type (
	fromField    = [3]byte
	fromSlot     = [4]byte
	numberSource interface {
		source | fromField | fromSlot
	}
)

func numberOf(o operand) number {
	n := number{eval: o.eval(), source: len(fromEval{})}
	first := o.node
	if either, ok := first.(*or); ok { // a number is true, so it is the value of x or 0
		first = either.left.node
	}
	switch node := first.(type) {
	case *fieldRead:
		if node.object.form == inRegister && !node.field.readsMember() {
			n.source, n.index, n.field, n.constant = len(fromField{}), node.object.register, node.field, node.field.name
		}
	case slotRead:
		n.source, n.index = len(fromSlot{}), int(node)
	case watchedRead:
		if node.Watched {
			n.source, n.index = len(fromSlot{}), node.Index
		}
	}
	if o.form == inRegister {
		n.source, n.index = len(fromRegister{}), o.register
	} else if o.isNumber() {
		n.source, n.constant = len(fromConstant{}), o.value
	}
	return n
}

// peek returns the operand, or the table that has it, without running any code.
func peek[S numberSource](n *number, t *vm.Thread, r value.Frame) Value {
	var s S
	switch len(s) {
	case len(fromConstant{}), len(fromEval{}):
		return n.constant
	case len(fromSlot{}):
		return t.Self.Slots.Values[n.index]
	}
	return *r.At(n.index)
}

func isField[S numberSource]() bool {
	var s S
	return len(s) == len(fromField{})
}

func needsEval[S numberSource](v Value) bool {
	var s S
	return len(s) == len(fromEval{}) || len(s) > len(fromEval{}) && !v.IsNumber()
}

func isNumber[S numberSource](v Value) bool {
	var s S
	return len(s) == len(fromConstant{}) || v.IsNumber()
}
