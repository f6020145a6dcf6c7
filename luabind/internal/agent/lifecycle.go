package agent

import (
	"fmt"
	"reflect"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// NewAgent starts an agent. One that is made during TickAll has its first update in the next.
func (p *Program) NewAgent(options AgentOptions) (*Agent, error) { return p.NewAgentWithID(0, options) }

// NewAgentWithID is NewAgent for an agent that had an ID before, or 0. Later IDs follow the highest.
func (p *Program) NewAgentWithID(id int, options AgentOptions) (*Agent, error) {
	if p.closed {
		return nil, ErrClosed
	}
	a := &Agent{program: p, index: -1}
	if err := a.setHost(options.Host); err != nil {
		return nil, err
	}
	log, err := a.isolate(p.mod)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	if id == 0 {
		id = p.lastID + 1
	}
	a.self.ID, p.lastID = id, max(id, p.lastID)
	a.tree, a.self.Slots = p.takeStorage(options.Seed)
	if p.batch {
		p.joining = append(p.joining, a)
	} else {
		p.join(a)
	}
	p.mu.Unlock()
	a.applyDefaults(&a.self.Slots)
	if p.options.Journal != nil {
		a.writeSpawn(&Record{Kind: RecordSpawn, Agent: id, Seed: options.Seed, Value: a.self.Host}, log)
	}
	return a, nil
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

func (p *Program) join(a *Agent) {
	a.index = int32(len(p.agents))
	p.agents, p.sleeps = append(p.agents, a), append(p.sleeps, sleep{})
}

// applyDefaults copies the tree's defaults into slots.
func (a *Agent) applyDefaults(slots *value.Slots) {
	m, copier := a.program.mod, vm.Copier{Literal: true}
	for _, field := range a.flattened().Defaults {
		if s, ok := m.Slots[field.Name]; ok {
			slots.Set(s.Index, copier.Copy(field.Value))
		}
	}
}

// admitJoining lets in the agents that were made during TickAll.
func (p *Program) admitJoining() {
	for _, a := range p.joining {
		p.join(a)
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
		return nil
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
	return errs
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
	return w.takeErrors()
}

func (a *Agent) release() {
	p := a.program
	p.mail.close(a)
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

func (p *Program) closeGaps() {
	kept := 0
	for i, a := range p.agents {
		if a != nil {
			p.agents[kept], p.sleeps[kept], a.index = a, p.sleeps[i], int32(kept)
			kept++
		}
	}
	clear(p.agents[kept:])
	p.agents, p.sleeps, p.gaps = p.agents[:kept], p.sleeps[:kept], 0
}
