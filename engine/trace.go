package engine

// EventType tells what an Event reports.
type EventType uint8

// The types of event. Later releases may add more.
const (
	// Started begins a run of Node, which one Finished or one Halted ends. Facts have no runs.
	Started EventType = iota + 1
	// Finished ends the run of Node with Status.
	Finished
	// Halted ends the run of Node with Reason. It follows an Aborted, children first.
	Halted
	// Aborted says that Owner interrupts a branch for Reason, because of Cause. Node is the first
	// running leaf of that branch.
	Aborted
	// Refused says that the gate Node did not let its child start.
	Refused
	// Read says that the cursor read the fact Node, or a part of it, as Status.
	Read
	// Observed says that the observer Node of the priority Owner changed to Status. Success fires.
	Observed
	// Spent says that the observer Node was already true when Owner began to watch it, so it
	// cannot fire until it has been false.
	Spent
)

// String returns the type's name in lower case.
func (t EventType) String() string {
	if t < Started || t > Spent {
		return "none"
	}
	return [...]string{"started", "finished", "halted", "aborted", "refused", "read", "observed", "spent"}[t-1]
}

// Event is one step of an update. Nodes are layout indices; Owner and Cause are -1 where they do
// not apply.
type Event struct {
	Type         EventType
	Status       Status
	Reason       Reason
	Node         int
	Owner, Cause int
}

// Tracer is told of each step of an update, with the blackboard of the agent.
type Tracer[B any] func(bb B, e Event)

// Traced returns a layout that calls tracer, and shares States with l. An agent does the same
// with and without one.
func (l *Layout[B]) Traced(tracer Tracer[B]) *Layout[B] {
	traced := *l
	traced.tracer = tracer
	return &traced
}

func (u *update[B]) trace(t EventType, n *node[B], status Status) {
	if u.layout.tracer != nil {
		u.emit(t, n, status)
	}
}

// emit is apart from trace so that the check for a tracer is inlined.
//
//go:noinline
func (u *update[B]) emit(t EventType, n *node[B], status Status) {
	u.layout.tracer(u.bb, Event{Type: t, Status: status, Node: int(n.index), Owner: -1, Cause: -1})
}

func (u *update[B]) traceReading(t EventType, priority *node[B], k int32, status Status) {
	if tracer := u.layout.tracer; tracer != nil {
		tracer(u.bb, Event{Type: t, Status: status, Node: int(u.layout.observers[k].node.index), Owner: int(priority.index), Cause: -1})
	}
}

func (u *update[B]) traceAbort(owner, branch, cause *node[B], why Reason) {
	leaf := branch
	for k := 0; k < len(leaf.children); k++ {
		if u.hasTurn(leaf.children[k]) && u.running(leaf.children[k]) {
			leaf, k = leaf.children[k], -1
		}
	}
	u.layout.tracer(u.bb, Event{Type: Aborted, Reason: why, Node: int(leaf.index), Owner: int(owner.index), Cause: indexOf(cause)})
}
