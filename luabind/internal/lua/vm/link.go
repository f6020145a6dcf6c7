package vm

import "github.com/btlua/btlua/luabind/internal/lua/value"

// HostCall is a place in compiled code that probably calls a certain function of the game. That
// function's Code.Link turns it into one statement, which needs no frame of its own.
type HostCall struct {
	Args []Operand
	// Result is the register for what a Native would return, or for the first value of that if OnlyFirst.
	Result    int
	OnlyFirst bool
	Site      *Site
	// Next follows the call. Otherwise runs in its place if the arguments do not fit, or the Thread is Observed.
	Next, Otherwise Body
}

// Operand is a value that can be read without running code.
type Operand struct {
	Register int // or one of the two below
	Constant Value
}

// What an Operand has in place of a register.
const (
	IsConstant  = -1
	IsAgentHost = -2 // c.agent
)

// Get reads o in the frame r.
func (o *Operand) Get(t *Thread, r value.Frame) Value {
	switch {
	case o.Register >= 0:
		return *r.At(o.Register)
	case o.Register == IsAgentHost:
		return t.Self.Host
	}
	return o.Constant
}

// AdmitHostCall is Tick and Spend for a call of the game. It reports false, and charges nothing, if
// either would have more to do than to count.
func (t *Thread) AdmitHostCall(steps int) bool {
	ticks, fuel := t.ticks-HostCallTicks, t.Fuel-steps
	if ticks|fuel < 0 {
		return false
	}
	t.ticks, t.Fuel = ticks, fuel
	return true
}
