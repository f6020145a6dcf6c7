package engine

import (
	"fmt"
	"slices"
	"strings"
)

// Layout is a compiled tree: immutable, and shared by any number of agents and goroutines.
// Its nodes lie in pre-order, the root at index 0.
type Layout[B any] struct {
	nodes       []node[B] // and one more, which marks where the last subtree ends
	defaults    []uint64  // a new agent's data
	observers   []observer
	readings    int32 // where the observers' last readings lie in the data, a byte each
	tag         uint32
	tracer      Tracer[B]
	lasting     []lasting
	fingerprint uint64
}

// node is a spec in its place. It owns the nodes up to end, and their data and observers.
type node[B any] struct {
	op       op
	fact     bool
	passes   bool
	scanned  bool  // it is a priority or a Self gate, or has one below it
	end      int32 // also its next sibling, if it has one
	data     int32 // its first word in the data buffer
	words    int32
	observer int32 // the first observer at or after it
	life     int32 // its word among those that resets skip
	parent   int32
	host     int32 // of a Self gate: the selector or parallel that it answers to
	tick     func(Context[B], B) Status
	read     func(Context[B], B) Reading
	children []int32
	*spec[B]
}

// NodeInfo describes one node of a layout.
type NodeInfo struct {
	// Kind is a built-in name such as "sequence", or a custom node's kind.
	Kind string
	// Name is what Node.Named gave, or "".
	Name string
	// Parent is -1 for the root. The node's subtree is the indices from its own up to End.
	Parent, End int
	// Fact is true for a condition, and for inverts, sequences and selectors of facts.
	Fact bool
	// Observer is true for a fact or gate that a priority can watch.
	Observer bool
}

// Len returns the number of nodes.
func (l *Layout[B]) Len() int { return len(l.nodes) - 1 }

// Node describes node i.
func (l *Layout[B]) Node(i int) NodeInfo {
	n := &l.nodes[:l.Len()][i]
	return NodeInfo{
		Kind: n.kindName(), Name: n.name, Parent: int(n.parent), End: int(n.end),
		Fact: n.fact, Observer: l.nodes[i+1].observer > n.observer,
	}
}

// Path names node i from the root down, as in "guard/sequence[2]/wait[1]": each node by its name,
// or else by its kind and its place among its siblings.
func (l *Layout[B]) Path(i int) string {
	var steps []string
	for at := int32(i); at >= 0; at = l.nodes[at].parent {
		n := &l.nodes[at]
		step := n.name
		if step == "" {
			step = n.kindName()
			if n.parent >= 0 && len(l.nodes[n.parent].children) > 1 {
				place, _ := slices.BinarySearch(l.nodes[n.parent].children, at)
				step = fmt.Sprintf("%s[%d]", step, place+1)
			}
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return strings.Join(steps, "/")
}

// Fingerprint identifies the tree's shape, names and options, on every platform.
func (l *Layout[B]) Fingerprint() uint64 { return l.fingerprint }

// Inspect tells tools whether node i of an agent is Running, and if it is an observer, whether it
// was true when last read. Both are false for a State of another layout.
func (l *Layout[B]) Inspect(s State, i int) (running, reading bool) {
	if !l.owns(s) {
		return false, false
	}
	observer, c := l.Node(i).Observer, l.context(s)
	return c.running(int32(i)), observer && *c.lastReading(l.nodes[i].observer) != 0
}
