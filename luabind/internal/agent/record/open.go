package record

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/save"
	"github.com/btlua/btlua/luabind/internal/agent/wire"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/source"
)

// Options configure a Player.
type Options struct {
	// Mod, if set, is a folder whose File runs in place of the recorded source, named by Prefix.
	Mod          fs.FS
	File, Prefix string
	Print        func(*agent.Agent, string)
	Trace        func(agent.Event)
}

// Open reads a recording's start, and loads its mod.
func Open(recording io.Reader, options Options) (*Player, error) {
	from, err := format.Open(recording)
	if err != nil {
		return nil, err
	}
	p := &Player{from: from, options: options, agents: map[int]*agent.Agent{}, updates: map[int]int{}, game: newStandIn()}
	h, coreOptions, err := p.readHeader()
	if err != nil {
		return nil, err
	}
	load, err := p.next()
	if errors.Is(err, io.EOF) || err == nil && load.Kind != agent.RecordLoad {
		return nil, wire.ErrCut
	} else if err != nil {
		return nil, err
	}
	if options.Mod != nil {
		h.File, coreOptions.Prefix = options.File, options.Prefix
	}
	p.game.begin(nil, load.Log)
	var base fs.FS
	base, coreOptions.Mods, err = p.source(load)
	if err != nil {
		return nil, err
	}
	p.Program, err = agent.Load(base, h.File, coreOptions)
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Player) readHeader() (h header, options agent.Options, err error) {
	frame, err := p.from.Next()
	if errors.Is(err, io.EOF) {
		return h, options, wire.ErrCut
	} else if err != nil {
		return h, options, err
	}
	d := save.NewDecoder(frame, p.scope())
	if err := json.Unmarshal([]byte(d.Text()), &h); err != nil {
		d.Fail(wire.Errorf("its description of the game: %v", err))
	}
	options = agent.Options{
		Limits: h.Limits, Isolate: h.Isolate, Interpret: h.Interpret, Inputs: h.Inputs, Prefix: h.Prefix, FirstMaths: d.First,
		Print: p.options.Print, Trace: p.options.Trace, Journal: (*observer)(p),
		Services: map[string]agent.Service{}, Modules: map[string]host.Module{},
	}
	for _, name := range h.Services {
		options.Services[name] = p.game.service()
	}
	for _, k := range h.Nodes {
		kind := mod.NodeKind{Name: k.Name, Shape: k.Children, Reads: k.Reads, Writes: k.Writes, Options: k.Options}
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

// source returns the base and the mods of a load.
func (p *Player) source(load step) (fs.FS, []source.Mod, error) {
	base, mods, err := source.Unarchive(load.Files)
	if err != nil {
		return nil, nil, wire.Errorf("its list of mods: %v", err)
	}
	if p.options.Mod != nil {
		base = p.options.Mod
	}
	return base, mods, nil
}

func (p *Player) reload(load step) error {
	base, mods, err := p.source(load)
	if err == nil {
		_, err = p.Program.ReloadWith(base, mods)
	}
	return err
}
