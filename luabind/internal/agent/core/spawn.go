package core

import (
	"fmt"

	"github.com/btlua/btlua/luabind/internal/lua/value"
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
	m, copier := a.program.mod, value.LiteralCopier()
	for _, field := range a.flattened().defaults {
		if s, ok := m.slots[field.Name]; ok {
			v, _ := copier.Copy(value.FromLua(field.Value))
			slots.Set(s.index, v)
		}
	}
	copier.Finish()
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
