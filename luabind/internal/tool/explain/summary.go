package explain

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

const (
	// maxListed bounds each list of a Summary.
	maxListed = 8
	// maxPathNames bounds the names in the path to an active node.
	maxPathNames = 4
	// An interruption leaves the headline after so much of the agent's time, or so many updates.
	headlineTime, headlineUpdates = 2 * time.Second, 120
)

// Summary says what an agent does, and what it does not.
type Summary struct {
	// Active has the path to each node that runs and has no running child.
	Active []Phrase
	// Result is how the last leaf ended.
	Result Phrase
	// Idle gives the reason for each branch that comes before one that runs.
	Idle []Phrase
	// States has the state and the last transition of each state machine that runs.
	States []Phrase
}

// Summary sums up the cards that Cards returned last.
func (w *Witness) Summary() Summary {
	m := newMoment(w, w.last)
	s := Summary{Result: m.lastResult()}
	var idle []*node
	for _, i := range w.last.Running {
		n := &w.tree.nodes[i]
		if m.of(n).active == nil {
			s.Active = append(s.Active, n.namedPath())
		}
		if n.kind == tree.KindStates {
			s.States = append(s.States, say("%s: %s", subjectOf(n), m.stateOf(n)))
		}
		for _, child := range n.children {
			if m.isPreferred(child) {
				idle = append(idle, child)
			}
		}
	}
	if root := &w.tree.nodes[0]; s.Active == nil {
		s.Active = []Phrase{plain("nothing")}
		if last := w.memory.marks[root]; last != nil {
			s.Active[0] = say("nothing; the tree ended with %s", status(w.cards[0].Status))
			if last.failed {
				idle = append(idle, root)
			}
		}
	}
	for _, n := range idle {
		s.Idle = append(s.Idle, say("%s: %s", n.namesake().title(), w.cards[n.Index].Why))
	}
	s.Active, s.Idle, s.States = shorten(s.Active), shorten(s.Idle), shorten(s.States)
	w.hasPresent = w.hasPresent || m.hasPresent
	return s
}

// isPreferred reports whether a child of a running node would run now, had it not failed or been outscored.
func (m *moment) isPreferred(n *node) bool {
	active, last := m.of(n.parent).active, m.current(n)
	if active == nil || n.parent.isSelector() && n.parent.isRandom() {
		return last != nil && last.failed
	}
	if n.kind == tree.KindOption {
		return n != active
	}
	return n.parent.isSelector() && n.Index < active.Index
}

func status(word string) Phrase { return Phrase{{Text: word, Node: -1, IsStatus: true}} }

func shorten(list []Phrase) []Phrase {
	if more := len(list) - maxListed; more > 0 {
		return append(list[:maxListed], plain("and "+strconv.Itoa(more)+" more"))
	}
	return list
}

// namedPath names a node after the nearest named ones above it, but for the root.
func (n *node) namedPath() Phrase {
	names := []Phrase{n.title()}
	for up := n.parent; up != nil && !up.isRoot() && len(names) < maxPathNames; up = up.parent {
		if up.Name != "" {
			names = append(names, up.title())
		}
	}
	slices.Reverse(names)
	return join(names, " › ")
}

// isRoot reports whether the node is the root of the tree, or of a kind's.
func (n *node) isRoot() bool { return n.parent == nil || n.parent.kind == tree.KindKinds }

// Doing returns the first node at which a path through an agent's running nodes ends, and that path.
// It returns -1 if nothing runs.
func (t *Tree) Doing(a *agent.Agent) (int, Phrase) {
	running := t.nodes[0].appendRunning(nil, a)
	for i, index := range running {
		if n := &t.nodes[index]; i+1 == len(running) || t.nodes[running[i+1]].parent != n {
			return index, n.namedPath()
		}
	}
	return -1, nil
}

// Branch returns the running child of the outermost node that has a choice, or else the last running
// node. It returns -1 if nothing runs.
func (t *Tree) Branch(s State) int {
	branch := -1
	for _, branch = range s.Running {
		if parent := t.nodes[branch].parent; parent != nil && (parent.isSelector() || parent.kind.Is(tree.Chooses)) {
			break
		}
	}
	return branch
}

func (m *moment) lastResult() Phrase {
	last := m.memory.result
	switch {
	case last == nil:
		return plain("none seen yet")
	case last.err != nil:
		return say("%s %s\n%s", last.node.title(), status(statusError), plain(last.err.Message))
	case last.abort != nil:
		return say("%s %s\n%s: %s", last.node.title(), status(last.status), haltName(last.abort.halt), m.tell(last.abort.cause))
	}
	return say("%s %s", last.node.title(), status(last.status))
}

func haltName(why engine.Reason) Phrase { return plain(strings.ReplaceAll(why.String(), "_", " ")) }

// Headline tells the last interruption, unless it is old or its branch runs again.
func (w *Witness) Headline() Phrase {
	last := w.memory.abort
	if last == nil {
		return nil
	}
	age := w.memory.update - last.update
	if age > 0 && (age >= headlineUpdates || w.now-w.abortedAt >= headlineTime || slices.Contains(w.last.Running, last.branch.Index)) {
		return nil
	}
	return say("Update "+strconv.Itoa(last.update)+": %s", last.tellOf(last.branch.namesake()))
}

func (a *abort) tellOf(n *node) Phrase {
	return say("%s was interrupted (%s): %s", n.title(), haltName(a.halt), a.now())
}

// Reached tells a step of the latest update, at which a breakpoint has paused.
func (w *Witness) Reached(e engine.Event) Phrase {
	n := &w.tree.nodes[e.Node]
	switch {
	case n.fact:
		return say("%s was read", n.title())
	case e.Type == engine.Started:
		return say("%s started", n.title())
	case e.Type != engine.Halted:
		return say("%s ended", n.title())
	}
	if last := w.memory.abort; last != nil && last.branch.contains(n) {
		return last.tellOf(n)
	}
	if last := w.memory.marks[n]; last != nil && last.abort != nil {
		return last.abort.tellOf(n)
	}
	return say("%s was interrupted (%s)", n.title(), haltName(e.Reason))
}
