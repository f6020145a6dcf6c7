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
	place    place // nested, so that a Context has four fields and stays in registers
}

type place struct {
	node        int32
	speculative bool
}

// Now returns the agent's clock: the sum of its time steps.
func (c Context[B]) Now() time.Duration { return c.header().now }

// Dt returns this update's time step, or 0 during Layout.Halt.
func (c Context[B]) Dt() time.Duration { return c.header().dt }

// Random draws a number in [0, 1) from the agent's seeded generator.
func (c Context[B]) Random() float64 { return c.header().random() }

// Node returns the index of the node in its layout.
func (c Context[B]) Node() int { return int(c.place.node) }

// Entering reports whether this is the first tick of the node's run.
func (c Context[B]) Entering() bool { return !c.running(c.place.node) }

// Speculative reports whether a condition is being read as an observer whose data may not exist
// yet. A fault in such a reading is nobody's error.
func (c Context[B]) Speculative() bool { return c.place.speculative }

// SleepUntil promises that a node that now answers Running has nothing to do until the clock
// reaches due, or until State.Wake. It may still be ticked earlier.
func (c Context[B]) SleepUntil(due time.Duration) {
	if !c.current().fact {
		*c.status(c.place.node) |= flagSleeping
		c.header().tickBy(due)
	}
}

// Children returns the number of the node's children.
func (c Context[B]) Children() int { return len(c.current().children) }

// TickChild starts or resumes child k, counted from 0.
func (c Context[B]) TickChild(k int, bb B) Status { return c.tick(c.current().children[k], bb) }

// HaltChild halts child k if it is Running.
func (c Context[B]) HaltChild(k int, bb B, why Reason) {
	c.abort(c.place.node, c.current().children[k], c.place.node, bb, why)
}

func (c Context[B]) at(i int32) Context[B] {
	c.place.node = i
	return c
}

func (c Context[B]) current() *node[B]      { return &c.layout.nodes[c.place.node] }
func (c Context[B]) node(i int32) *node[B]  { return &c.layout.nodes[i] }
func (c Context[B]) header() *header        { return raw.As[header](c.data) }
func (c Context[B]) status(i int32) *Status { return raw.Index(c.statuses, i) }
func (c Context[B]) running(i int32) bool   { return *c.status(i)&statusBits == Running }
func (c Context[B]) word(at int32) *uint64  { return raw.Index(c.data, at) }
func (c Context[B]) count(at int32) *int64  { return raw.As[int64](c.word(at)) }

func (c Context[B]) timer(at int32) *time.Duration { return raw.As[time.Duration](c.word(at)) }

func (c Context[B]) cursor(n *node[B]) *cursor { return raw.As[cursor](c.word(n.data)) }

// runData returns the words that node n keeps for a run.
func (c Context[B]) runData(n *node[B]) []uint64 {
	if n.words == 0 {
		return nil
	}
	return raw.Slice(c.word(n.data), int(n.words))
}
