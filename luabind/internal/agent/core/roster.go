package core

import (
	"cmp"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Member is one agent in the save of a whole program.
type Member struct {
	ID    int
	Host  value.Value
	State *Restoration
}

// LastID returns the highest ID given out so far.
func (p *Program) LastID() int { return p.lastID }

// RestoreAll makes the roster the program's agents. An open agent with a member's ID is restored
// in place, the other members are made anew, and the other agents are closed without running Lua.
func (p *Program) RestoreAll(roster []Member, lastID int, keepRequests bool) error {
	if err := p.Ready(); err != nil {
		return err
	}
	others := map[int]*Agent{}
	for _, a := range p.Agents() {
		others[a.ID()] = a
	}
	agents, err := p.muster(roster, others)
	if err != nil {
		return err
	}
	var errs Errors
	for i, a := range agents {
		delete(others, a.ID())
		a.self.Host.Put(roster[i].Host)
		errs = errs.with(a.Restore(roster[i].State, keepRequests))
	}
	for _, a := range p.Agents() {
		if others[a.ID()] == a {
			errs = errs.with(a.install(p.mod.emptySnapshot(), keepRequests)).with(a.Close())
		}
	}
	p.lastID = lastID
	p.sortAgents()
	return errs.orNil()
}

// muster finds or makes an agent for each member. If it fails, it has made none.
func (p *Program) muster(roster []Member, open map[int]*Agent) ([]*Agent, error) {
	agents, lastID := make([]*Agent, len(roster)), p.lastID
	for i, member := range roster {
		if agents[i] = open[member.ID]; agents[i] != nil {
			continue
		}
		var err error
		if agents[i], err = p.NewAgentWithID(member.ID, AgentOptions{Host: member.Host}); err != nil {
			for _, made := range agents[:i] {
				if open[made.ID()] == nil {
					_ = made.Close() // it has not run
				}
			}
			p.lastID = lastID
			return nil, err
		}
	}
	return agents, nil
}

func (p *Program) sortAgents() {
	p.rewindClock()
	p.closeGaps()
	slices.SortFunc(p.agents, func(a, b *Agent) int { return cmp.Compare(a.ID(), b.ID()) })
	for i, a := range p.agents {
		a.index = int32(i)
	}
}

func (m *mod) emptySnapshot() *Snapshot {
	return &Snapshot{mod: m, state: m.layout.NewState(0), slots: value.Slots{Cells: make([]value.Cell, m.slotCount)}}
}
