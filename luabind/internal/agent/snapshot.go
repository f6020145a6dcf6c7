package agent

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// Snapshot is an agent's state in memory. The zero Snapshot is empty; taking another into it
// reuses its storage.
type Snapshot struct {
	mod      *loadedMod
	state    engine.State
	slots    value.Slots
	keys     []Entry
	events   []Entry
	requests []SavedRequest
	strikes  []Strikes
	boxed    bool // it holds a table or a function, so a plain copy is not enough
}

// SavedRequest is a request node that waits. Status is 0 unless the answer is on its way.
type SavedRequest struct {
	Node        int
	Arg, Result value.Value
	Status      engine.Status

	original  *Request
	unstarted bool // its service's Start had not been called
}

// Strikes is how often in a row a node has run into a limit.
type Strikes struct{ Node, Count int }

// Snapshot copies the agent into s.
func (a *Agent) Snapshot(s *Snapshot) error {
	if err := a.ready(); err != nil {
		return err
	}
	a.capture(s)
	if s.boxed {
		if err := s.detach(); err != nil {
			s.mod = nil
			return err
		}
	}
	return nil
}

// capture fills s with the agent's state. Tables are still the agent's own.
func (a *Agent) capture(s *Snapshot) {
	s.mod = a.program.mod
	s.state.Statuses = append(s.state.Statuses[:0], a.tree.Statuses...)
	s.state.Data = append(s.state.Data[:0], a.tree.Data...)
	s.boxed = s.slots.CopyFrom(&a.self.Slots)
	s.keys, s.events, s.requests, s.strikes = s.keys[:0], s.events[:0], s.requests[:0], s.strikes[:0]
	if a.extra == nil && a.flags.Load()&hasMail == 0 {
		return
	}
	s.keys = a.appendLooseKeys(s.keys)
	mail := &a.program.mail
	mail.mu.Lock()
	defer mail.mu.Unlock()
	if box, ok := mail.boxes[a]; ok {
		s.events = append(s.events, box.events...)
	}
	for _, run := range a.extras().runs {
		if r := run.request; r != nil && r.site.Kind == "request" {
			s.requests = append(s.requests, SavedRequest{r.Node(), r.arg, r.result, r.status, r, !r.started})
		}
	}
	for node, f := range a.extra.faults {
		if f.strikes > 0 {
			s.strikes = append(s.strikes, Strikes{node, f.strikes})
		}
	}
	holdsBox := func(e Entry) bool { return e.Value.Kind() >= value.KindTable }
	s.boxed = s.boxed || slices.ContainsFunc(s.keys, holdsBox) || slices.ContainsFunc(s.events, holdsBox) ||
		slices.ContainsFunc(s.requests, func(r SavedRequest) bool { return holdsBox(Entry{Value: r.Result}) })
}

// detach replaces the tables in s by copies, and refuses a function by its key.
func (s *Snapshot) detach() error {
	c := value.StateCopier(s.shareFrozen)
	for i := range s.slots.Cells {
		if s.slots.Cells[i].Mutable() {
			v, refused := c.Copy(s.slots.Get(i))
			if refused != nil {
				return Unsavable(s.slotName(i), refused)
			}
			s.slots.Set(i, v)
		}
	}
	var refused lua.LValue
	for _, entries := range [][]Entry{s.keys, s.events} {
		for i, e := range entries {
			if entries[i].Value, refused = c.Copy(e.Value); refused != nil {
				return Unsavable(fmt.Sprintf("the key or event %q", e.Name), refused)
			}
		}
	}
	for i, r := range s.requests {
		if s.requests[i].Result, refused = c.Copy(r.Result); refused != nil {
			return Unsavable("the answer to a request", refused)
		}
	}
	c.Finish()
	return nil
}

// shareFrozen tells a copier to keep a frozen table itself.
func (s *Snapshot) shareFrozen(t *lua.LTable) *lua.LTable {
	if s.mod.IsFrozen(t) {
		return t
	}
	return nil
}

