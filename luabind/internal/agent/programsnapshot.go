package agent

import (
	"errors"
	"fmt"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// programSnapshot is the part of a Snapshot that holds a whole program.
type programSnapshot struct {
	mod                *loadedMod // nil unless it is complete
	lastID, nextInLine int
	agents             []Snapshot // in the order of their IDs, each with its ID and Host
	groups             []groupSnapshot
}

type groupSnapshot struct {
	name     string
	isPreset bool
	board    board
	bound    []int32 // places among the agents
	watches  []savedWatch
}

// resized returns a list of count items, which keep the storage of those that were there before.
func resized[T any](list []T, count int) []T {
	list = list[:cap(list)]
	return slices.Grow(list, max(0, count-len(list)))[:count]
}

// Snapshot copies every agent and group into s.
func (p *Program) Snapshot(into *Snapshot) error {
	if err := p.Ready(); err != nil {
		return err
	}
	if into.program == nil {
		into.program = &programSnapshot{}
	}
	if p.gaps+p.unsorted > 0 {
		p.closeGaps()
	}
	s, c := into.program, p.beginCopy()
	into.mod, s.mod, s.lastID, s.nextInLine = nil, nil, p.lastID, p.nextInLine
	s.agents, s.groups = resized(s.agents, len(p.agents)), resized(s.groups, len(p.groupList))
	for i, a := range p.agents {
		if !p.bound[i] {
			a.copyInto(&s.agents[i], c)
			if !c.end() {
				return fmt.Errorf("agent %d: %w", a.ID(), a.explainRefusal())
			}
		}
	}
	for i, g := range p.groupList {
		saved := &s.groups[i]
		saved.name, saved.isPreset = g.name, g.isPreset
		saved.bound, saved.watches = saved.bound[:0], saved.watches[:0]
		saved.board.copyFrom(&g.board, c)
		for _, a := range p.boundIn(g) {
			a.copyInto(&s.agents[a.index], c)
			saved.bound, saved.watches = append(saved.bound, a.index), a.appendWatches(saved.watches)
		}
		if !c.end() {
			return fmt.Errorf("the group %q: %w", g.name, p.explainGroupRefusal(g))
		}
	}
	s.mod = p.mod
	return nil
}

// explainGroupRefusal is explainRefusal for a board and the members that are copied with it.
func (p *Program) explainGroupRefusal(g *group) error {
	for _, e := range g.board.entries(p.mod) {
		if err := refuseFunctionIn(Place{Prefix: SharedPrefix, Name: e.Name}, e.Value); err != nil {
			return err
		}
	}
	for _, a := range p.boundIn(g) {
		if err := a.explainRefusal(); !errors.Is(err, errSomeFunction) {
			return fmt.Errorf("agent %d: %w", a.ID(), err)
		}
	}
	return errSomeFunction
}

// Rollback returns the program to a snapshot of it, as RestoreAll does to a save.
func (p *Program) Rollback(from *Snapshot, keepRequests bool) error {
	if err := p.Ready(); err != nil {
		return err
	}
	s := from.program
	switch {
	case s == nil || s.mod == nil:
		return errors.New("the snapshot holds no program; fill it with Program.Snapshot")
	case s.mod != p.mod:
		return engine.ErrOtherTree
	}
	calls := serviceCalls{keepRequests: keepRequests}
	identify := func(i int) (int, value.Value) { return s.agents[i].self.ID, s.agents[i].self.Host }
	if err := p.replaceAgents(len(s.agents), s.lastID, &calls, identify, func(int, *Agent) {}); err != nil {
		return err
	}
	p.finishing, p.nextInLine = true, s.nextInLine
	s.copyTo(p, &calls)
	for _, a := range p.agents {
		a.announceRestore(keepRequests)
	}
	p.finishGroups()
	p.finishing = false
	return calls.make()
}

// copyTo fills a program that has the snapshot's agents.
func (s *programSnapshot) copyTo(p *Program, calls *serviceCalls) {
	c := p.beginCopy()
	for i, a := range p.agents {
		saved := &s.agents[i]
		a.wake()
		a.stopWatching()
		a.moveTo(saved.membership.group) // all move before any board is filled, as an empty group loses its own
		if !saved.membership.isBound {
			a.copyOutOf(saved, c, calls, false)
			c.end()
		}
	}
	for _, g := range p.groupList {
		g.isPreset = false
	}
	for i := range s.groups {
		saved := &s.groups[i]
		g := p.groupNamed(saved.name)
		g.isPreset = saved.isPreset
		g.board.copyFrom(&saved.board, c)
		for _, place := range saved.bound {
			p.agents[place].copyOutOf(&s.agents[place], c, calls, true)
		}
		for _, w := range saved.watches { // last, as taking a claim wakes those who watch it
			p.agents[w.place].resumeWatch(w)
		}
		c.end()
	}
}
