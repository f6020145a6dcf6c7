package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
)

// template is all that a fork takes from a program. It never changes, so any goroutine may read it.
type template struct {
	mod     *loadedMod
	options Options
	binding *host.Binding
	fsys    fs.FS
}

// family is what a loaded program and all its forks have in common.
type family struct {
	mu     sync.Mutex // is held during a reload, so that the others wait for its result
	latest *loadedMod
}

// ForkOptions override a program's Options where they are set. The Journal is never inherited.
type ForkOptions struct {
	Classes  []host.Class
	Modules  map[string]host.Module
	Services map[string]Service
	Workers  int
	Print    func(a *Agent, line string)
	Trace    func(Event)
	Codec    Codec
	Journal  Journal
}

// Fork returns a program without agents that runs the same mod. It is safe from any goroutine.
func (p *Program) Fork(with ForkOptions) (*Program, error) {
	t := p.template.Load()
	if t == nil {
		return nil, ErrClosed
	}
	binding, err := t.binding.Rebind(with.Classes, with.Modules)
	if err := errors.Join(err, checkServices(with.Services)); err != nil {
		return nil, err
	}
	if with.Journal != nil && t.mod.loadLog.isCut {
		return nil, fmt.Errorf("cannot record a fork, as the mod used the game more than %d times while loading; load it with Options.Record", maxLoadEntries)
	}
	fork := &Program{options: with.over(t.options), binding: binding, kinds: p.kinds, fsys: t.fsys, file: p.file, family: p.family, keys: map[string]*Key{}}
	fork.observed = fork.options.Trace != nil || with.Journal != nil
	fork.adopt(t.mod)
	fork.writeLoad(t.mod, t.mod.loadLog)
	return fork, nil
}

func (f ForkOptions) over(o Options) Options {
	o.Journal = f.Journal
	if f.Services != nil {
		o.Services = f.Services
	}
	if f.Workers > 0 {
		o.Workers = min(f.Workers, maxWorkers)
	}
	if f.Print != nil {
		o.Print = f.Print
	}
	if f.Trace != nil {
		o.Trace = f.Trace
	}
	if f.Codec != nil {
		o.Codec = f.Codec
	}
	return o
}

// nextMod returns the mod for a reload: the one that another of the family has loaded since, if the
// files are still the same, and else a new one.
func (p *Program) nextMod(fsys fs.FS) (*loadedMod, problem.List) {
	p.family.mu.Lock()
	latest := p.family.latest
	if latest != nil && latest != p.mod && p.wouldLoad(latest, fsys) {
		p.family.mu.Unlock()
		return latest, nil
	}
	defer p.family.mu.Unlock()
	next, problems := p.loadMod(fsys, p.file)
	if problems == nil {
		p.family.latest = next
	}
	return next, problems
}

// wouldLoad reports whether loading the files now would give m again.
func (p *Program) wouldLoad(m *loadedMod, fsys fs.FS) bool {
	lacksLog := m.loadLog.isCut && p.options.Journal != nil
	return !lacksLog && slices.Equal(m.listedMods, p.listedMods()) && m.Folder.Matches(fsys, p.options.Mods)
}

func (p *Program) listedMods() (names []string) {
	for _, m := range p.options.Mods {
		names = append(names, m.Name)
	}
	return names
}
