package agent

import (
	"fmt"
	"math"
	"slices"
)

// maxID is the highest ID on every platform.
const maxID = math.MaxInt32

// Agent returns the open agent with an ID, or nil.
func (p *Program) Agent(id int) *Agent {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.find(id)
}

// find is Agent for a caller that holds the lock. The index is made when it is first needed.
func (p *Program) find(id int) *Agent {
	if id < 1 || id > p.lastID {
		return nil
	}
	if p.byID == nil {
		p.byID = map[int]*Agent{}
		for _, a := range slices.Concat(p.agents, p.joining) {
			if a != nil {
				p.byID[a.ID()] = a
			}
		}
	}
	return p.byID[id]
}

// giveID gives a new agent the wanted ID, or for 0 the one after the highest. The caller holds the lock.
func (p *Program) giveID(a *Agent, id int) error {
	switch {
	case id == 0 && p.lastID == maxID:
		return fmt.Errorf("the highest ID, %d, has been given out; set AgentOptions.ID", maxID)
	case id == 0:
		id = p.lastID + 1
	case id < 0 || id > maxID:
		return fmt.Errorf("an ID is from 1 to %d, or 0 to pick one, but this is %d", maxID, id)
	case p.find(id) != nil:
		return fmt.Errorf("there is an agent with the ID %d already", id)
	}
	a.self.ID, p.lastID = id, max(id, p.lastID)
	if p.byID != nil {
		p.byID[id] = a
	}
	return nil
}

// enrol adds a new agent to the program's lists and to its group.
func (p *Program) enrol(a *Agent, group string) {
	if p.unsorted > 0 || a.ID() < p.highestListed {
		p.unsorted++
	}
	p.highestListed = max(p.highestListed, a.ID())
	a.index = int32(len(p.agents))
	p.agents, p.sleeps = append(p.agents, a), append(p.sleeps, sleep{})
	p.groupOf, p.bound = append(p.groupOf, nil), append(p.bound, false)
	a.enterGroup(group)
	a.setBound(a.kind().UsesGroup())
}

// listing is an agent with its entries in the lists beside Program.agents.
type listing struct {
	agent   *Agent
	sleep   sleep
	group   *group
	isBound bool
}

func (p *Program) listingAt(i int) listing {
	return listing{p.agents[i], p.sleeps[i], p.groupOf[i], p.bound[i]}
}

func (p *Program) setListing(i int, l listing) {
	p.agents[i], p.sleeps[i], p.groupOf[i], p.bound[i] = l.agent, l.sleep, l.group, l.isBound
	l.agent.index = int32(i)
}

// closeGaps drops the places of closed agents, and merges the agents that came out of order into the
// others. It must not be called during TickAll's updates.
func (p *Program) closeGaps() {
	kept := 0
	var late []listing
	for i, a := range p.agents {
		switch {
		case a == nil:
		case i >= len(p.agents)-p.unsorted:
			late = append(late, p.listingAt(i))
		default:
			p.setListing(kept, p.listingAt(i))
			kept++
		}
	}
	slices.SortFunc(late, func(a, b listing) int { return compareIDs(a.agent, b.agent) })
	count := kept + len(late)
	for len(late) > 0 {
		last := len(late) - 1
		if kept > 0 && p.agents[kept-1].ID() > late[last].agent.ID() {
			p.setListing(kept+last, p.listingAt(kept-1))
			kept--
		} else {
			p.setListing(kept+last, late[last])
			late = late[:last]
		}
	}
	clear(p.agents[count:])
	clear(p.groupOf[count:])
	p.agents, p.sleeps, p.groupOf, p.bound = p.agents[:count], p.sleeps[:count], p.groupOf[:count], p.bound[:count]
	p.gaps, p.unsorted, p.highestListed = 0, 0, 0
	if count > 0 {
		p.highestListed = p.agents[count-1].ID()
	}
}

// sortAgents puts Program.agents in the order of their IDs.
func (p *Program) sortAgents() {
	if p.unsorted > 0 {
		p.closeGaps()
	}
}
