package vm

import (
	"time"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Value is any Lua value.
type Value = value.Value

// Hooks are the effects that the libraries leave to the Thread's owner. Both may raise.
type Hooks interface {
	Print(t *Thread, line string)
	Random(t *Thread) float64 // in [0, 1)
}

// Host is the game's objects, as scripts index them. Its methods may raise.
type Host interface {
	Index(t *Thread, object, key Value) Value
	SetIndex(t *Thread, object, key, v Value)
	// Blame is told of each panic while its stack is still there. It returns an error if the game's
	// own code was running, and else nil.
	Blame(cause any) error
}

// Self is the part of an agent that compiled code reaches directly.
type Self struct {
	Slots value.Slots
	Host  Value // c.agent; never borrowed
	ID    int
}

// Thread holds the stack and the meter of one goroutine. It runs one leaf at a time.
type Thread struct {
	meter
	stack

	// The owner sets these before it calls a leaf.
	Self    *Self
	Shared  *value.Slots // the board of the agent's group, or nil
	Now, Dt time.Duration
	// ReadOnly is set while a condition runs.
	ReadOnly bool
	// Observed is set while the Host must see every lookup of a method, as for a recording.
	Observed bool

	// Volatile is set when a leaf may have read anything but watched slots and constants, and Dirty
	// when it has changed a watched slot. The owner clears them.
	Volatile, Dirty bool
	// SharedRead and SharedChanged have the bit 1 << (index % 64) for each watched slot of Shared
	// that a leaf has read or changed. The owner clears them.
	SharedRead, SharedChanged uint64

	// Results holds the values of a call that returned Many, until the next call.
	Results []Value

	Hooks Hooks
	Host  Host
	// Env is the one that knows the frozen tables.
	Env *Env
	// Interpreter is package interp's state, made when this thread first runs an interpreted function.
	Interpreter Interpreter
	// Library is package lib's working memory, made when it is first needed.
	Library Library

	limits  Limits
	scratch value.Scratch
	tail    []Value  // the function and arguments of a call that returned Tail
	thrown  *Failure // of a call that returned Raised
	caught  *Failure // the latest that pcall returned
	text    []byte   // for joining short strings
	waiting
}

// Interpreter is the part of a Thread that belongs to package interp.
type Interpreter interface {
	// Forget drops the references that finished calls have left behind.
	Forget()
}

// Library is the part of a Thread that belongs to package lib. It keeps no value of a script.
type Library interface{ IsLibrary() }

// NewThread returns a thread with the budgets of a fresh update.
func NewThread(limits Limits, env *Env, hooks Hooks) *Thread {
	t := &Thread{Hooks: hooks, Env: env, limits: limits.WithDefaults()}
	t.stack = newStack(t.limits.CallDepth)
	t.fresh = freshBudget(&t.limits)
	t.budget = t.fresh
	return t
}

// Limits returns the thread's limits, with their defaults. They must not be changed.
func (t *Thread) Limits() *Limits { return &t.limits }

// Vec returns v as a borrowed Value, which is valid until the next leaf starts.
func (t *Thread) Vec(v value.Vec) Value { return t.scratch.Vec(v) }

// LendList returns a table for Refill, which is valid until the next leaf starts, unless a task
// waits with it in a register.
func (t *Thread) LendList(count int) *value.Table { return t.scratch.List(count) }

// Forget drops the references that finished calls have left behind. No call may be running.
func (t *Thread) Forget() {
	t.forgetFrames()
	t.Results, t.tail, t.caught, t.reordered, t.staleBytes = nil, nil, nil, nil, 0
	if t.Interpreter != nil {
		t.Interpreter.Forget()
	}
}
