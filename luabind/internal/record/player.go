package record

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/luabind/internal/core"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/save"
	"github.com/btlua/btlua/luabind/internal/value"
	"github.com/btlua/btlua/luabind/internal/wire"
)

// Options configure a Player.
type Options struct {
	// Mod, if set, is a folder whose File runs in place of the recorded source, named by Prefix.
	Mod          fs.FS
	File, Prefix string
	Print        func(*core.Agent, string)
	Trace        func(core.Event)
}

// Difference is the first update that did not go as recorded.
type Difference struct {
	Agent  int
	Update int // of that agent, from 1; 0 before its first
	What   string
}

func (d *Difference) Error() string {
	if d.Agent == 0 {
		return "loading differs: " + d.What
	}
	return fmt.Sprintf("update %d of agent %d differs: %s", d.Update, d.Agent, d.What)
}

// Player runs a recording again.
type Player struct {
	// Program is the recorded mod, with stand-ins for the game.
	Program *core.Program
	// Updates counts those replayed, over all agents.
	Updates int
	// Dt is the time step of the latest one.
	Dt time.Duration
	// Cut is set at the end of a recording that stops inside a step, as after a crash.
	Cut bool

	from    *bufio.Reader
	options Options
	agents  map[int]*core.Agent
	updates map[int]int
	game    *standIn
	cued    *step // the next update, if it was read already
	latest  step  // what the latest update gave
}

// Open reads a recording's start, and loads its mod.
func Open(recording io.Reader, options Options) (*Player, error) {
	from, err := format.Open(recording)
	if err != nil {
		return nil, err
	}
	p := &Player{from: from, options: options, agents: map[int]*core.Agent{}, updates: map[int]int{}, game: newStandIn()}
	h, coreOptions, err := p.readHeader()
	if err != nil {
		return nil, err
	}
	load, err := p.next()
	if errors.Is(err, io.EOF) || err == nil && load.Kind != core.RecordLoad {
		return nil, wire.ErrCut
	} else if err != nil {
		return nil, err
	}
	if options.Mod != nil {
		h.File, coreOptions.Prefix = options.File, options.Prefix
	}
	p.game.begin(nil, load.Tape)
	if p.Program, err = core.Load(p.source(load), h.File, coreOptions); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Player) readHeader() (h header, options core.Options, err error) {
	frame, err := wire.ReadFrame(p.from)
	if errors.Is(err, io.EOF) {
		return h, options, wire.ErrCut
	} else if err != nil {
		return h, options, err
	}
	d := save.NewDecoder(frame, save.Scope{Objects: p.game})
	if err := json.Unmarshal([]byte(d.Text()), &h); err != nil {
		d.Fail(wire.Errorf("its description of the game: %v", err))
	}
	options = core.Options{
		Limits: h.Limits, Isolate: h.Isolate, Interpret: h.Interpret, Inputs: h.Inputs, Prefix: h.Prefix,
		Print: p.options.Print, Trace: p.options.Trace, Journal: (*observer)(p),
		Services: map[string]core.Service{}, Modules: map[string]host.Module{},
	}
	for _, name := range h.Services {
		options.Services[name] = p.game.service()
	}
	for _, k := range h.Nodes {
		kind := core.NodeKind{Name: k.Name, Shape: k.Children, Reads: k.Reads, Writes: k.Writes, Options: k.Options}
		options.Nodes = append(options.Nodes, p.game.nodeKind(kind))
	}
	for _, m := range h.Modules {
		options.Modules[m.Name] = host.Module{}
		for _, name := range m.Functions {
			options.Modules[m.Name][name] = p.game.function(m.Name + "." + name)
		}
		for _, name := range m.Constants {
			options.Modules[m.Name][name] = d.Value()
		}
	}
	return h, options, d.Finish()
}

func (p *Player) source(load step) fs.FS {
	if p.options.Mod != nil {
		return p.options.Mod
	}
	files := fstest.MapFS{}
	for name, text := range load.Files {
		if fs.ValidPath(name) && name != "." {
			files[name] = &fstest.MapFile{Data: text}
		}
	}
	return files
}

