package core

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/leaf"
	"github.com/btlua/btlua/luabind/internal/value"
)

// Agent is one runner of a Program's tree.
type Agent struct {
	self    leaf.Self
	state   engine.State
	program *Program
	more    *extras
	index   int32 // in program.agents, or -1
	flags   atomic.Uint32
}

// An agent's flags may be set from any goroutine.
const (
	hasMail uint32 = 1 << iota
	halting
	closing
	closed
)

// extras is what most agents never need.
type extras struct {
	keys      map[string]value.Value // blackboard keys that have no slot
	events    []Entry                // delivered in this update
	runs      []run
	faults    map[int]*fault // by node
	allocated int            // bytes since the last audit
	island    *island
	watch     func(Event)
	tape      *tape // of the update in progress
	trip      int   // see Replay
	replaying bool
	restart   bool // restored requests wait to be started
}

func (a *Agent) extras() *extras {
	if a.more == nil {
		a.more = &extras{}
	}
	return a.more
}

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
	crossings, err := a.isolate(p.mod)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	if id == 0 {
		id = p.lastID + 1
	}
	a.self.ID, p.lastID = id, max(id, p.lastID)
	a.state, a.self.Slots = p.mod.takeStorage(options.Seed)
	if p.batch {
		p.joining = append(p.joining, a)
	} else {
		p.join(a)
	}
	p.mu.Unlock()
	a.applyDefaults(&a.self.Slots)
	if p.options.Journal != nil {
		a.writeSpawn(&Record{Kind: RecordSpawn, Agent: id, Seed: options.Seed, Value: a.self.Host.Value()}, crossings)
	}
	return a, nil
}

func (a *Agent) setHost(object any) error {
	v, err := a.program.binding.Import(object)
	if _, isVec := v.Vec(); isVec {
		return fmt.Errorf("the host object cannot be a vector; pass a pointer")
	}
	if err != nil {
		return fmt.Errorf("the host object: %w", err)
	}
	a.self.Host.Put(v)
	return nil
}

func (p *Program) join(a *Agent) {
	a.index = int32(len(p.agents))
	p.agents, p.naps = append(p.agents, a), append(p.naps, nap{})
}

// applyDefaults copies the tree's defaults into slots.
func (a *Agent) applyDefaults(slots *value.Slots) {
	m, copier := a.program.mod, literalCopier()
	for _, field := range a.flattened().defaults {
		if s, ok := m.slots[field.Name]; ok {
			v, _ := copier.copy(value.FromLua(field.Value))
			slots.Set(s.index, v)
		}
	}
	copier.finish()
}

// ID is c.id. It counts from 1.
func (a *Agent) ID() int { return a.self.ID }

// Program returns the agent's program.
func (a *Agent) Program() *Program { return a.program }

// Host returns c.agent.
func (a *Agent) Host() value.Value { return a.self.Host.Value() }

// Closed reports whether the agent was closed.
func (a *Agent) Closed() bool { return a.flags.Load()&closed != 0 }

// Status returns the root's status after the last update; 0 before the first and after a halt.
func (a *Agent) Status() engine.Status {
	if a.Closed() {
		return 0
	}
	return a.state.Statuses[0]
}

// Now returns the agent's clock.
func (a *Agent) Now() time.Duration {
	if a.Closed() {
		return 0
	}
	return a.state.Now() + a.napped()
}

// Tick runs one update. A script's faults come as Errors, after the update has completed.
func (a *Agent) Tick(dt time.Duration) (engine.Status, error) {
	p := a.program
	w := p.workers[0]
	if p.batch || w.agent != nil || a.flags.Load() != 0 || dt < 0 {
		var err error
		if w, err = a.prepare(dt); err != nil {
			return 0, err
		}
	}
	a.rouse()
	status := w.update(a, dt)
	if w.errors == nil && a.flags.Load() == 0 {
		return status, nil
	}
	errs := w.takeErrors()
	return status, append(errs, a.settle()...).orNil()
}

// prepare is the uncommon start of a Tick: it finds an idle worker and collects the mail.
func (a *Agent) prepare(dt time.Duration) (*Worker, error) {
	switch {
	case a.Closed():
		return nil, ErrClosed
	case dt < 0:
		return nil, errNegativeStep
	case a.busy():
		return nil, ErrBusy
	}
	w := a.program.idleWorker()
	if w == nil {
		return nil, fmt.Errorf("%w: updates are nested %d deep", ErrBusy, maxWorkers)
	}
	a.program.mail.collect(a)
	return w, nil
}

// busy reports whether the agent may be in the middle of an update.
func (a *Agent) busy() bool {
	return a.program.batch || slices.ContainsFunc(a.program.workers, func(w *Worker) bool { return w.agent == a })
}

// ready refuses what cannot be done to a closed agent or during its update, and sets its clock right.
func (a *Agent) ready() error {
	if a.Closed() {
		return ErrClosed
	}
	if p := a.program; p.batch || p.workers[0].agent != nil && a.busy() {
		return ErrBusy
	}
	a.rouse()
	return nil
}

// Halt stops the running leaves with the reason "host". During an update it waits for its end.
func (a *Agent) Halt() error {
	if a.Closed() {
		return ErrClosed
	}
	return a.request(halting)
}

// Close halts the agent and frees its memory. During an update it waits for its end.
func (a *Agent) Close() error { return a.request(closing) }

func (a *Agent) request(flag uint32) error {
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
	return a.settle().orNil()
}

// settle carries out a Halt or Close that was asked for.
func (a *Agent) settle() Errors {
	if flags := a.flags.Load(); flags&(halting|closing) == 0 || flags&closed != 0 {
		return nil
	}
	errs := a.halt(engine.HaltHost)
	if a.flags.And(^halting)&closing != 0 {
		a.release()
	}
	return errs
}

func (a *Agent) halt(why engine.Reason) Errors {
	p := a.program
	w := p.idleWorker()
	if w == nil {
		w = newWorker(p)
		p.workers = append(p.workers, w)
	}
	a.rouse()
	w.halt(a, why)
	return w.takeErrors()
}

func (a *Agent) release() {
	p := a.program
	p.mail.close(a)
	p.write(&Record{Kind: RecordClose, Agent: a.ID()}, nil)
	p.mod.storage.put(a.state, a.self.Slots)
	a.state, a.more, a.self = engine.State{}, nil, leaf.Self{ID: a.ID()}
	p.agents[a.index], p.naps[a.index], a.index = nil, nap{due: engine.Never}, -1
	if p.gaps++; p.gaps > len(p.agents)/2 {
		p.closeGaps()
	}
}

func (p *Program) closeGaps() {
	kept := 0
	for i, a := range p.agents {
		if a != nil {
			p.agents[kept], p.naps[kept], a.index = a, p.naps[i], int32(kept)
			kept++
		}
	}
	clear(p.agents[kept:])
	p.agents, p.naps, p.gaps = p.agents[:kept], p.naps[:kept], 0
}