func (s *Snapshot) slotName(i int) string {
	if i < len(s.mod.Board) {
		return "bb." + s.mod.Board[i].Name
	}
	for _, site := range s.mod.Sites {
		if site.MemFrom <= i && i < site.MemTo && s.runningSite(site.Index) != nil {
			for field, index := range site.Mem {
				if index == i {
					return fmt.Sprintf("c.mem.%s of %s", field, site.Path())
				}
			}
			return "c.mem of " + site.Path()
		}
	}
	return "c.mem"
}

// Unsavable is the error for a function, or the like, in the named place of an agent's state.
func Unsavable(place string, v lua.LValue) error {
	return fmt.Errorf("%s holds %s, which cannot be saved; keep only data in bb and c.mem", place, value.Describe(v))
}
func (m *loadedMod) emptySnapshot() *Snapshot {
	return &Snapshot{mod: m, state: m.layout.NewState(0), slots: value.Slots{Cells: make([]value.Cell, m.SlotCount)}}
}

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
	if a.extra != nil || a.flags.Load()&hasMail != 0 {
		ended = a.dropExtras()
	}
	copy(a.tree.Statuses, s.state.Statuses)
	copy(a.tree.Data, s.state.Data)
	a.self.Slots.CopyFrom(&s.slots)
	if s.mod.RunCount > 0 {
		a.tree.Wake() // a task that slept has lost what it waited for, and starts again
	}
	if len(s.keys)+len(s.events)+len(s.requests)+len(s.strikes) > 0 {
		a.installExtras(s, keepRequests)
	}
	if p.observed || a.extra != nil {
		a.writeRestore(keepRequests)
		p.announce(Event{Kind: Restored, Agent: a})
	}
	if keepRequests {
		return nil
	}
	var errs problem.List
	for _, r := range ended {
		if err := p.callService(r, cancelling(r, engine.HaltHost)); err != nil {
			errs = append(errs, err)
		}
	}
	return errs.OrNil()
}

// dropExtras drops all that the agent has outside its buffers, and returns the requests that this ends.
func (a *Agent) dropExtras() (ended []*Request) {
	p, extra := a.program, a.extras()
	for i, r := range extra.runs {
		if r.request != nil && r.request.close() {
			r.request.withdrawn = !r.request.started
			if r.request.started {
				ended = append(ended, r.request)
			}
		}
		if r.coroutine != nil {
			p.workers[0].vm.Release(r.coroutine)
		}
		extra.runs[i] = run{}
	}
	clear(extra.keys)
	clear(extra.faults)
	extra.restart = false
	p.mail.mu.Lock()
	defer p.mail.mu.Unlock()
	p.mail.discard(a)
	return ended
}

func (a *Agent) installExtras(s *Snapshot, keepRequests bool) {
	extra := a.extras()
	for _, e := range s.keys {
		a.store(&mod.Slot{Name: e.Name, Index: mod.NoSlot}, e.Value)
	}
	for _, strikes := range s.strikes {
		extra.fault(strikes.Node).strikes = strikes.Count
	}
	for _, e := range s.events {
		_ = a.Send(e.Name, e.Value) // it fitted before
	}
	for _, saved := range s.requests {
		site := s.mod.Sites[saved.Node]
		r := a.reopen(saved, site, keepRequests)
		a.run(site).request = r
		if saved.Status != 0 {
			_ = r.Finish(saved.Status, saved.Result)
		}
		extra.restart = extra.restart || !r.started
	}
}

// reopen returns an open request for a saved one. A game that rolls back its own services still holds
// the original *Request, so with keepRequests that one is opened again.
func (a *Agent) reopen(saved SavedRequest, site *mod.Site, keepRequests bool) *Request {
	r, started := saved.original, keepRequests && !saved.unstarted
	if !keepRequests || r == nil || r.agent != a {
		return &Request{agent: a, site: site, service: site.Subject(), arg: saved.Arg, started: started}
	}
	a.program.mail.mu.Lock()
	defer a.program.mail.mu.Unlock()
	r.over, r.status, r.result, r.delivered, r.started = false, 0, value.Value{}, false, started
	return r
}
