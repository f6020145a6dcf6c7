package agent

import (
	"errors"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// Snapshot is an agent's state in memory, or a whole program's. The zero Snapshot is empty; taking another into it
// reuses its storage.
type Snapshot struct {
	state
	mod        *loadedMod
	pending    *pending // nil if there has never been anything
	lostTask   bool     // a task that waited is not in it, and starts again
	membership membership
	program    *programSnapshot
}

// pending is what an agent has in the mailroom and with the game's services.
type pending struct {
	events   []Entry
	requests []SavedRequest
}

// SavedRequest is a request that waits. Status is 0 unless the answer is on its way.
type SavedRequest struct {
	Node        int
	Service     string // "" stands for that of the request node
	Arg, Result value.Value
	Status      engine.Status

	original  *Request
	unstarted bool // its service's Start had not been called
}

// stateCopier copies the tables and closures of one state.
type stateCopier struct {
	copier vm.Copier
	used   bool
	// constants are the functions that were last found to be frozen. Tasks wait in the same few.
	constants [4]*value.Function
	next      int
	// refused is set if it met a function of a mod that is not frozen, whose variables no copy could own.
	refused bool
}

func (p *Program) beginCopy() *stateCopier {
	c := &p.copier
	if c.copier.Env == nil {
		c.copier.Env = p.mod.Env
		if !p.mod.Frozen {
			c.copier.Replace = c.refuseFunction
		}
	}
	return c
}

func isLuaFunction(v value.Value) bool {
	return v.IsFunction() && vm.CodeOf(v.AsFunction()).Proto != nil
}

func (c *stateCopier) refuseFunction(v value.Value) (value.Value, bool) {
	c.refused = c.refused || isLuaFunction(v)
	return v, isLuaFunction(v)
}

func (c *stateCopier) copy(v value.Value) value.Value {
	fn := v.Function()
	switch {
	case !v.Mutable(), v.IsHost(), fn != nil && slices.Contains(c.constants[:], fn):
		return v
	case fn != nil && c.copier.Replace == nil && c.copier.Env.IsFrozen(v):
		c.constants[c.next], c.next = fn, (c.next+1)%len(c.constants)
		return v
	}
	c.used = true
	return c.copier.Copy(v)
}

// end forgets the copies, and reports whether all were made.
func (c *stateCopier) end() (ok bool) {
	if !c.used {
		return true
	}
	c.copier.Reset()
	ok, c.used, c.refused = !c.refused, false, false
	return ok
}

// Snapshot copies the agent into s.
func (a *Agent) Snapshot(s *Snapshot) error {
	if err := a.ready(); err != nil {
		return err
	}
	if s.program != nil {
		s.program.mod = nil
	}
	c := a.program.beginCopy()
	a.copyInto(s, c)
	if !c.end() {
		s.mod = nil
		return a.explainRefusal()
	}
	return nil
}

func (a *Agent) copyInto(s *Snapshot, c *stateCopier) {
	if m := a.program.mod; s.mod != m {
		*s = Snapshot{mod: m, state: m.emptyState()}
	}
	if a.program.sleeps[a.index].isOwed() {
		a.wake() // any other sleeper sleeps on, and only its copy catches up
	}
	s.lostTask = s.copyFrom(&a.state, c)
	s.tree.Skip(a.timeAsleep())
	s.self.ID, s.self.Host = a.ID(), a.Host()
	s.membership = membership{a.Group(), a.appendClaims(s.membership.claims[:0]), a.isBound()}
	if s.pending == nil && a.hasPending() {
		s.pending = &pending{}
	}
	if s.pending != nil {
		a.listPending(s.pending)
		s.pending.copyValues(c)
	}
}

func (m *loadedMod) emptyState() state {
	slots := value.Slots{Values: make([]value.Value, m.SlotCount, m.SlotCount+m.RunCount)}
	return state{self: vm.Self{Slots: slots}, tree: m.layout.NewState(0)}
}

func (a *Agent) hasPending() bool {
	for _, slot := range a.runSlots() {
		if r := runIn(slot); r != nil && r.request != nil {
			return true
		}
	}
	return a.flags.Load()&hasMail != 0
}

// listPending fills p. Its tables are still the agent's own.
func (a *Agent) listPending(p *pending) {
	p.events, p.requests = p.events[:0], p.requests[:0]
	if !a.hasPending() {
		return
	}
	mail := &a.program.mail
	mail.mu.Lock()
	defer mail.mu.Unlock()
	if box, ok := mail.boxes[a]; ok {
		p.events = box.events.appendTo(p.events)
	}
	for _, slot := range a.runSlots() {
		if run := runIn(slot); run != nil && run.request != nil && !run.task.Interpreted() {
			r := run.request
			p.requests = append(p.requests, SavedRequest{r.Node(), r.service, r.arg, r.result, r.status, r, !r.started})
		}
	}
}

// copyValues replaces the payloads and results by copies. Nothing changes an argument.
func (p *pending) copyValues(c *stateCopier) {
	for i, e := range p.events {
		p.events[i].Value = c.copy(e.Value)
	}
	for i, r := range p.requests {
		p.requests[i].Result = c.copy(r.Result)
	}
}

// explainRefusal names the function that a stateCopier has refused.
func (a *Agent) explainRefusal() error {
	for place, root := range a.image().values(a.program.mod) {
		if err := refuseFunctionIn(place, root); err != nil {
			return err
		}
	}
	return errSomeFunction
}

var errSomeFunction = errors.New("it holds a function that cannot be saved")

// refuseFunctionIn names the nearest Lua function that root leads to, if there is one.
func refuseFunctionIn(place Place, root value.Value) error {
	if fn, steps := Search(root, isLuaFunction, value.Value.IsFunction); !fn.IsNil() {
		return Unsavable(place.Spell(steps), fn)
	}
	return nil
}

// Rollback returns the agent to a snapshot of any agent of the same program. With keepRequests,
// the services are neither told of the requests that end nor of those that come back.
func (a *Agent) Rollback(s *Snapshot, keepRequests bool) error {
	if err := a.readyToRestore(); err != nil {
		return err
	}
	p := a.program
	switch {
	case s.mod == nil:
		return errors.New("the snapshot is empty, or holds a whole program")
	case s.mod != p.mod:
		return engine.ErrOtherTree
	}
	calls := serviceCalls{keepRequests: keepRequests}
	c := p.beginCopy()
	a.copyOutOf(s, c, &calls, false)
	c.end()
	if a.isBound() {
		a.tree.Wake() // what it has read of its group may have changed
	}
	a.announceRestore(keepRequests)
	return calls.make()
}

// copyOutOf gives the agent a snapshot's state. isBound says that c copies its group's board too.
func (a *Agent) copyOutOf(s *Snapshot, c *stateCopier, calls *serviceCalls, isBound bool) {
	a.dropPending(calls)
	a.copyFrom(&s.state, c)
	if s.pending != nil {
		a.installPending(s.pending, c.copy, calls)
	}
	if s.lostTask {
		a.tree.Wake()
	}
	a.setMembership(&membership{s.membership.group, s.membership.claims, isBound})
}

// serviceCalls are what a restore has to tell the game's services. They wait until it is complete, so
// that a service may do anything.
type serviceCalls struct {
	keepRequests   bool
	ended, started []*Request
}

// make returns the errors of services that panic.
func (c *serviceCalls) make() error {
	var errs problem.List
	for _, r := range c.ended {
		if err := r.agent.program.callService(r, cancelling(r, engine.HaltHost)); err != nil {
			errs = append(errs, err)
		}
	}
	for _, r := range c.started {
		if r.agent.isTraced() && !r.withdrawn {
			r.agent.program.announce(Event{Kind: Requested, Event: engine.Event{Node: r.Node()}, Agent: r.agent, Text: r.service, Value: r.arg})
		}
		if err := r.start(); err != nil {
			errs = append(errs, err)
		}
	}
	return errs.OrNil()
}

// dropPending ends the agent's requests and its tasks in the interpreter, and empties its mailbox.
func (a *Agent) dropPending(calls *serviceCalls) {
	p := a.program
	for _, slot := range a.runSlots() {
		run := runIn(slot)
		if run == nil {
			continue
		}
		if r := run.request; r != nil && r.close() {
			r.withdrawn = !r.started
			if r.started && !calls.keepRequests {
				calls.ended = append(calls.ended, r)
			}
		}
		run.request = nil
		if run.task.Interpreted() {
			p.workers[0].thread.Release(&run.task)
		}
	}
	if a.flags.Load()&hasMail != 0 {
		p.mail.mu.Lock()
		defer p.mail.mu.Unlock()
		p.mail.discard(a)
	}
}

// installPending gives the agent p's events and requests, with own(v) for each payload and result v.
func (a *Agent) installPending(p *pending, own func(value.Value) value.Value, calls *serviceCalls) {
	for _, e := range p.events {
		e.Value = own(e.Value)
		_ = a.program.mail.post(a, e) // it fitted before
	}
	for _, saved := range p.requests {
		site := a.program.mod.Sites[saved.Node]
		r := a.reopen(saved, site, calls.keepRequests)
		a.run(site).request = r
		if saved.Status != 0 {
			r.started = true
			_ = r.Finish(saved.Status, own(saved.Result))
		}
		if !r.started {
			calls.started = append(calls.started, r)
		}
	}
}

// reopen returns an open request for a saved one. A game that rolls back its own services still holds
// the original *Request, so with keepRequests that one is opened again.
func (a *Agent) reopen(saved SavedRequest, site *mod.Site, keepRequests bool) *Request {
	r, started := saved.original, keepRequests && !saved.unstarted
	if !keepRequests || r == nil || r.agent != a {
		return &Request{agent: a, site: site, service: saved.Service, arg: saved.Arg, started: started}
	}
	a.program.mail.mu.Lock()
	defer a.program.mail.mu.Unlock()
	r.over, r.status, r.result = false, 0, value.Value{}
	r.delivered, r.withdrawn, r.started = false, false, started
	return r
}

func (a *Agent) announceRestore(keepRequests bool) {
	if a.program.observed || a.isTraced() {
		a.writeRestore(keepRequests)
		a.program.announce(Event{Kind: Restored, Agent: a})
	}
}
