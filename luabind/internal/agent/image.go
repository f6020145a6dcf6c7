package agent

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Image is an agent's state by name, free of slots and of the platform: what a save holds. Its
// lists are sorted, except Events, which keep their order.
type Image struct {
	Tree     uint64 // the Fingerprint of the program that it came from
	Engine   []byte
	Board    []Entry // and after those, as nil, the keys that have a default but were cleared
	Memory   []Memory
	Events   []Entry
	Requests []SavedRequest
	Strikes  []Strikes
	Tasks    []string // the paths of the tasks that were waiting
}

// Memory is a running leaf's c.mem.
type Memory struct {
	Node  int
	Table *lua.LTable
}

// Image describes the agent. Its tables are the agent's own, so it is only good until that runs.
func (a *Agent) Image() (*Image, error) {
	if err := a.ready(); err != nil {
		return nil, err
	}
	return a.image(), nil
}

func (a *Agent) image() *Image {
	var s Snapshot
	a.capture(&s)
	m := s.mod
	image := &Image{Tree: m.Fingerprint, Board: a.Blackboard(), Events: s.events, Requests: s.requests, Strikes: s.strikes}
	for _, field := range m.Defaults {
		if a.GetNamed(field.Name).IsNil() {
			image.Board = append(image.Board, Entry{Name: field.Name})
		}
	}
	image.Engine, _ = m.layout.AppendState(nil, a.tree) // it only refuses the state of another layout
	slices.SortFunc(image.Strikes, func(a, b Strikes) int { return a.Node - b.Node })
	slices.SortFunc(image.Requests, func(a, b SavedRequest) int { return a.Node - b.Node })
	for i := 0; i < len(m.Sites); i++ {
		site := s.runningSite(i)
		if site == nil {
			i = m.layout.Node(i).End - 1
			continue
		}
		if t := memoryOf(site, &s.slots); t != nil {
			image.Memory = append(image.Memory, Memory{i, t})
		}
		if site.Kind == "task" {
			image.Tasks = append(image.Tasks, site.Path())
		}
	}
	return image
}

// memoryOf returns a running site's c.mem as a table, or nil if it has none.
func memoryOf(s *mod.Site, slots *value.Slots) *lua.LTable {
	if s.MemFrom == s.MemTo {
		return nil
	}
	if s.Mem == nil {
		t, _ := slots.Get(s.MemFrom).Table()
		return t
	}
	t := sandbox.NewTable(0, len(s.Mem))
	for _, field := range slices.Sorted(maps.Keys(s.Mem)) {
		if v := slots.Get(s.Mem[field]); !v.IsNil() {
			t.RawSetString(field, v.Lua())
		}
	}
	return t
}

// Restoration is an Image that was checked against a program. Installing it cannot fail.
type Restoration struct {
	snapshot Snapshot
	migrated bool
	board    []Entry
	// Dropped says what a migration could not keep.
	Dropped []string
}

// Prepare checks an image, whose tables it takes. One from another tree needs migrate.
func (p *Program) Prepare(image *Image, migrate bool) (*Restoration, error) {
	m := p.mod
	r := &Restoration{migrated: image.Tree != m.Fingerprint, board: image.Board}
	if r.migrated && !migrate {
		return nil, engine.ErrOtherTree
	}
	if len(image.Events) > maxEvents {
		return nil, ErrMailboxFull
	}
	s := &r.snapshot
	*s = *m.emptySnapshot()
	s.events = image.Events
	if r.migrated {
		return r, r.migrate(image)
	}
	if err := m.layout.LoadState(s.state, image.Engine); err != nil {
		return nil, err
	}
	return r, cmp.Or(s.restoreMemory(image.Memory), s.restoreRequests(p, image.Requests), s.restoreStrikes(image.Strikes))
}

func (r *Restoration) migrate(image *Image) (err error) {
	s := &r.snapshot
	r.Dropped, err = s.mod.layout.MigrateState(s.state, image.Engine)
	if len(image.Memory) > 0 {
		r.Dropped = append(r.Dropped, "the c.mem of running leaves")
	}
	if len(image.Requests) > 0 {
		r.Dropped = append(r.Dropped, "pending requests")
	}
	for _, task := range image.Tasks {
		r.Dropped = append(r.Dropped, "the waiting task "+task)
	}
	return err
}

var errMisplaced = fmt.Errorf("%w: it holds state for a node that cannot have any", engine.ErrFormat)

