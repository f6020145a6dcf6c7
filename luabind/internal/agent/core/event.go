package core

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// delivered returns the payload of an event if this update brought it.
func (w *Worker) delivered(event string) (value.Value, bool) {
	if more := w.agent.more; more != nil {
		if i := indexOf(more.events, event); i >= 0 {
			return more.events[i].Value, true
		}
	}
	return value.Value{}, false
}

// subject returns the event of an on or a wait_for, or the service of a request.
func (s *Site) subject() string { return tree.Text(s.Source.Value(0)) }

func (s *Site) readEvent(_ context, w *Worker) engine.Reading {
	if _, ok := w.delivered(s.subject()); ok {
		return engine.True
	}
	return engine.False | engine.Stable
}

func (s *Site) acceptEvent(_ context, w *Worker) {
	payload, _ := w.delivered(s.subject())
	s.storeInto(w, payload)
}

func (s *Site) tickWaitFor(c context, w *Worker) engine.Status {
	payload, ok := w.delivered(s.subject())
	if !ok {
		c.SleepUntil(engine.Never)
		return engine.Running
	}
	s.storeInto(w, payload)
	return engine.Success
}

func (s *Site) storeInto(w *Worker, v value.Value) {
	if s.into != nil && w.agent.store(s.into, v) {
		w.frame.Dirty = true
	}
}
