package record

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/save"
	"github.com/btlua/btlua/luabind/internal/agent/wire"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
)

// Player runs a recording again.
type Player struct {
	// Program is the recorded mod, with stand-ins for the game.
	Program *agent.Program
	// Updates counts those replayed, over all agents.
	Updates int
	// Dt is the time step of the latest one.
	Dt time.Duration
	// Cut is set at the end of a recording that stops inside a step, as after a crash.
	Cut bool

	from    *wire.Stream
	options Options
	agents  map[int]*agent.Agent
	updates map[int]int
	game    *standIn
	cued    *step // the next update, if it was read already
	latest  step  // what the latest update or halt gave
	playing agent.RecordKind
	marker  marker
}

func (p *Player) next() (step, error) {
	frame, err := p.from.Next()
	if errors.Is(err, wire.ErrCut) {
		p.Cut = true
		return step{}, io.EOF
	} else if err != nil {
		return step{}, err
	}
	return decodeStep(save.NewDecoder(frame, p.scope()))
}

func (p *Player) scope() save.Scope {
	return save.Scope{First: p.from.Version == 1, Program: p.Program, Objects: p.game}
}

// Step replays up to and including the next update, and returns its agent. The error is io.EOF at
// the end, a *Difference, or one about the file. The scripts' own errors go to Options.Trace.
func (p *Player) Step() (*agent.Agent, error) {
	if err := p.Cue(); err != nil {
		return nil, err
	}
	update := *p.cued
	p.cued = nil
	return p.agents[update.Agent], p.play(update)
}

// Cue replays what comes before the next update, such as the spawn of its agent. Its errors are Step's.
func (p *Player) Cue() error {
	for p.cued == nil {
		s, err := p.next()
		if err != nil {
			return err
		}
		if s.Kind == agent.RecordUpdate {
			p.cued = &s
		} else if err := p.play(s); err != nil {
			return err
		}
	}
	return nil
}

func (p *Player) play(s step) error {
	a := p.agents[s.Agent]
	if a == nil && !slices.Contains([]agent.RecordKind{agent.RecordLoad, agent.RecordSpawn, agent.RecordShared, agent.RecordGroup}, s.Kind) {
		return wire.Errorf("it speaks of agent %d, which it has not made", s.Agent)
	}
	p.game.begin(a, s.Log)
	p.latest, p.playing = step{}, s.Kind
	if err := p.apply(a, s); err != nil {
		return err
	}
	if what := p.compare(s); what != "" {
		return &Difference{s.Agent, p.updates[s.Agent], what}
	}
	return nil
}

func (p *Player) apply(a *agent.Agent, s step) (err error) {
	switch s.Kind {
	case agent.RecordLoad:
		err = p.reload(s)
	case agent.RecordSpawn:
		p.agents[s.Agent], err = p.Program.NewAgent(agent.AgentOptions{Seed: s.Seed, Host: s.Value, Kind: s.Name, Group: s.Group, ID: s.Agent})
		delete(p.updates, s.Agent)
	case agent.RecordInput:
		a.SetNamed(s.Name, s.Value)
	case agent.RecordUpdate:
		err = p.update(a, s)
	case agent.RecordHalt:
		a.Replay(s.Tripped)
		a.HaltFor(s.Reason)
	case agent.RecordClose:
		_ = a.Close() // it was halted in the step before
		delete(p.agents, s.Agent)
	case agent.RecordRestore:
		err = p.restore(a, s)
	case agent.RecordBecome:
		err = a.SwitchKind(s.Name)
	case agent.RecordJoin:
		err = a.Join(s.Group)
	case agent.RecordShared:
		err = p.Program.Group(s.Group).Set(s.Name, s.Value)
	case agent.RecordGroup:
		err = p.restoreGroup(s)
	}
	return err
}

func (p *Player) update(a *agent.Agent, s step) error {
	if err := a.ReplaceEvents(s.Events); err != nil {
		return err
	}
	for _, request := range a.Requests() {
		for _, answer := range s.Answers {
			if answer.Node == request.Node() {
				_ = request.Finish(answer.Status, answer.Result) // a restore may have brought it already
			}
		}
	}
	p.Updates, p.Dt = p.Updates+1, s.Dt
	p.updates[s.Agent]++
	a.Replay(s.Tripped)
	var faults problem.List
	if _, err := a.Tick(s.Dt); err != nil && !errors.As(err, &faults) {
		return err
	}
	return nil
}

func (p *Player) restore(a *agent.Agent, s step) error {
	if s.Image.Tree != p.Program.Fingerprint() {
		return errors.New("the recording restores a saved agent, which needs the very same tree: it cannot be replayed with an edited mod, or with nodes written in Go")
	}
	var restoration agent.Restoration
	_, err := p.Program.Prepare(&restoration, s.Image, false)
	if err := cmp.Or(err, a.Rehost(s.Value)); err != nil {
		return err
	}
	return a.Restore(&restoration, s.KeepRequests)
}

// restoreGroup restores its members once more, now with the tables that they hold in common.
func (p *Player) restoreGroup(s step) error {
	for _, member := range s.Members {
		a := p.agents[member.ID]
		if a == nil {
			return wire.Errorf("it speaks of agent %d, which it has not made", member.ID)
		}
		var restoration agent.Restoration
		_, err := p.Program.Prepare(&restoration, member.Image, false)
		if err := cmp.Or(err, restoration.Bind(s.Shared.Name)); err != nil {
			return err
		}
		if err := a.Restore(&restoration, true); err != nil {
			return err
		}
	}
	return p.Program.Group(s.Shared.Name).Restore(s.Shared)
}
