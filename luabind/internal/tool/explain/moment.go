package explain

import (
	"strconv"

	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// moment is an agent at one time: what a Witness remembers of it, and where it stands.
type moment struct {
	*Witness
	at         []standing // by node
	hasPresent bool       // something was worded in the present only because its update is the latest
}

// standing is a node's part in a moment.
type standing struct {
	running, reading bool
	// active is its running child, or the last of several.
	active *node
	// watched says that it lies in a branch of a priority that runs a lower one.
	watched bool
	// barrier is the false observer that keeps the abort scan from reading it, if there is one.
	barrier *node
	// restarted and refused are the memory's clock when a node above it last started, or refused.
	restarted, refused int
}

func newMoment(w *Witness, s State) *moment {
	nodes := w.tree.nodes
	m := &moment{Witness: w, at: make([]standing, len(nodes))}
	for _, i := range s.Running {
		m.at[i].running = true
		if parent := nodes[i].parent; parent != nil {
			m.of(parent).active = &nodes[i]
		}
	}
	for _, i := range s.Readings {
		m.at[i].reading = true
	}
	var barrier *node
	for i := 1; i < len(nodes); i++ {
		n, here, above := &nodes[i], &m.at[i], m.of(nodes[i].parent)
		here.watched = above.watched && !n.parent.isOpaque() || n.parent.watches && above.active != nil && i < above.active.Index
		here.restarted, here.refused = above.restarted, above.refused
		if last := w.memory.marks[n.parent]; last != nil {
			here.restarted = max(here.restarted, last.began)
			if last.status == statusRefused {
				here.refused = max(here.refused, last.at)
			}
		}
		switch {
		case barrier != nil && i < barrier.guardEnd() && !barrier.test().isFactWith(n):
			here.barrier = barrier
		case m.isClosed(n):
			barrier = n
		}
	}
	return m
}

// isOpaque reports whether a priority above the node watches nothing inside it.
func (n *node) isOpaque() bool { return n.isChoice() || n.kind == tree.KindStates }

// isFactWith reports whether n is a fact, and other is n or one of its parts.
func (n *node) isFactWith(other *node) bool { return n.fact && n.contains(other) }

func (m *moment) of(n *node) *standing { return &m.at[n.Index] }

// isLive reports whether the abort scan reads a gate or a whole fact in every update.
func (m *moment) isLive(n *node) bool {
	here := m.of(n)
	return n.observer && here.watched && here.barrier == nil || n.rereads && here.running
}

// isClosed reports whether the abort scan keeps a gate or a whole fact from starting its branch.
func (m *moment) isClosed(n *node) bool { return m.isLive(n) && !m.of(n).reading && !m.of(n).running }

// current returns a node's mark, unless a node above it has since started again or refused. The
// latest interruption outlasts a refusal, as a gate that lets go refuses in the same update.
func (m *moment) current(n *node) *mark {
	last, here := m.memory.marks[n], m.of(n)
	if last == nil || last.at < here.restarted || last.at < here.refused && !m.isLatestAbort(last) {
		return nil
	}
	return last
}

// isLatestAbort reports whether a mark is an interruption of the last update that had any.
func (m *moment) isLatestAbort(last *mark) bool {
	return last.abort != nil && last.abort.update == m.memory.abort.update
}

// isNow reports whether what held in an update can still be told in the present.
func (m *moment) isNow(update int) bool {
	isNow := update == m.memory.update && !m.edited
	m.hasPresent = m.hasPresent || isNow
	return isNow
}

// tell words a cause: in the present if it still holds, and otherwise with its update.
func (m *moment) tell(c cause) Phrase {
	if m.isNow(c.update) {
		return c.now().then(c.message())
	}
	return c.dated()
}

func (c cause) dated() Phrase {
	return say(c.past+inUpdate(c.update)+c.errorSuffix(), c.args...).then(c.message())
}

func inUpdate(update int) string { return " in update " + strconv.Itoa(update) }

// message returns the text of the error behind a reason, to add to its phrase.
func (r reason) message() string {
	switch {
	case r.fault.err == nil:
		return ""
	case r.fault.early:
		return ", as it cannot be read yet: " + r.fault.err.Message
	}
	return ": " + r.fault.err.Message
}
