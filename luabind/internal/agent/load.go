package agent

import (
	"fmt"
	"io/fs"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Load runs the tree in a file of fsys. A script's problems come as a problem.List.
func Load(fsys fs.FS, file string, options Options) (*Program, error) {
	p, err := Examine(fsys, file, options)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Examine is Load, but beside a problem.List it returns a Program if the file ran to its end. That
// program can only describe its mod.
func Examine(fsys fs.FS, file string, options Options) (*Program, error) {
	p, err := newProgram(options)
	if err != nil {
		return nil, err
	}
	if fsys == nil || !fs.ValidPath(file) {
		return nil, fmt.Errorf("cannot load %q: give a file system, and a path inside it with forward slashes", file)
	}
	p.fsys, p.file = fsys, file
	m, problems := p.loadMod(fsys, file)
	if m == nil {
		return nil, problems
	}
	p.adopt(m)
	if problems != nil {
		return p, problems
	}
	p.writeLoad(m, m.loadLog)
	p.tellLeftOut()
	return p, nil
}

// FromScript makes a program of a tree that a script built. Nothing is frozen, so its leaves may
// use the script's variables; it has one worker, and cannot be reloaded.
func FromScript(script *mod.Script, v value.Value, options Options) (*Program, error) {
	root, ok := tree.From(v)
	if !ok {
		return nil, fmt.Errorf("%s is not a tree", value.Describe(v))
	}
	options.Workers, options.Isolate = 1, false
	p, err := newProgram(options)
	if err != nil {
		return nil, err
	}
	m, layout, problems := mod.FromScript(script, root, p.config(), p.nodeMaker())
	if problems != nil {
		return nil, problems
	}
	p.adopt(newLoadedMod(m, layout))
	return p, nil
}

// WithRoot makes a program like p of another tree, which may mix p's nodes with those of a script
// that is not frozen. p's modules stay frozen, but no leaf is compiled anew.
func (p *Program) WithRoot(root *tree.Node) (*Program, error) {
	other, err := FromScript(&mod.Script{Env: p.mod.Env, Folder: p.mod.Folder, BT: tree.NewModule()}, value.FromObject(root), p.options)
	if err == nil {
		other.mod.LoadInstructions, other.mod.LoadBytes = p.LoadCost()
	}
	return other, err
}

func newProgram(options Options) (*Program, error) {
	options.Limits = options.Limits.WithDefaults()
	options.Workers = min(max(options.Workers, 1), maxWorkers)
	binding, err := host.NewBinding(options.Classes, options.Modules)
	if err != nil {
		return nil, err
	}
	if err := checkServices(options.Services); err != nil {
		return nil, err
	}
	kinds, err := indexKinds(options.Nodes)
	if err != nil {
		return nil, err
	}
	p := &Program{options: options, binding: binding, kinds: kinds, family: &family{}, keys: map[string]*Key{}}
	p.observed = options.Trace != nil || options.Journal != nil
	return p, nil
}

func checkServices(services map[string]Service) error {
	for name, service := range services {
		if service.Start == nil {
			return fmt.Errorf("service %q has no Start", name)
		}
	}
	return nil
}

func (p *Program) config() mod.Config {
	o, kinds := p.options, map[string]*mod.NodeKind{}
	for name, kind := range p.kinds {
		kinds[name] = &kind.NodeKind
	}
	return mod.Config{
		Binding: p.binding, Kinds: kinds, Inputs: o.Inputs, Limits: o.Limits, Prefix: o.Prefix,
		Isolate: o.Isolate, Interpret: o.Interpret, RefuseTasks: o.RefuseTasks,
		Mods: o.Mods, LeaveOut: o.LeftOut != nil, DropSyntax: o.DropSyntax, FirstMaths: o.FirstMaths,
	}
}

func (p *Program) nodeMaker() mod.Runtime[*Worker] {
	return nodeMaker{p.kinds, p.options.Profile != nil, p.options.Isolate}
}

// loadMod is mod.Load with the program's options.
func (p *Program) loadMod(fsys fs.FS, file string) (*loadedMod, problem.List) {
	var log *hostLog
	m, layout, problems := mod.Load(fsys, file, p.config(), mod.LoadHooks{
		Begin: func() host.Tap {
			log = &hostLog{isSpare: p.options.Journal == nil}
			return log
		},
		Print: func(line string) { p.announce(Event{Kind: Printed, Text: line}) },
	}, p.nodeMaker())
	if m == nil {
		return nil, problems
	}
	loaded := newLoadedMod(m, layout)
	loaded.loadLog, loaded.listedMods = log, p.listedMods()
	return loaded, problems
}

// adopt makes m the mod that runs, and points the keys at its slots. No worker may be busy.
func (p *Program) adopt(m *loadedMod) {
	if p.mod != nil {
		p.earlierCosts = p.costs()
	}
	p.template.Store(&template{m, p.options, p.binding, p.fsys})
	p.mod, p.storage, p.sightings = m, storagePool{}, nil
	p.copier = stateCopier{}
	p.workers = []*Worker{newWorker(p)}
	if p.home == nil {
		p.groups = map[string]*group{}
		p.home = p.groupNamed("")
	}
	for name, k := range p.keys {
		k.slot = m.Resolve(name)
	}
	p.portKeys = make([]*Key, len(m.Board))
	for _, s := range m.Sites {
		for _, port := range s.Ports {
			p.portKeys[port.Slot.Index] = p.Key(port.Slot.Name)
		}
	}
}
