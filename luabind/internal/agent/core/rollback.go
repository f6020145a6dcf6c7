package core

import (
	"errors"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Rollback returns the agent to a snapshot of any agent of the same program. With keepRequests,
// the services are neither told of the requests that end nor of those that come back.
func (a *Agent) Rollback(s *Snapshot, keepRequests bool) error {
	if err := a.ready(); err != nil {
		return err
	}
	switch {
	case s.mod == nil:
		return errors.New("the snapshot is empty")
	case s.mod != a.program.mod:
		return engine.ErrOtherTree
	case s.boxed:
		own := &a.program.restoring
		own.copyFrom(s)
		_ = own.detach() // s passed this check when it was taken
		s = own
	}
	return a.install(s, keepRequests)
}

func (s *Snapshot) copyFrom(from *Snapshot) {
	s.mod, s.state, s.strikes = from.mod, from.state, from.strikes
	s.slots.CopyFrom(&from.slots)
	s.keys = append(s.keys[:0], from.keys...)
	s.events = append(s.events[:0], from.events...)
	s.requests = append(s.requests[:0], from.requests...)
}

// install makes s the agent's state, and takes its tables. It runs no Lua. Its error is that of a
// service's Cancel, which does not stop it.
func (a *Agent) install(s *Snapshot, keepRequests bool) error {
	p := a.program
	var ended []*Request
	if a.more != nil || a.flags.Load()&hasMail != 0 {
		ended = a.forget()
	}
	copy(a.state.Statuses, s.state.Statuses)
	copy(a.state.Data, s.state.Data)
	a.self.Slots.CopyFrom(&s.slots)
	if s.mod.runCount > 0 {
		a.state.Wake() // a task that slept has lost what it waited for, and starts again
	}
	if len(s.keys)+len(s.events)+len(s.requests)+len(s.strikes) > 0 {
		a.installExtras(s, keepRequests)
	}
	if p.observed || a.more != nil {
		a.writeRestore(keepRequests)
		p.announce(Event{Kind: Restored, Agent: a})
	}
	if keepRequests {
		return nil
	}
	var errs Errors
	for _, r := range ended {
		if err := p.callService(r, cancelling(r, engine.HaltHost)); err != nil {
			errs = append(errs, err)
		}
	}
	return errs.orNil()
}

// forget drops all that the agent has outside its buffers, and returns the requests that this ends.
func (a *Agent) forget() (ended []*Request) {
	p, more := a.program, a.extras()
	for i, r := range more.runs {
		if r.request != nil && r.request.close() {
			if r.request.withdrawn = !r.request.started; r.request.started {
				ended = append(ended, r.request)
			}
		}
		if r.coroutine != nil {
			p.workers[0].vm.Release(r.coroutine)
		}
		more.runs[i] = run{}
	}
	clear(more.keys)
	clear(more.faults)
	more.restart = false
	p.mail.mu.Lock()
	defer p.mail.mu.Unlock()
	p.mail.discard(a)
	return ended
}

func (a *Agent) installExtras(s *Snapshot, keepRequests bool) {
	more := a.extras()
	for _, e := range s.keys {
		a.store(&slot{name: e.Name, index: noSlot}, e.Value)
	}
	for _, strikes := range s.strikes {
		more.fault(strikes.Node).strikes = strikes.Count
	}
	for _, e := range s.events {
		_ = a.Send(e.Name, e.Value) // it fitted before
	}
	for _, saved := range s.requests {
		site := s.mod.sites[saved.Node]
		r := a.reopen(saved, site, keepRequests)
		a.run(site).request = r
		if saved.Status != 0 {
			_ = r.Finish(saved.Status, saved.Result)
		}
		more.restart = more.restart || !r.started
	}
}

// reopen returns an open request for a saved one. A host that rolls back its own services holds on
// to the original, so that is the one to bring back.
func (a *Agent) reopen(saved SavedRequest, site *Site, keepRequests bool) *Request {
	r, started := saved.original, keepRequests && !saved.unheard
	if !keepRequests || r == nil || r.agent != a {
		return &Request{agent: a, site: site, service: site.subject(), arg: saved.Arg, started: started}
	}
	a.program.mail.mu.Lock()
	defer a.program.mail.mu.Unlock()
	r.over, r.status, r.result, r.delivered, r.started = false, 0, value.Value{}, false, started
	return r
}
