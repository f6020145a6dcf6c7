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
	// Scored gives the Score of the option Node in the utility Owner. Status is Running for the
	// running option, which also has Inertia; Blocked if the gate Cause is closed; Failure if it
	// would beat the running one but is spent; and otherwise Success.
	Scored
	// Chosen says that the switch, utility or state machine Owner goes on with its child Node, in
	// place of From or of none (-1). For a machine, Cause is the transition, or the state whose
	// next it is, or the machine itself if the blackboard named another state.
	Chosen
)

// String returns the type's name in lower case.
func (t EventType) String() string {
	if t < Started || t > Chosen {
		return "none"
	}
	return [...]string{"started", "finished", "halted", "aborted", "refused", "read", "observed", "spent", "scored", "chosen"}[t-1]
}

// Event is one step of an update. Nodes are layout indices; Owner and Cause are -1 where they do
// not apply.
type Event struct {
	Type         EventType
	Status       Status
	Reason       Reason
	Node         int
	Owner, Cause int
	// From belongs to Chosen, and Score and Inertia to Scored.
	From           int
	Score, Inertia float64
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

func (u *update[B]) traceScore(option, closed *node[B], status Status, score, inertia float64) {
	u.layout.tracer(u.bb, Event{
		Type: Scored, Status: status, Node: int(option.index), Owner: int(option.parent.index), Cause: indexOf(closed), Score: score, Inertia: inertia,
	})
}

func (u *update[B]) traceChoice(owner, from, to, cause *node[B]) {
	if tracer := u.layout.tracer; tracer != nil {
		tracer(u.bb, Event{Type: Chosen, Node: int(to.index), Owner: int(owner.index), Cause: indexOf(cause), From: indexOf(from)})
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
