package agent

import (
	"errors"
	"sync"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// mailroom holds the events and answers that were sent to agents, until their next update. It is the
// only part of a program that other goroutines touch. The flag hasMail lets an agent without mail skip
// the lock.
type mailroom struct {
	mu    sync.Mutex
	boxes map[*Agent]*mailbox
	spare []*mailbox
}

type mailbox struct {
	events  inbox
	answers []*Request // finished
}

// Send queues an event for the next update. A table becomes the agent's own. It is safe from any
// goroutine.
func (a *Agent) Send(event string, payload value.Value) error {
	if event == "" {
		return errors.New("an event needs a name")
	}
	return a.program.mail.post(a, Entry{Name: event, Value: payload})
}

func (m *mailroom) post(a *Agent, e Entry) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case a.flags.Load()&(closed|sealed) != 0:
		return ErrClosed
	case !m.box(a).events.add(e, maxEvents):
		return ErrMailboxFull
	}
	return nil
}

// postFromScript reports whether the agent has room for a script's message, or is closed.
func (m *mailroom) postFromScript(a *Agent, e Entry) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if a.Closed() {
		return true
	}
	events := &m.box(a).events
	return e.Bytes <= a.program.options.Limits.RetainedBytes-events.bytes && events.add(e, maxScriptEvents)
}

// ReplaceEvents makes these the events that wait for the agent, as a recorded update had them.
func (a *Agent) ReplaceEvents(events []Entry) error {
	m := &a.program.mail
	m.mu.Lock()
	if box, ok := m.boxes[a]; ok {
		box.events.empty()
	}
	m.mu.Unlock()
	for _, e := range events {
		if err := m.post(a, e); err != nil {
			return err
		}
	}
	return nil
}

// box returns the agent's mailbox, and raises its flag. The caller holds the lock.
func (m *mailroom) box(a *Agent) *mailbox {
	box, ok := m.boxes[a]
	if ok {
		return box
	}
	if m.boxes == nil {
		m.boxes = map[*Agent]*mailbox{}
	}
	if last := len(m.spare) - 1; last >= 0 {
		box, m.spare = m.spare[last], m.spare[:last]
	} else {
		box = &mailbox{}
	}
	m.boxes[a] = box
	a.flags.Or(hasMail)
	return box
}

// discard empties the agent's mailbox. The caller holds the lock.
func (m *mailroom) discard(a *Agent) {
	if box, ok := m.boxes[a]; ok {
		box.events.empty()
		clear(box.answers)
		box.answers = box.answers[:0]
		m.spare = append(m.spare, box)
		delete(m.boxes, a)
		a.flags.And(^hasMail)
	}
}

func (m *mailroom) close(a *Agent) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.discard(a)
	a.flags.Or(closed)
}

// collect delivers an agent's mail for the update that follows.
func (m *mailroom) collect(a *Agent) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if box, ok := m.boxes[a]; ok {
		m.deliver(a, box)
	}
}

// collectAll delivers the mail for the frame that ends at now, on the program's clock.
func (m *mailroom) collectAll(now time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for a, box := range m.boxes {
		if sleep := a.program.sleeps[a.index]; !sleep.isOwed() || sleep.due <= now {
			m.deliver(a, box)
		}
	}
}

func (m *mailroom) deliver(a *Agent, box *mailbox) {
	switch {
	case len(box.events.queues) == 0:
	case a.program.sleeps[a.index].isOwed() && len(a.extras().events.queues) == 0:
		// TickWithin may leave it out again, so its backlog must not be copied in every frame.
		a.extra.events, box.events = box.events, a.extra.events
	default:
		a.extras().events.addAll(&box.events)
	}
	for _, r := range box.answers {
		r.delivered = true
	}
	m.discard(a)
	a.wake()
	a.tree.Wake()
}

// delivered returns the last event of that name, if this update brought any.
func (w *Worker) delivered(event string) (Entry, bool) {
	if extra := w.agent.extra; extra != nil {
		if events := extra.events.named(event); len(events) > 0 {
			return events[len(events)-1], true
		}
	}
	return Entry{}, false
}

func (w *Worker) readEvent(s *mod.Site) engine.Reading {
	if _, ok := w.delivered(s.Subject()); ok {
		return engine.True
	}
	return engine.False | engine.Stable
}

func (w *Worker) acceptEvent(s *mod.Site) {
	event, _ := w.delivered(s.Subject())
	w.receiveEvent(s, event)
}

func (w *Worker) tickWaitFor(s *mod.Site, c context) engine.Status {
	event, ok := w.delivered(s.Subject())
	if !ok {
		c.SleepUntil(engine.Never)
		return engine.Running
	}
	w.receiveEvent(s, event)
	return engine.Success
}

// receiveEvent stores a payload. One from a script counts as the agent's own memory.
func (w *Worker) receiveEvent(s *mod.Site, e Entry) {
	if e.Bytes > 0 {
		w.storeInto(s, e.Value)
	} else {
		w.receive(s, e.Value)
	}
}

// receive stores what the game has sent.
func (w *Worker) receive(s *mod.Site, v value.Value) {
	if s.Into != nil && takesMemory(v) {
		w.agent.noteGiven(s.Into.Name, v)
	}
	w.storeInto(s, v)
}

func (w *Worker) storeInto(s *mod.Site, v value.Value) {
	if s.Into != nil && w.agent.store(s.Into, v) {
		w.thread.Dirty = true
	}
}
