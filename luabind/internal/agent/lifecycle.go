package agent

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// NewAgent starts an agent. One that is made during TickAll has its first update in the next.
func (p *Program) NewAgent(options AgentOptions) (*Agent, error) {
	if p.closed {
		return nil, ErrClosed
	}
	kind, err := p.mod.KindNamed(options.Kind)
	if err := cmp.Or(err, checkGroupName(options.Group)); err != nil {
		return nil, err
	}
	a := &Agent{program: p, index: -1}
	if err := a.setHost(options.Host); err != nil {
		return nil, err
	}
	log, err := a.isolate(p.mod)
	if err != nil {
		return nil, err
	}
	if err := p.admit(a, kind, options); err != nil {
		return nil, err
	}
	a.applyDefaults(&a.self.Slots)
	if p.options.Journal != nil {
		a.writeSpawn(&Record{Kind: RecordSpawn, Agent: a.ID(), Seed: options.Seed, Name: options.Kind, Group: options.Group, Value: a.self.Host}, log)
	}
	return a, nil
}

// admit gives a new agent its ID and its buffers. One that is made during TickAll is enrolled after it.
func (p *Program) admit(a *Agent, kind *mod.Kind, options AgentOptions) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.giveID(a, options.ID); err != nil {
		return err
	}
	a.tree, a.self.Slots = p.takeStorage(options.Seed)
	if kind.Index > 0 {
		_ = p.mod.layout.Become(a.tree, nil, kind.Index) // nothing runs, so it calls no hook
	}
	if !p.batch {
		p.enrol(a, options.Group)
		return nil
	}
	if options.Group != "" {
		a.extras().firstGroup = options.Group
	}
	p.joining = append(p.joining, a)
	return nil
}

func (a *Agent) setHost(object any) error {
	v, err := a.program.binding.Import(object)
	if err != nil {
		return fmt.Errorf("the Host is a %T, which Lua cannot hold; pass a pointer or a handle: %w", object, err)
	}
	if _, isValue := object.(value.Value); v.IsVec() || !isValue && v.IsTable() && reflect.TypeOf(object).Kind() == reflect.Struct {
		return fmt.Errorf("the Host is a %T, passed by value, so mods would get a copy without methods; pass a pointer to it, or list its type with ExposeHandle", object)
	}
	a.self.Host = v
	return nil
}

// applyDefaults copies the tree's defaults into slots.
func (a *Agent) applyDefaults(slots *value.Slots) {
	m, copier := a.program.mod, vm.Copier{Literal: true}
	for _, field := range a.flattened().DefaultsOf(a.KindIndex()) {
		if s, ok := m.Slots[field.Name]; ok {
			slots.Set(s.Index, copier.Copy(field.Value))
		}
	}
}

// admitJoining lets in the agents that were made during TickAll.
func (p *Program) admitJoining() {
	for _, a := range p.joining {
		p.enrol(a, a.Group())
	}
	for _, r := range p.spawns {
		p.write(r, nil)
	}
	p.joining, p.spawns = nil, nil
}

// Halt stops the running leaves with the reason "host". During an update it waits for its end.
func (a *Agent) Halt() error {
	if a.Closed() {
		return ErrClosed
	}
	return a.askFor(halting)
}

// Close halts the agent and frees its memory. During an update it waits for its end.
func (a *Agent) Close() error { return a.askFor(closing) }

// askFor raises the flag halting or closing, and acts on it at once unless the agent may be running.
func (a *Agent) askFor(flag uint32) error {
	before, p := a.flags.Or(flag), a.program
	switch {
	case before&closed != 0:
		return nil
	case p.batch:
		p.mu.Lock()
		defer p.mu.Unlock()
		p.leaving = append(p.leaving, a)
		return nil
	case a.busy():
		return p.submit(order{what: orderHalt, agent: a})
	}
	return p.sight(a.finishHalt()).OrNil()
}

// finishHalt carries out a Halt or Close that was asked for.
func (a *Agent) finishHalt() problem.List {
	if flags := a.flags.Load(); flags&(halting|closing) == 0 || flags&closed != 0 {
		return nil
	}
	errs := a.halt(engine.HaltHost)
	before := a.flags.And(^halting)
	if before&closing != 0 {
		a.release()
	}
	return append(errs, a.program.carryOut()...)
}

func (a *Agent) halt(why engine.Reason) problem.List {
	p := a.program
	w := p.idleWorker()
	if w == nil {
		w = newWorker(p)
		p.workers = append(p.workers, w)
	}
	a.wake()
	w.halt(a, why)
	w.takeOrders()
	return w.takeErrors()
}

func (a *Agent) release() {
	p := a.program
	p.mail.close(a)
	a.dropClaims()
	a.leaveGroup()
	delete(p.byID, a.ID())
	p.bound[a.index] = false
	p.write(&Record{Kind: RecordClose, Agent: a.ID()}, nil)
	p.storage.put(a.tree, a.self.Slots)
	a.state = state{self: vm.Self{ID: a.ID()}}
	p.agents[a.index], p.sleeps[a.index] = nil, sleep{due: engine.Never} // a gap, which TickAll always skips
	a.index = -1
	p.gaps++
	if p.gaps > len(p.agents)/2 {
		p.closeGaps()
	}
}
