package compile

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// withDistance gives the call a:distance(b) a short way for two vectors, if both lie in registers.
// It is the commonest method in code that scores targets. For other values it goes on with general.
//
//go:noinline
func (c *call) withDistance(method string, args []operand, general eval) eval {
	if method != "distance" || len(args) != 2 || c.wanted > 1 ||
		args[0].form != inRegister || args[1].form != inRegister && args[1].form != results {
		return general
	}
	from, to := args[0].register, args[1].register
	return func(t *vm.Thread, r value.Frame) Value {
		a, b := *r.At(from), *r.At(to)
		if !a.IsVec() || !b.IsVec() {
			return general(t, r)
		}
		r.At(c.register).PutNumber(value.Distance(*a.AsVec(), *b.AsVec()))
		return c.next(t, r)
	}
}
