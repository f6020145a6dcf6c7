package agent

import "math/bits"

// An agent that has read a watched key of c.shared, or a claim, may sleep on that reading. So it puts
// a watch on the key's or the claim's list. A change wakes the agents on the list and empties it. Each
// then reads again, and renews its watch. So a change costs nothing for a member that does not care,
// and a second change in the same frame costs nothing at all.

// maxWatches bounds the claims that one agent watches. Past that it reads them in every update.
const maxWatches = 64

// watch is one agent's place on a list.
type watch struct {
	agent      *Agent
	list       *watchList // nil while it is on none
	prev, next *watch
	node       int    // the bt.claim that it is for, or -1
	bit        uint64 // or its bit in member.watching
}

type watchList struct {
	first *watch
	claim *claim // that it belongs to, or nil
}

func (l *watchList) add(w *watch) {
	w.list, w.prev, w.next = l, nil, l.first
	if l.first != nil {
		l.first.prev = w
	}
	l.first = w
}

// remove takes w off its list, if it is on one.
func (w *watch) remove() {
	if w.list == nil {
		return
	}
	if w.prev != nil {
		w.prev.next = w.next
	} else {
		w.list.first = w.next
	}
	if w.next != nil {
		w.next.prev = w.prev
	}
	w.list, w.prev, w.next = nil, nil, nil
	w.agent.extra.member.watching &^= w.bit
}

func (l *watchList) wakeAll() {
	for l.first != nil {
		l.first.agent.wakeForInput()
		l.first.remove()
	}
}

// watchFor returns the agent's watch for a claim node or a bit, or nil if it has too many.
func (a *Agent) watchFor(node int, bit uint64) *watch {
	m := a.extra.member
	var idle *watch
	for _, w := range m.watches {
		if w.node == node && w.bit == bit {
			return w
		}
		if w.list == nil {
			idle = w
		}
	}
	if idle == nil {
		if bit == 0 && len(m.watches) >= maxWatches {
			return nil
		}
		idle = &watch{agent: a}
		m.watches = append(m.watches, idle)
	}
	idle.node, idle.bit = node, bit
	return idle
}

// cancel is remove for a watch that no change has ended. A claim may then be of no more use.
func (w *watch) cancel(g *group) {
	if list := w.list; list != nil {
		w.remove()
		g.dropIfUnused(list.claim)
	}
}

func (a *Agent) stopWatching() {
	if m := a.member(); m != nil {
		for _, w := range m.watches {
			w.cancel(a.group())
		}
		a.forgetLatestClaim()
	}
}

// watchSlots puts the agent on the lists for these bits. It must be on none of them.
func (a *Agent) watchSlots(fresh uint64) {
	g := a.group()
	if g.watches == nil {
		g.watches = make([]watchList, min(64, len(g.board.slots.Values)))
	}
	a.extra.member.watching |= fresh
	for ; fresh != 0; fresh &= fresh - 1 {
		i := bits.TrailingZeros64(fresh)
		g.watches[i].add(a.watchFor(-1, 1<<i))
	}
}

// wakeWatchers wakes those who watch the slots of the board with these bits.
func (g *group) wakeWatchers(changed uint64) {
	for ; changed != 0; changed &= changed - 1 {
		if i := bits.TrailingZeros64(changed); i < len(g.watches) {
			g.watches[i].wakeAll()
		}
	}
}

// openBoard lets the update of a bound agent reach c.shared.
func (w *Worker) openBoard(a *Agent) {
	if a.kind().HasShared {
		w.thread.Shared = &a.group().board.slots
	}
}

// closeBoard acts on what the update has read and changed of c.shared.
func (w *Worker) closeBoard(a *Agent) {
	t := w.thread
	if fresh := t.SharedRead &^ a.extra.member.watching; fresh != 0 {
		a.watchSlots(fresh)
	}
	a.group().wakeWatchers(t.SharedChanged)
	t.Shared, t.SharedRead, t.SharedChanged = nil, 0, 0
}

// savedWatch is a watch in the snapshot of a program. With those, a rollback need wake nobody, and so
// takes nothing from the budget of the next TickWithin.
type savedWatch struct {
	place int32 // among the agents
	node  int
	bit   uint64
	claim claimKey
}

// appendWatches adds those of a bound agent.
func (a *Agent) appendWatches(saved []savedWatch) []savedWatch {
	for _, w := range a.extra.member.watches {
		switch {
		case w.list == nil:
		case w.list.claim == nil:
			saved = append(saved, savedWatch{place: a.index, bit: w.bit})
		default:
			saved = append(saved, savedWatch{place: a.index, node: w.node, claim: w.list.claim.key})
		}
	}
	return saved
}

func (a *Agent) resumeWatch(saved savedWatch) {
	if saved.bit != 0 {
		a.watchSlots(saved.bit)
	} else {
		a.watchClaim(saved.node, a.claimFor(saved.claim))
	}
}
