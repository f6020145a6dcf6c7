package leaf

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Self is the part of an agent that compiled leaves reach directly.
type Self struct {
	Slots value.Slots
	Host  value.Cell // c.agent; never a vector
	ID    int
}

// Runtime is the slow paths, as the interpreter's bb and c do them. They set the Frame's Volatile
// and Dirty themselves, and their errors have no position.
type Runtime interface {
	// Get reads bb[key].
	Get(key value.Value) (value.Value, error)
	// Set writes bb[key], or says why that is not allowed.
	Set(key, v value.Value) error
	// MemTable returns c.mem, for a leaf whose Spec has no Mem.
	MemTable() *lua.LTable
	// Draw returns the agent's next random number in [0, 1).
	Draw() (float64, error)
}

// Frame is where a worker runs compiled leaves, one at a time. Its owner sets Self, Now and Dt
// before a call, and clears Volatile and Dirty.
type Frame struct {
	Self    *Self
	Now, Dt time.Duration
	// Volatile is set when a leaf may have read anything but watched slots and constants.
	Volatile bool
	// Dirty is set when a leaf changed a watched slot.
	Dirty bool

	VM      *sandbox.VM
	Caller  *host.Caller
	Runtime Runtime
	// Detour, if set, is told of each operation that went through the interpreter and not on to the host.
	Detour func(file string, line int)

	results  []value.Value // of a call that gave none or several
	expanded []value.Value // a list that ended in such a call
	boxed    []lua.LValue  // the arguments on their way to the interpreter
	regs     [maxRegisters]value.Value
}

// Slot is where a blackboard key lives.
type Slot struct {
	Index   int
	Input   bool // only the host may write it
	Watched bool // a fact reads it
}

// Spec is a leaf to compile.
type Spec struct {
	Fn        *lua.LFunction
	Args      lua.LValue // c.args
	Condition bool
	// Mem gives each field of c.mem its index in Self.Slots. It is nil if c.mem is a real table.
	Mem map[string]int
}

// Refusal says why a leaf stays interpreted, in a modder's words.
type Refusal struct {
	File   string
	Line   int
	Reason string
}
