package engine

import (
	"time"

	"github.com/btlua/btlua/engine/internal/raw"
)

// Context is a custom node's view of the update. It is valid until the call that received it
// returns.
type Context[B any] struct {
	layout   *Layout[B]
	statuses *Status
	data     *uint64
	node     *node[B] // four words, so that a Context stays in registers
}

// Now returns the agent's clock: the sum of its time steps.
func (c Context[B]) Now() time.Duration { return headerOf(c.data).now }

// Dt returns this update's time step, or 0 during Layout.Halt.
func (c Context[B]) Dt() time.Duration { return headerOf(c.data).dt }

// Random draws a number in [0, 1) from the agent's seeded generator.
func (c Context[B]) Random() float64 { return headerOf(c.data).random() }

// Node returns the index of the node in its layout.
func (c Context[B]) Node() int { return int(c.node.index) }

// Entering reports whether this is the first tick of the node's run. A reading has no run,
// so for one it is always true.
func (c Context[B]) Entering() bool { return *c.status()&statusBits != Running || c.node.tick == nil }

// Speculative reports whether a condition is being read as an observer whose data may not exist
// yet. A fault in such a reading is nobody's error.
func (c Context[B]) Speculative() bool { return *c.statuses&flagSpeculative != 0 }

// SleepUntil promises that a node that now answers Running has nothing to do until the clock
// reaches due, or until State.Wake. It may still be ticked earlier.
func (c Context[B]) SleepUntil(due time.Duration) {
	if c.node.tick != nil {
		*c.status() |= flagSleeping
		headerOf(c.data).tickBy(min(due, Never-1))
	}
}

// Children returns the number of the node's children.
func (c Context[B]) Children() int { return len(c.node.children) }

// TickChild starts or resumes child k, counted from 0. One that a hook leaves Running is halted
// after it. Only a Decorator or a Composite runs children; for any other node this is a Failure.
func (c Context[B]) TickChild(k int, bb B) Status {
	if c.node.tick == nil {
		return Failure
	}
	u := update[B]{c.layout, c.statuses, c.data, bb, 0}
	return u.tick(c.node.children[k])
}

// HaltChild halts child k if it is Running.
func (c Context[B]) HaltChild(k int, bb B, why Reason) {
	u := update[B]{c.layout, c.statuses, c.data, bb, 0}
	if c.node.tick != nil {
		u.abort(c.node, c.node.children[k], c.node, why)
	}
}

func (c Context[B]) status() *Status { return raw.Index(c.statuses, c.node.entry) }
