package compile

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Config is what the compiler knows of agents and of the game. Whatever it does without the objects
// named here, it does as their own methods would.
type Config struct {
	// Board, Context and Memory are bb, c, and the c.mem of a leaf that has slots for it.
	Board, Context, Memory value.Value
	// Slot finds a key of bb.
	Slot func(name string) (Slot, bool)
	// Shared is c.shared, and SharedSlot finds a key of it in vm.Thread.Shared. Both may be left out.
	Shared     value.Value
	SharedSlot func(name string) (Slot, bool)
	// Method finds a method of c, such as wait, or gives nil. It says whether only a task has it.
	Method func(name string) (method value.Value, onlyInTask bool)
	// Members lists the members of that name in the game's classes.
	Members func(name string) []vm.Member
}

// Slot is where a blackboard key lives.
type Slot struct {
	Index   int  // in vm.Self.Slots
	Input   bool // only the host may write it
	Watched bool // a fact reads it
}

// Leaf is a function that the engine calls with bb and c.
type Leaf struct {
	Function value.Value
	Args     value.Value // c.args
	// Condition is set if it runs with Thread.ReadOnly, and Thread.Volatile is read afterwards.
	Condition bool
	// Task is set if it belongs to a bt.task.
	Task bool
	// Mem gives each field of c.mem its index in vm.Self.Slots. It is nil if c.mem is a real table.
	Mem map[string]int
}
