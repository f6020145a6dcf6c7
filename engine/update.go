package engine

import (
	"time"

	"github.com/btlua/btlua/engine/internal/raw"
)

// update is one agent's buffers and blackboard while the engine works on them. It lives on the
// stack: custom nodes get a Context, which is a copy.
type update[B any] struct {
	layout   *Layout[B]
	statuses *Status
	data     *uint64
	bb       B
	visits   visits
}

func (l *Layout[B]) open(s *State, bb B) update[B] {
	return update[B]{l, &s.Statuses[0], &s.Data[0], bb, 0}
}

func (u *update[B]) context(n *node[B]) Context[B] {
	return Context[B]{u.layout, u.statuses, u.data, n}
}

// visitBatch is how many visits of nodes a blackboard is told of at a time.
const visitBatch = 64

// visits counts the nodes that an update has visited.
type visits uint

// add counts one, and reports whether a batch is full.
func (v *visits) add() bool {
	*v++
	return *v%visitBatch == 0
}

func (u *update[B]) reportVisits() {
	if meter, ok := any(u.bb).(interface{ Visited(nodes int) }); ok {
		meter.Visited(visitBatch)
	}
}

func (u *update[B]) header() *header           { return headerOf(u.data) }
func (u *update[B]) node(i int32) *node[B]     { return &u.layout.nodes[i] }
func (u *update[B]) status(n *node[B]) *Status { return raw.Index(u.statuses, n.entry) }
func (u *update[B]) running(n *node[B]) bool {
	return *raw.Index(u.statuses, n.entry)&statusBits == Running
}
func (u *update[B]) word(at int32) *uint64 { return raw.Index(u.data, at) }
func (u *update[B]) count(at int32) *int64 { return raw.As[int64](raw.Index(u.data, at)) }
func (u *update[B]) timer(at int32) *time.Duration {
	return raw.As[time.Duration](raw.Index(u.data, at))
}
func (u *update[B]) cursor(n *node[B]) *cursor { return raw.As[cursor](raw.Index(u.data, n.data)) }

// runData returns the words that node n keeps for a run.
func (u *update[B]) runData(n *node[B]) []uint64 {
	if n.words == 0 {
		return nil
	}
	return raw.Slice(u.word(n.data), int(n.words))
}

// atCursor returns the child of a composite that its cursor is at: before it has
// started, the first.
func (u *update[B]) atCursor(n *node[B]) *node[B] { return u.node(max(u.cursor(n).child, n.index+1)) }

// activeChild returns the only child of n that can be Running. n is no leaf, parallel or custom
// composite.
func (u *update[B]) activeChild(n *node[B]) *node[B] {
	if n.body != nil {
		return n.body
	}
	return u.atCursor(n)
}

// hasTurn reports whether n may be Running while its parent is. If not, its status entry and its
// words may be a sibling's.
func (u *update[B]) hasTurn(n *node[B]) bool {
	if opTraits[n.parent.op].cursor {
		return u.cursor(n.parent).child == n.index
	}
	return n.parent.body == nil || n == n.parent.body
}
