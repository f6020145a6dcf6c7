package agent

import (
	"io/fs"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
)

// Program is a loaded tree and its agents. It belongs to one goroutine at a time.
type Program struct {
	mod       *loadedMod
	workers   []*Worker // the first serves Tick; the others serve TickAll and nested updates
	observed  bool      // there is a tracer or a journal
	batch     bool      // TickAll's workers are running
	wasShared bool      // there was more than one of them
	finishing bool      // TickAll or Reload is calling the host, and must not be entered again
	reloading bool      // Reload is halting the agents, which must stay halted
	closed    bool

	agents        []*Agent      // in the order of their IDs; nil where one was closed
	sleeps        []sleep       // beside agents
	groupOf       []*group      // likewise
	bound         []bool        // likewise: see group.go
	unsorted      int           // how many at the end of agents may be out of order
	highestListed int           // no ID in agents is higher
	gaps          int           // how many of agents are nil
	clock         time.Duration // the sum of TickAll's time steps

	groups    map[string]*group
	groupList []*group // in no order
	home      *group   // the group ""
	hasBound  bool     // some agent is or was bound to its group

	hasIntervals atomic.Bool // some agent has or had one
	nextInLine   int         // see TickWithin

	options   Options
	binding   *host.Binding
	kinds     map[string]*NodeKind
	fsys      fs.FS
	file      string
	listeners []*func(Event)
	storage   storagePool
	portKeys  []*Key // by slot: the keys of host nodes, which find them without the lock
	mail      mailroom
	deferred  []deferredCall
	runaways  runaways
	copier    stateCopier

	earlierCosts map[Account]cost // before the latest reload
	sightings    sightings        // since then
	family       *family
	template     atomic.Pointer[template] // nil once it is closed

	journalErrors problem.List // that no update has returned yet

	mu      sync.Mutex // guards what host methods may reach from TickAll's workers
	keys    map[string]*Key
	lastID  int
	byID    map[int]*Agent // nil until it is needed
	orders  []order
	joining []*Agent  // made during TickAll
	spawns  []*Record // the journal's records of those
	leaving []*Agent  // halted or closed during TickAll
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
	p.template.Store(nil)
	p.runaways.begin()
	defer p.runaways.end()
	var errs problem.List
	for _, a := range p.Agents() {
		errs = errs.With(a.Close())
	}
	p.storage = storagePool{}
	return errs.OrNil()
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
func (p *Program) busy() bool { return p.batch || p.finishing || p.workers[0].agent != nil }

// Agents returns the open agents in the order of their IDs.
func (p *Program) Agents() []*Agent {
	p.sortAgents()
	return slices.DeleteFunc(slices.Clone(p.agents), func(a *Agent) bool { return a == nil })
}

// Binding returns what the host exposes.
func (p *Program) Binding() *host.Binding { return p.binding }

// Options returns the options, with their defaults filled in.
func (p *Program) Options() Options { return p.options }

// Prefix returns what stands before a file's path below the mod's folder, in errors.
func (p *Program) Prefix() string { return p.mod.Folder.Prefix() }

// File returns the path that was loaded.
func (p *Program) File() string { return p.file }

// Population counts the open agents.
func (p *Program) Population() int { return len(p.agents) - p.gaps }

// EachAgent is Agents without the copy. No agent may be made or closed meanwhile.
func (p *Program) EachAgent() iter.Seq[*Agent] {
	return func(yield func(*Agent) bool) {
		p.sortAgents()
		for _, a := range p.agents {
			if a != nil && !yield(a) {
				return
			}
		}
	}
}
