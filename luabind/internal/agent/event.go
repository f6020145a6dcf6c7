package agent

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// maxEvents is how many differently named events may wait for one agent.
const maxEvents = 256

// mailroom holds the events and answers that were sent to agents, until their next update. It is the
// only part of a program that other goroutines touch. The flag hasMail lets an agent without mail skip
// the lock.
type mailroom struct {
	mu    sync.Mutex
	boxes map[*Agent]*mailbox
	spare []*mailbox
}

type mailbox struct {
	events  []Entry    // one for each name
	answers []*Request // finished
}

// Send queues an event for the next update. A table becomes the agent's own. It is safe from any
// goroutine.
func (a *Agent) Send(event string, payload value.Value) error {
	if event == "" {
		return errors.New("an event needs a name")
	}
	m := &a.program.mail
	m.mu.Lock()
	defer m.mu.Unlock()
	if a.flags.Load()&(closed|sealed) != 0 {
		return ErrClosed
	}
	box := m.box(a)
	if i := indexOf(box.events, event); i >= 0 {
		box.events[i].Value = payload
		return nil
	}
	if len(box.events) == maxEvents {
		return ErrMailboxFull
	}
	box.events = append(box.events, Entry{event, payload})
	return nil
}

func indexOf(entries []Entry, name string) int {
	return slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name })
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
		clear(box.events)
		clear(box.answers)
		box.events, box.answers = box.events[:0], box.answers[:0]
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
	if len(box.events) > 0 {
		a.extras().events = append(a.extras().events, box.events...)
	}
	for _, r := range box.answers {
		r.delivered = true
	}
	m.discard(a)
	a.wake()
	a.tree.Wake()
}

// delivered returns the payload of an event if this update brought it.
func (w *Worker) delivered(event string) (value.Value, bool) {
	if extra := w.agent.extra; extra != nil {
		if i := indexOf(extra.events, event); i >= 0 {
			return extra.events[i].Value, true
		}
	}
	return value.Value{}, false
}

func (w *Worker) readEvent(s *mod.Site) engine.Reading {
	if _, ok := w.delivered(s.Subject()); ok {
		return engine.True
	}
	return engine.False | engine.Stable
}

func (w *Worker) acceptEvent(s *mod.Site) {
	payload, _ := w.delivered(s.Subject())
	w.receive(s, payload)
}

func (w *Worker) tickWaitFor(s *mod.Site, c context) engine.Status {
	payload, ok := w.delivered(s.Subject())
	if !ok {
		c.SleepUntil(engine.Never)
		return engine.Running
	}
	w.receive(s, payload)
	return engine.Success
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
