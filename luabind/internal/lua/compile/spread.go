package compile

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// fewValues of a list are gathered on Go's stack.
const fewValues = 8

// spread is the end of a list that gives any number of values.
type spread struct {
	register int
	isRange  bool
}

// splitList returns the operands that give one value each, and the rest or nil.
func splitList(operands []operand) ([]operand, *spread) {
	if len(operands) == 0 || !operands[len(operands)-1].spreads() {
		return operands, nil
	}
	last := operands[len(operands)-1]
	return operands[:len(operands)-1], &spread{last.register, last.form == varargs}
}

// values are valid until the next call.
func (s *spread) values(t *vm.Thread, r value.Frame) []Value {
	v := r.At(s.register)
	if s.isRange {
		return v.AsRange()
	}
	return t.ValuesAt(v)
}

func (s *spread) charged(t *vm.Thread, r value.Frame, site *vm.Site) []Value {
	values := s.values(t, r)
	t.Enter(site)
	t.ChargeValues(len(values))
	t.Leave()
	return values
}

func appendInputs(values []Value, inputs []input, t *vm.Thread, r value.Frame) []Value {
	for i := range inputs {
		values = append(values, inputs[i].get(t, r))
	}
	return values
}
