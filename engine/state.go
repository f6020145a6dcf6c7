package engine

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/btlua/btlua/engine/internal/raw"
)

// Never is later than any clock reading.
const Never time.Duration = math.MaxInt64

// ErrState is wrapped by the errors for buffers that are too small or belong to another layout.
var ErrState = errors.New("the state does not fit the layout")

// State is one agent: two buffers that the caller owns and only the engine writes. They hold no
// pointers, so copying both is a snapshot, valid on the same platform and layout.
type State struct {
	// Statuses starts with the root's. Nodes that never run at the same time share an entry, so ask
	// Layout.Inspect about any other.
	Statuses []Status
	// Data holds the clock, the random generator, cooldowns and limits, and each node's run.
	Data []uint64
}

// A status entry carries flags for the length of an update.
const (
	statusBits      Status = 0x07
	flagSpeculative Status = 0x08 // on the root: see Context.Speculative
	flagSleeping    Status = 0x10 // the node called SleepUntil
	flagLetGo       Status = 0x20 // the scan found that a When, Switch or StateMachine lets go
	flagPending     Status = 0x40 // the node has finished, and its parent has not taken the result yet
)

// header starts the data buffer. scanDue, tickDue and resume only let an update skip work,
// so zero is always a safe value for them.
type header struct {
	now, dt time.Duration
	scanDue time.Duration // no fact can read differently before this
	tickDue time.Duration // no running node has work before this
	seed    uint64
	tag     uint32 // of the layout's fingerprint
	resume  int32  // the nodes above this one only pass its Running on
}

const headerWords = 6

// cursor is the first data word of a composite that runs one child at a time.
type cursor struct {
	child int32 // node index; 0 before the first
	// other is a random node's position in its order. Between the scan and applyAborts, it is also
	// 1 + the observer that fired in a priority, or the index of the winning option or transition.
	other int32
}

func (h *header) scanBy(due time.Duration) { h.scanDue = min(h.scanDue, due) }
func (h *header) tickBy(due time.Duration) { h.tickDue = min(h.tickDue, due) }

// after returns the clock reading d from now. It stops just short of Never.
func (h *header) after(d time.Duration) time.Duration {
	return h.now + min(d, Never-1-h.now)
}

// random is the SplitMix64 generator. Saves depend on it.
func (h *header) random() float64 {
	h.seed += 0x9e3779b97f4a7c15
	return float64(mix(h.seed)>>11) / (1 << 53)
}

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func headerOf(data *uint64) *header { return raw.As[header](data) }

func (s *State) header() *header { return headerOf(&s.Data[:headerWords][0]) }

// Now returns the agent's clock. Like the other methods, it needs an initialized State.
func (s State) Now() time.Duration { return s.header().now }

// Random draws a number in [0, 1) from the agent's generator, as Context.Random does.
func (s State) Random() float64 { return s.header().random() }

// Wake tells the agent that something changed that a Stable reading or a sleeping node depends
// on. It may be called during an update.
func (s State) Wake() { s.header().scanDue = 0 }

// Idle returns how much time can pass, without Wake, before an update has any work to do.
func (s State) Idle() time.Duration {
	h := s.header()
	return max(0, min(h.scanDue, h.tickDue)-h.now)
}

// Skip advances the clock in place of updates whose time steps add up to less than Idle.
func (s State) Skip(elapsed time.Duration) {
	h := s.header()
	h.now = h.after(max(0, elapsed))
}

// Size returns the least lengths of a State's two buffers.
func (l *Layout[B]) Size() (statuses, data int) { return l.statuses, l.words }

// NewState allocates and initializes an agent.
func (l *Layout[B]) NewState(seed uint64) State {
	statuses, data := l.Size()
	s := State{make([]Status, statuses), make([]uint64, data)}
	l.start(s, seed)
	return s
}

// Init makes the caller's buffers a new agent. They may be longer than Size asks.
func (l *Layout[B]) Init(s State, seed uint64) error {
	if !l.holds(&s) {
		return l.misfit(s)
	}
	l.start(s, seed)
	return nil
}

func (l *Layout[B]) start(s State, seed uint64) {
	clear(s.Statuses[:l.statuses])
	clear(s.Data[:l.words])
	*s.header() = header{seed: mix(seed), tag: l.tag}
}

// holds reports whether a State is large enough, and owns whether this layout has initialized it.
// They take a pointer because copying a State that has just been passed in registers
// stalls the processor for longer than a small update takes.
func (l *Layout[B]) holds(s *State) bool {
	return len(s.Statuses) >= l.statuses && len(s.Data) >= l.words
}

func (l *Layout[B]) owns(s *State) bool { return l.holds(s) && headerOf(&s.Data[0]).tag == l.tag }

func (l *Layout[B]) misfit(s State) error {
	if l.holds(&s) {
		return fmt.Errorf("%w: it was not initialized by this one", ErrState)
	}
	statuses, data := l.Size()
	return fmt.Errorf("%w: it has %d statuses and %d data words, and needs %d and %d",
		ErrState, len(s.Statuses), len(s.Data), statuses, data)
}
