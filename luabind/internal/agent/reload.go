package agent

import (
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
)

// Migration reports on a reload that happened.
type Migration struct {
	Dropped []string     // what some agent lost, sorted
	Errors  problem.List // of the old code's stop hooks

	AddedMods, RemovedMods []string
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
	p.finishing = true // so that neither a file nor a stop hook starts another reload or a TickAll
	defer func() { p.finishing, p.reloading = false, false }()
	next, problems := p.nextMod(fsys)
	if problems != nil {
		return Migration{}, problems
	}
	log := &hostLog{entries: slices.Clip(next.loadLog.entries)}
	states, err := p.isolateAll(next, log)
	if err != nil {
		return Migration{}, err
	}
	var report Migration
	p.runaways.begin()
	defer p.runaways.end()
	p.reloading = true
	for _, a := range p.Agents() {
		if !a.Closed() {
			report.Errors = append(append(report.Errors, a.halt(engine.HaltReload)...), a.finishHalt()...)
		}
	}
	report.Errors = append(report.Errors, p.runOrders()...)
	p.finishing, p.reloading = false, false
	report.Errors = p.sight(report.Errors)[:min(len(report.Errors), problem.MaxReported)]
	p.writeLoad(next, log)
	report.AddedMods, report.RemovedMods = CompareMods(p.Mods(), next.Mods())
	report.Dropped = p.migrateAll(next, states)
	p.announce(Event{Kind: Reloaded})
	p.tellLeftOut()
	return report, nil
}

// isolateAll loads each isolated agent's next isolated state, and adds their logs to the load's.
func (p *Program) isolateAll(next *loadedMod, log *hostLog) (map[*Agent]*isolatedState, error) {
	states := map[*Agent]*isolatedState{}
	if p.options.Isolate {
		for _, a := range p.Agents() {
			fresh, more, err := p.newIsolatedState(next)
			if err != nil {
				return nil, err
			}
			states[a] = fresh
			if more != nil {
				log.entries = append(log.entries, more.entries...)
			}
		}
	}
	return states, nil
}

func (p *Program) migrateAll(next *loadedMod, states map[*Agent]*isolatedState) []string {
	old, agents := p.mod, p.Agents()
	images := make([]*Image, len(agents))
	for i, a := range agents {
		a.wake()
		a.stopWatching()
		images[i] = a.image()
	}
	p.adopt(next)
	dropped := map[string]bool{}
	transplants := p.migrateBoards(old, dropped)
	for i, a := range agents {
		a.tree, a.self.Slots = p.takeStorage(0)
		if a.extra != nil {
			a.extra.isolated = states[a]
			if a.extra.isolated == nil {
				_, _ = a.isolate(next) // a stop hook has spawned it
			}
		}
		t := transplants[a.group()]
		if !a.isBound() {
			t = newTransplant(old, next, p.binding)
		}
		for _, lost := range a.migrate(images[i], t) {
			dropped[lost] = true
		}
	}
	return slices.Sorted(maps.Keys(dropped))
}

// migrate fills an agent's new storage. Its mailbox stays as it is, as others may be writing to it.
func (a *Agent) migrate(image *Image, t *transplant) (dropped []string) {
	m := a.program.mod
	dropped, _ = m.layout.MigrateState(a.tree, image.Engine) // the engine has just written it
	if a.extra != nil {
		clear(a.extra.keys)
		clear(a.extra.faults)
	}
	a.applyDefaults(&a.self.Slots)
	a.setBound(a.isBound() || a.kind().UsesGroup())
	for _, e := range image.Board {
		if v, lost := t.move("bb.", e); lost != "" {
			dropped = append(dropped, lost)
		} else {
			s := m.Resolve(e.Name)
			a.store(&s, v)
		}
	}
	return dropped
}