func (p *Player) next() (step, error) {
	frame, err := wire.ReadFrame(p.from)
	if errors.Is(err, wire.ErrCut) {
		p.Cut = true
		return step{}, io.EOF
	} else if err != nil {
		return step{}, err
	}
	return decodeStep(save.NewDecoder(frame, p.scope()))
}

func (p *Player) scope() save.Scope { return save.Scope{Program: p.Program, Objects: p.game} }

// Step replays up to and including the next update, and returns its agent. The error is io.EOF at
// the end, a *Difference, or one about the file. The scripts' own errors go to Options.Trace.
func (p *Player) Step() (*core.Agent, error) {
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
		if s.Kind == core.RecordUpdate {
			p.cued = &s
		} else if err := p.play(s); err != nil {
			return err
		}
	}
	return nil
}

func (p *Player) play(s step) error {
	a := p.agents[s.Agent]
	if a == nil && s.Kind != core.RecordLoad && s.Kind != core.RecordSpawn {
		return wire.Errorf("it speaks of agent %d, which it has not made", s.Agent)
	}
	p.game.begin(a, s.Tape)
	if err := p.apply(a, s); err != nil {
		return err
	}
	if what := p.compare(a, s); what != "" {
		return &Difference{s.Agent, p.updates[s.Agent], what}
	}
	return nil
}

func (p *Player) apply(a *core.Agent, s step) (err error) {
	switch s.Kind {
	case core.RecordLoad:
		_, err = p.Program.ReloadFrom(p.source(s))
	case core.RecordSpawn:
		p.agents[s.Agent], err = p.Program.NewAgentWithID(s.Agent, core.AgentOptions{Seed: s.Seed, Host: s.Value})
		delete(p.updates, s.Agent)
	case core.RecordInput:
		a.SetNamed(s.Name, s.Value)
	case core.RecordUpdate:
		err = p.update(a, s)
	case core.RecordHalt:
		a.Replay(s.Tripped)
		a.HaltFor(s.Reason)
	case core.RecordClose:
		_ = a.Close() // it was halted in the step before
		delete(p.agents, s.Agent)
	case core.RecordRestore:
		err = p.restore(a, s)
	}
	return err
}

func (p *Player) update(a *core.Agent, s step) error {
	for _, e := range s.Events {
		if err := a.Send(e.Name, e.Value); err != nil {
			return err
		}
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
	var faults core.Errors
	if _, err := a.Tick(s.Dt); err != nil && !errors.As(err, &faults) {
		return err
	}
	return nil
}

func (p *Player) restore(a *core.Agent, s step) error {
	if s.Image.Tree != p.Program.Fingerprint() {
		return errors.New("the recording restores a saved agent, which needs the very same tree: it cannot be replayed with an edited mod, or with nodes written in Go")
	}
	restoration, err := p.Program.Prepare(s.Image, false)
	if err != nil {
		return err
	}
	return a.Restore(restoration, s.KeepRequests)
}

func (p *Player) compare(a *core.Agent, recorded step) string {
	what, got := p.game.end(), p.latest
	switch {
	case what != "" || recorded.Kind != core.RecordUpdate:
		return what
	case got.Status != recorded.Status:
		return fmt.Sprintf("the root is %s, and was %s", got.Status, recorded.Status)
	case got.Output != recorded.Output:
		return "it printed, requested or raised something else"
	case got.board != recorded.board:
		return "the blackboard is another: " + describe(a.Blackboard())
	}
	return ""
}

func describe(board []core.Entry) string {
	var entries []string
	for _, e := range board[:min(len(board), 20)] {
		entries = append(entries, fmt.Sprintf("%q = %s", e.Name, value.Describe(e.Value.Lua())))
	}
	return "{ " + strings.Join(entries, ", ") + " }"
}

// observer is a Player as its program's journal.
type observer Player

func (o *observer) Write(_ *core.Program, r *core.Record) {
	if r.Kind == core.RecordUpdate {
		o.latest = step{*r, digest((*Player)(o).scope(), r.Board)}
	}
}