func (s *Snapshot) runningSite(node int) *mod.Site {
	if node < 0 || node >= len(s.mod.Sites) {
		return nil
	}
	if running, _ := s.mod.layout.Inspect(s.state, node); !running {
		return nil
	}
	return s.mod.Sites[node]
}

func (s *Snapshot) restoreMemory(memories []Memory) error {
	for _, memory := range memories {
		site := s.runningSite(memory.Node)
		if site == nil || !site.RunsLua() || s.mod.IsFrozen(memory.Table) {
			return errMisplaced
		}
		if site.Mem == nil {
			s.slots.Set(site.MemFrom, value.FromLua(memory.Table))
			continue
		}
		for _, field := range tree.Fields(memory.Table) {
			index, ok := site.Mem[field.Name]
			if !ok {
				return errMisplaced
			}
			s.slots.Set(index, value.FromLua(field.Value))
		}
	}
	return nil
}

func (s *Snapshot) restoreRequests(p *Program, requests []SavedRequest) error {
	for _, r := range requests {
		site := s.runningSite(r.Node)
		if site == nil || site.Kind != "request" || r.Status == engine.Running || r.Status > engine.Blocked {
			return errMisplaced
		}
		if _, ok := p.options.Services[site.Subject()]; !ok {
			return fmt.Errorf("it waits for the service %q, which this program does not have", site.Subject())
		}
	}
	s.requests = requests
	return nil
}

func (s *Snapshot) restoreStrikes(strikes []Strikes) error {
	if slices.ContainsFunc(strikes, func(k Strikes) bool { return k.Node < 0 || k.Node >= len(s.mod.Sites) }) {
		return errMisplaced
	}
	s.strikes = strikes
	return nil
}

// Restore installs what Prepare checked, which can be done once. After a migration, a key that the
// image lacks has its default.
func (a *Agent) Restore(r *Restoration, keepRequests bool) error {
	if err := a.ready(); err != nil {
		return err
	}
	s := &r.snapshot
	if s.mod != a.program.mod {
		return engine.ErrOtherTree
	}
	if r.migrated {
		a.applyDefaults(&s.slots)
	}
	for _, e := range r.board {
		if slot, ok := s.mod.Slots[e.Name]; ok {
			s.slots.Set(slot.Index, e.Value)
		} else {
			s.keys = append(s.keys, e)
		}
	}
	return a.install(s, keepRequests)
}

// Member is one agent in the save of a whole program.
type Member struct {
	ID    int
	Host  value.Value
	State *Restoration
}

// LastID returns the highest ID given out so far.
func (p *Program) LastID() int { return p.lastID }

// RestoreAll makes the roster the program's agents. An open agent with a member's ID is restored
// in place, the other members are made anew, and the other agents are closed without running Lua.
func (p *Program) RestoreAll(roster []Member, lastID int, keepRequests bool) error {
	if err := p.Ready(); err != nil {
		return err
	}
	others := map[int]*Agent{}
	for _, a := range p.Agents() {
		others[a.ID()] = a
	}
	agents, err := p.findOrSpawn(roster, others)
	if err != nil {
		return err
	}
	var errs problem.List
	for i, a := range agents {
		delete(others, a.ID())
		a.self.Host.Put(roster[i].Host)
		errs = errs.With(a.Restore(roster[i].State, keepRequests))
	}
	for _, a := range p.Agents() {
		if others[a.ID()] == a {
			errs = errs.With(a.install(p.mod.emptySnapshot(), keepRequests)).With(a.Close())
		}
	}
	p.lastID = lastID
	p.sortAgents()
	return errs.OrNil()
}

// findOrSpawn finds or makes an agent for each member. If it fails, it has made none.
func (p *Program) findOrSpawn(roster []Member, open map[int]*Agent) ([]*Agent, error) {
	agents, lastID := make([]*Agent, len(roster)), p.lastID
	for i, member := range roster {
		agents[i] = open[member.ID]
		if agents[i] != nil {
			continue
		}
		var err error
		if agents[i], err = p.NewAgentWithID(member.ID, AgentOptions{Host: member.Host}); err != nil {
			for _, made := range agents[:i] {
				if open[made.ID()] == nil {
					_ = made.Close() // it has not run
				}
			}
			p.lastID = lastID
			return nil, err
		}
	}
	return agents, nil
}

func (p *Program) sortAgents() {
	p.rewindClock()
	p.closeGaps()
	slices.SortFunc(p.agents, func(a, b *Agent) int { return cmp.Compare(a.ID(), b.ID()) })
	for i, a := range p.agents {
		a.index = int32(i)
	}
}
