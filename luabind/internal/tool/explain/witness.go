package explain

import (
	"slices"
	"time"

	"github.com/btlua/btlua/luabind/internal/agent"
)

// Witness follows one agent, and can say at any time why each of its nodes runs or does not.
type Witness struct {
	story
	tree *Tree
	// edited says that the agent was changed since its last update, so that even that update's
	// reasons may no longer hold.
	edited    bool
	abortedAt time.Duration // the agent's clock at memory.abort
	now       time.Duration

	last       State
	cards      []Card
	hasPresent bool // some of cards may word an event of their update in the present
}

// State is where an agent stands.
type State struct {
	// Running lists the running nodes, in order.
	Running []int
	// Readings lists the observers, and the running gates that go on reading, that last read true.
	Readings []int
}

// StateOf inspects an agent of the tree. It reuses the lists of s.
func (t *Tree) StateOf(a *agent.Agent, s State) State {
	s.Running, s.Readings = s.Running[:0], s.Readings[:0]
	if a.Closed() {
		return s
	}
	s.Running = t.nodes[0].appendRunning(s.Running, a)
	for i := range t.nodes {
		if n := &t.nodes[i]; n.observer || n.rereads {
			if _, isTrue := a.Inspect(i); isTrue {
				s.Readings = append(s.Readings, i)
			}
		}
	}
	return s
}

func (n *node) appendRunning(running []int, a *agent.Agent) []int {
	if isRunning, _ := a.Inspect(n.Index); !isRunning {
		return running
	}
	running = append(running, n.Index)
	for _, child := range n.children {
		running = child.appendRunning(running, a)
	}
	return running
}

// NewWitness returns a Witness that has seen nothing yet.
func NewWitness(t *Tree) *Witness {
	w := &Witness{tree: t, story: story{memory: &memory{}}}
	w.forget()
	return w
}

// Observe takes the agent's next event.
func (w *Witness) Observe(e agent.Event) { w.events = append(w.events, e) }

// Edited notes that one of the agent's keys was set between two updates.
func (w *Witness) Edited() { w.edited, w.memory.changed = true, true }

// Updated returns the lines of the update that has just run, at the agent's time now. They are those
// of a Narrator, but with the errors, and without the changes of keys.
func (w *Witness) Updated(update int, now time.Duration) []Line {
	w.memory.changed = w.memory.changed || w.hasPresent || w.edited
	w.edited = false
	w.advance(update, now)
	w.fold(update)
	return w.takeLines(w.endStreaks(update, false))
}

// Between returns the lines of what has happened since the given update.
func (w *Witness) Between(update int, now time.Duration) []Line {
	w.advance(update, now)
	return w.takeLines(nil)
}

func (w *Witness) advance(update int, now time.Duration) {
	before := w.memory.abort
	w.memory.update, w.now = update, now
	w.word(w.tree, update)
	if w.memory.abort != before {
		w.abortedAt = now
	}
}

func (w *Witness) takeLines(first []Line) []Line {
	lines := append(first, w.lines...)
	w.lines = w.lines[:0]
	return lines
}

// Cards returns a card for each node, and whether any may differ from the last call's. It never
// changes a list that it has returned.
func (w *Witness) Cards(s State) (cards []Card, changed bool) {
	if !w.memory.changed && slices.Equal(s.Running, w.last.Running) && slices.Equal(s.Readings, w.last.Readings) {
		return w.cards, false
	}
	w.last = State{slices.Clone(s.Running), slices.Clone(s.Readings)}
	m := newMoment(w, s)
	w.cards, w.memory.changed, w.hasPresent = m.cards(), false, m.hasPresent
	return w.cards, true
}
