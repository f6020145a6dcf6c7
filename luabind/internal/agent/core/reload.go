package core

import (
	"errors"
	"io/fs"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Migration reports on a reload that happened.
type Migration struct {
	Dropped []string // what some agent lost, sorted
	Errors  Errors   // of the old code's stop hooks
}

// Reload loads the files again and moves every agent to the new tree. On an error nothing changes.
func (p *Program) Reload() (Migration, error) { return p.ReloadFrom(p.fsys) }

// ReloadFrom is Reload from another file system.
func (p *Program) ReloadFrom(fsys fs.FS) (Migration, error) {
	switch {
	case p.closed:
		return Migration{}, ErrClosed
	case p.busy():
		return Migration{}, ErrBusy
	case fsys == nil:
		return Migration{}, errors.New("this program was not loaded from files")
	}
	next, crossings, problems := p.loadMod(fsys, p.file)
	if problems != nil {
		return Migration{}, problems
	}
	islands, err := p.islandsFor(next, crossings)
	if err != nil {
		return Migration{}, err
	}
	var report Migration
	p.runaways.begin()
	defer p.runaways.end()
	p.flushing = true // so that no stop hook starts another reload or a TickAll
	for _, a := range p.Agents() {
		if !a.Closed() {
			report.Errors = append(append(report.Errors, a.halt(engine.HaltReload)...), a.settle()...)
		}
	}
	p.flushing = false
	report.Errors = report.Errors[:min(len(report.Errors), maxErrors)]
	p.write(&Record{Kind: RecordLoad, Files: next.folder.Files()}, crossings)
	report.Dropped = p.migrateAll(next, islands)
	p.announce(Event{Kind: Reloaded})
	return report, nil
}

// islandsFor loads each isolated agent's next island, and adds their crossings to the load's.
func (p *Program) islandsFor(next *mod, crossings *tape) (map[*Agent]*island, error) {
	islands := map[*Agent]*island{}
	if p.options.Isolate {
		for _, a := range p.Agents() {
			fresh, more, err := p.newIsland(next)
			if err != nil {
				return nil, err
			}
			if islands[a] = fresh; crossings != nil {
				crossings.entries = append(crossings.entries, more.entries...)
			}
		}
	}
	return islands, nil
}

func (p *Program) migrateAll(next *mod, islands map[*Agent]*island) []string {
	old, agents := p.mod, p.Agents()
	images := make([]*Image, len(agents))
	for i, a := range agents {
		a.rouse()
		images[i] = a.image()
	}
	p.adopt(next)
	for name, k := range p.keys {
		k.slot = next.resolve(name)
	}
	dropped := map[string]bool{}
	for i, a := range agents {
		a.state, a.self.Slots = next.takeStorage(0)
		if a.more != nil {
			a.more.runs = nil
			if a.more.island = islands[a]; a.more.island == nil {
				_, _ = a.isolate(next) // a stop hook has spawned it
			}
		}
		for _, lost := range a.migrate(images[i], old) {
			dropped[lost] = true
		}
	}
	return slices.Sorted(maps.Keys(dropped))
}

// migrate fills an agent's new storage. Its mailbox stays as it is, as others may be writing to it.
func (a *Agent) migrate(image *Image, old *mod) (dropped []string) {
	m := a.program.mod
	dropped, _ = m.layout.MigrateState(a.state, image.Engine) // the engine has just written it
	if a.more != nil {
		clear(a.more.keys)
		clear(a.more.faults)
	}
	a.applyDefaults(&a.self.Slots)
	c := value.StateCopier(func(t *lua.LTable) *lua.LTable {
		if !old.isFrozen(t) {
			return nil
		}
		index := old.frozenTables.ready()
		return a.program.FrozenTable(old.fingerprint, index.ids[t], index.label(index.ids[t]))
	})
	for _, e := range image.Board {
		if v, refused := c.Copy(e.Value); refused != nil {
			dropped = append(dropped, "bb."+e.Name+", which holds "+value.Describe(refused))
		} else {
			s := m.resolve(e.Name)
			a.store(&s, v)
		}
	}
	c.Finish()
	return dropped
}
