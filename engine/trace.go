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

func (c Context[B]) trace(bb B, t EventType, i int32, status Status) {
	if tracer := c.layout.tracer; tracer != nil {
		tracer(bb, Event{t, status, 0, int(i), -1, -1})
	}
}

func (c Context[B]) traceFinish(bb B, i int32, result Status) {
	if result == refused {
		result = Failure
	}
	c.trace(bb, Finished, i, result)
}

func (c Context[B]) traceReading(bb B, t EventType, priority, k int32, status Status) {
	if tracer := c.layout.tracer; tracer != nil {
		tracer(bb, Event{Type: t, Status: status, Node: int(c.layout.observers[k].node), Owner: int(priority), Cause: -1})
	}
}

func (c Context[B]) traceAbort(bb B, owner, branch, cause int32, why Reason) {
	leaf := branch
	for next := leaf + 1; next < c.node(leaf).end; {
		if c.running(next) {
			leaf, next = next, next+1
		} else {
			next = c.node(next).end
		}
	}
	c.layout.tracer(bb, Event{Type: Aborted, Reason: why, Node: int(leaf), Owner: int(owner), Cause: int(cause)})
}
