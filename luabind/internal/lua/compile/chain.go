package compile

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Each closure of a chain stays on Go's stack until the function ends, and that stack must not
// overflow. So a long chain is cut: it returns a signal, and the function or the loop that started
// it goes on with the rest. What remains high, such as deeply nested loops, takes registers in
// proportion, so the limit on those bounds both.
const (
	cutHeight           = 48
	freeHeight          = 16
	registersPerClosure = 2
)

const firstCutSignal = vm.FirstFreeSignal + 2

// cuts has what follows each cut of one function.
type cuts struct{ rests []eval }

// finish runs what is left of a chain that has given this outcome.
func (c *cuts) finish(outcome Value, t *vm.Thread, r value.Frame) Value {
	for outcome.IsSignal() && outcome.SignalNumber() >= firstCutSignal {
		outcome = c.rests[outcome.SignalNumber()-firstCutSignal](t, r)
	}
	return outcome
}

// starter is the function or the loop that starts the chain which is being compiled.
type starter struct {
	height int
	isCut  bool
}

// whole returns a closure that runs a chain of s to its end.
//
//go:noinline
func (s *starter) whole(chain eval, c *cuts) eval {
	if !s.isCut {
		return chain
	}
	return func(t *vm.Thread, r value.Frame) Value { return c.finish(chain(t, r), t, r) }
}

// cutIfLong comes before each statement. An inlined function is short, and its returns could skip a cut.
func (u *unit) cutIfLong() {
	if u.height-u.starter.height < cutHeight || u.inlining != nil {
		return
	}
	u.height, u.starter.isCut = u.starter.height, true
	c := u.cuts
	u.block.links = append(u.block.links, func(next eval) eval {
		c.rests = append(c.rests, next)
		return always(value.Signal(firstCutSignal + uint64(len(c.rests)-1)))
	})
}

func (u *unit) deepen(closures int) {
	u.height += closures
	u.size = max(u.size, u.callBase())
}

// callBase is the register at which the frame of a call may start.
func (u *unit) callBase() int {
	return max(u.free, (u.height+u.operands-freeHeight)*registersPerClosure)
}
