package engine

import (
	"fmt"
	"slices"
	"strings"
)

// Layout is a compiled tree: immutable, and shared by any number of agents and goroutines.
// Its nodes lie in pre-order, the root at index 0.
type Layout[B any] struct {
	nodes     []node[B]
	observers []observer[B]
	statuses  int   // entries in the status buffer
	words     int   // in the data buffer
	readings  int32 // where the observers' last readings lie in the data, a byte each
	tag       uint32
	tracer    Tracer[B]

	hasPrelude       bool // each scan begins with marks to clear or Update hooks to call
	marks, markWords int32
	trees            []tree[B] // the children of a Kinds root, or else the root alone
	fingerprint      uint64
}

// node is a spec in its place. It owns the nodes from index up to end, and their data and observers.
type node[B any] struct {
	op      op
	fact    bool
	gate    bool
	passes  bool
	scanned bool // the abort scan has something to read in its subtree
	updates bool // its subtree has an Update hook
	dynamic bool // it reads operands as it starts

	index, end            int32
	entry                 int32 // where its status lies
	data, words           int32 // where its run lies in the data buffer
	observer, observerEnd int32 // the observers of its subtree
	lasting               int32 // the first of its words that outlast a run, or 0

	tick  func(Context[B], B) Status
	read  func(Context[B], B) Reading
	holds func(B) bool // in place of read, for a plain Condition

	authored []uint64 // a custom node's struct, which it starts each run with
	test     *node[B] // the fact of a conditional or a transition
	body     *node[B] // the child of a decorator or a state
	next     *node[B] // its sibling, or nil
	parent   *node[B]
	catcher  *node[B] // the nearest node above that takes control when a When lets go
	children []*node[B]
	dataEnd  int32 // where its subtree's data ends
	place    int32 // among its siblings, from 0
	*spec[B]

	score       func(Context[B], B) (float64, Reading) // an option's, unless it is constant
	beat, mark  int32                                  // where its beat word lies, or 0; and which mark is its own
	byName      map[string]*node[B]                    // the cases of a switch, the states of a machine, or the trees of Kinds
	transitions []*node[B]                             // among the children of a machine or a state
	target      *node[B]                               // the state that a transition or a state leads to; a machine's first state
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
	// Observer is true for a fact, gate, case or option that a priority can watch.
	Observer bool
}

// Len returns the number of nodes.
func (l *Layout[B]) Len() int { return len(l.nodes) }

// Node describes node i.
func (l *Layout[B]) Node(i int) NodeInfo {
	n := &l.nodes[i]
	return NodeInfo{Kind: n.kindName(), Name: n.name, Parent: indexOf(n.parent), End: int(n.end), Fact: n.fact, Observer: l.isObserver(n)}
}

func (l *Layout[B]) isObserver(n *node[B]) bool {
	return n.observer < n.observerEnd && l.observers[n.observer].node == n && l.observers[n.observer].role != roleMachine
}

// indexOf is -1 for no node.
func indexOf[B any](n *node[B]) int {
	if n == nil {
		return -1
	}
	return int(n.index)
}

// Path names node i from the root down, as in "guard/sequence[2]/wait[1]": each node by its name,
// or else by its kind and its place among its siblings.
func (l *Layout[B]) Path(i int) string {
	var steps []string
	for n := &l.nodes[i]; n != nil; n = n.parent {
		step := n.name
		if step == "" {
			step = n.kindName()
			if n.parent != nil && len(n.parent.children) > 1 {
				step = fmt.Sprintf("%s[%d]", step, n.place+1)
			}
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return strings.Join(steps, "/")
}

// Fingerprint identifies the tree's shape, names and options, on every platform.
func (l *Layout[B]) Fingerprint() uint64 { return l.fingerprint }

// Inspect tells tools whether node i of an agent is Running, and if it is an observer or a Running
// When, whether it was true when last read. Both are false for a State of another layout.
func (l *Layout[B]) Inspect(s State, i int) (running, reading bool) {
	if !l.owns(&s) {
		return false, false
	}
	n, u := &l.nodes[i], l.open(&s, *new(B))
	running = u.running(n)
	for above := n; running && above.parent != nil; above = above.parent {
		running = u.running(above.parent) && u.hasTurn(above)
	}
	if running && n.op == opWhen {
		return true, n.words == 0 || *u.timer(n.data) == 0
	}
	return running, l.isObserver(n) && *u.lastReading(n.observer) != 0
}
