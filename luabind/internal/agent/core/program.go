package core

import (
	"fmt"
	"hash/fnv"
	"io/fs"
	"slices"
	"sync"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Program is a loaded tree and its agents. It belongs to one goroutine at a time.
type Program struct {
	mod      *mod
	workers  []*Worker // the first serves Tick; the others serve TickAll and nested updates
	observed bool      // there is a tracer or a journal
	batch    bool      // TickAll's workers are running
	flushing bool      // TickAll is making the calls that they put off
	closed   bool

	agents []*Agent // in the order of their IDs; nil where one was closed
	naps   []nap    // beside agents
	gaps   int
	clock  time.Duration // the sum of TickAll's time steps

	options   Options
	binding   *host.Binding
	kinds     map[string]*NodeKind
	fsys      fs.FS
	file      string
	listeners []*func(Event)
	mail      mailroom
	effects   []effect
	runaways  runaways
	restoring Snapshot // scratch for Rollback

	mu      sync.Mutex // guards what host methods may reach from TickAll's workers
	keys    map[string]*Key
	lastID  int
	joining []*Agent
	spawns  []*Record // of those who join
	leaving []*Agent
}

// Load runs the tree in a file of fsys. A script's problems come as Errors.
func Load(fsys fs.FS, file string, options Options) (*Program, error) {
	p, err := Examine(fsys, file, options)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Examine is Load, but beside Errors it returns a Program if the file ran to its end. Only its
// Sites, Contract, Root and Source may be used then.
func Examine(fsys fs.FS, file string, options Options) (*Program, error) {
	p, err := newProgram(options)
	if err != nil {
		return nil, err
	}
	if fsys == nil || !fs.ValidPath(file) {
		return nil, fmt.Errorf("cannot load %q: give a file system, and a path inside it with forward slashes", file)
	}
	p.fsys, p.file = fsys, file
	m, crossings, problems := p.loadMod(fsys, file)
	if m == nil {
		return nil, problems
	}
	if p.adopt(m); problems != nil {
		return p, problems
	}
	p.write(&Record{Kind: RecordLoad, Files: m.folder.Files()}, crossings)
	return p, nil
}

// Program makes a program of a tree that the script built. Nothing is frozen, so its leaves may
// use the script's variables; it has one worker, and cannot be reloaded.
func (s *Script) Program(v lua.LValue, options Options) (*Program, error) {
	root, ok := tree.From(v)
	if !ok {
		return nil, fmt.Errorf("%s is not a tree", value.Describe(v))
	}
	options.Workers, options.Isolate = 1, false
	p, err := newProgram(options)
	if err != nil {
		return nil, err
	}
	m, problems := p.buildMod(s, root, false)
	if problems != nil {
		return nil, problems
	}
	m.fingerprint = m.layout.Fingerprint() ^ hashValues(m.nodes)
	p.adopt(m)
	return p, nil
}

// hashValues tells apart trees of one shape that a script built. Its files cannot: they are the
// same for all its trees, and grow with each require.
func hashValues(nodes []*tree.Node) uint64 {
	sum := fnv.New64a()
	for _, n := range nodes {
		for _, v := range n.Values {
			if fn, ok := v.(*lua.LFunction); ok && !fn.IsG {
				fmt.Fprintln(sum, fn.Proto.SourceName, fn.Proto.LineDefined)
			} else if value.KindOf(v) < value.KindTable {
				fmt.Fprintln(sum, value.Describe(v))
			}
		}
	}
	return sum.Sum64()
}

func newProgram(options Options) (*Program, error) {
	options.Limits = options.Limits.WithDefaults()
	options.Workers = min(max(options.Workers, 1), maxWorkers)
	binding, err := host.NewBinding(options.Classes, options.Modules)
	if err != nil {
		return nil, err
	}
	for name, service := range options.Services {
		if service.Start == nil {
			return nil, fmt.Errorf("service %q has no Start", name)
		}
	}
	kinds, err := indexKinds(options.Nodes)
	if err != nil {
		return nil, err
	}
	p := &Program{options: options, binding: binding, kinds: kinds, keys: map[string]*Key{}}
	p.observed = options.Trace != nil || options.Journal != nil
	return p, nil
}

// Close closes every agent, and returns the errors of their stop hooks.
func (p *Program) Close() error {
	if p.closed {
		return nil
	}
	if p.busy() {
		return ErrBusy
	}
	p.closed = true
	p.runaways.begin()
	defer p.runaways.end()
	var errs Errors
	for _, a := range p.Agents() {
		errs = errs.with(a.Close())
	}
	p.mod.storage = storagePool{}
	return errs.orNil()
}

// Ready refuses what cannot be done to a closed program or during an update.
func (p *Program) Ready() error {
	switch {
	case p.closed:
		return ErrClosed
	case p.busy():
		return ErrBusy
	}
	return nil
}

// busy reports whether the caller is inside an update.
func (p *Program) busy() bool { return p.batch || p.flushing || p.workers[0].agent != nil }

// Agents returns the open agents in the order of their IDs.
func (p *Program) Agents() []*Agent {
	return slices.DeleteFunc(slices.Clone(p.agents), func(a *Agent) bool { return a == nil })
}

// Binding returns what the host exposes.
func (p *Program) Binding() *host.Binding { return p.binding }

// Options returns the options, with their defaults filled in.
func (p *Program) Options() Options { return p.options }

// Prefix returns what stands before a file's path below the mod's folder, in errors.
func (p *Program) Prefix() string { return p.mod.folder.Prefix() }

// File returns the path that was loaded.
func (p *Program) File() string { return p.file }
