package agent

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Restoration is an Image that was checked against a program, in buffers that an agent can take over.
// Installing it cannot fail. The restore of a program holds one for each agent, so it is small.
type Restoration struct {
	state
	mod  *loadedMod
	rare *rareRestoration // nil if there is nothing of it
}

type rareRestoration struct {
	pending
	startLater bool // the requests start in the next update, as version 1 has it
	membership membership
	migrated   bool
	board      []Entry // of a migration, to be laid over the agent's defaults
}

func (r *Restoration) rareParts() *rareRestoration {
	if r.rare == nil {
		r.rare = &rareRestoration{}
	}
	return r.rare
}

// Losses is what preparing an image could not keep.
type Losses struct {
	// Dropped is what a migration loses, and Tasks are the paths of those that start again.
	Dropped, Tasks []string
}

// Member returns an empty Restoration for the agent that has this ID and host object in a program's save.
func Member(id int, host value.Value) Restoration {
	return Restoration{state: state{self: vm.Self{ID: id, Host: host}}}
}

// ID and Host are those that Member was given.
func (r *Restoration) ID() int           { return r.self.ID }
func (r *Restoration) Host() value.Value { return r.self.Host }

// IsPrepared reports whether Prepare has filled r.
func (r *Restoration) IsPrepared() bool { return r.mod != nil }

// Prepare checks an image and fills r with it. It takes the image's tables, but none of its lists. An
// image of another tree needs migrate.
func (p *Program) Prepare(r *Restoration, image *Image, migrate bool) (losses Losses, err error) {
	m, migrated := p.mod, image.Tree != p.mod.Fingerprint
	switch {
	case p.batch:
		return losses, ErrBusy
	case migrated && !migrate:
		return losses, engine.ErrOtherTree
	case !fitInInbox(image.Events):
		return losses, ErrMailboxFull
	case checkGroupName(image.Group) != nil:
		return losses, fmt.Errorf("%w: %w", engine.ErrFormat, checkGroupName(image.Group))
	}
	r.mod = m
	r.tree, r.self.Slots = p.takeStorage(0)
	if migrated || len(image.Events)+len(image.Requests) > 0 {
		r.rare = &rareRestoration{pending: pending{events: slices.Clone(image.Events)}, startLater: image.First}
	}
	if image.Group != "" {
		r.rareParts().membership.group = image.Group
	}
	r.restoreAudit(image)
	if image.Pace != (Pace{}) {
		r.extras().pace = image.Pace
	}
	if migrated {
		losses.Dropped, err = r.migrate(image)
		return losses, err
	}
	if err := m.layout.LoadState(r.tree, image.Engine); err != nil {
		return losses, err
	}
	r.storeAll(m, image.Board)
	losses.Tasks = r.restoreTasks(image.Tasks)
	return losses, cmp.Or(r.restoreMemory(image.Memory), r.restoreRequests(p, image.Requests), r.restoreStrikes(image.Strikes), r.restoreClaims(image.Claims))
}

func (s *state) storeAll(m *loadedMod, entries []Entry) {
	for _, e := range entries {
		slot := m.Resolve(e.Name)
		s.store(&slot, e.Value)
	}
}

func (r *Restoration) migrate(image *Image) (dropped []string, err error) {
	r.rare.migrated, r.rare.board = true, slices.Clone(image.Board)
	dropped, err = r.mod.layout.MigrateState(r.tree, image.Engine)
	if len(image.Memory) > 0 {
		dropped = append(dropped, "the c.mem of running leaves")
	}
	if len(image.Requests) > 0 {
		dropped = append(dropped, "pending requests")
	}
	for _, task := range image.Tasks {
		dropped = append(dropped, "the waiting task "+task.Path)
	}
	return dropped, err
}

func (r *Restoration) restoreAudit(image *Image) {
	if image.Allocated > 0 {
		r.extras().allocated = image.Allocated
	}
	if len(image.Given) > 0 {
		r.extras().given = map[string]int{}
	}
	for _, given := range image.Given {
		r.extra.given[given.Place] = given.Bytes
	}
	for _, e := range image.Board {
		if image.First && takesMemory(e.Value) && r.mod.Resolve(e.Name).Input {
			r.noteGivenIn(r.mod, e.Name, e.Value)
		}
	}
}

// restoreTasks returns the paths of those that cannot go on from where they waited.
func (r *Restoration) restoreTasks(tasks []SavedTask) (restarted []string) {
	for _, saved := range tasks {
		if !r.restoreTask(saved) {
			restarted = append(restarted, saved.Path)
		}
	}
	return restarted
}

func (r *Restoration) restoreTask(saved SavedTask) bool {
	site := r.runningSite(r.mod, saved.Node)
	if len(saved.Frames) == 0 || !r.mod.Compiled || site == nil || !site.IsTask() {
		return false
	}
	task, err := vm.NewTask(site.Tick.Entry, saved.Frames)
	if err != nil {
		return false
	}
	*r.run(site) = run{task: task, event: saved.Event, due: saved.Due}
	return true
}

var errMisplaced = fmt.Errorf("%w: it holds state for a node that cannot have any", engine.ErrFormat)

// restoreMemory converts between a table and slots, as a program that isolates its agents has no slots.
func (r *Restoration) restoreMemory(memories []Memory) error {
	for _, memory := range memories {
		site, table := r.runningSite(r.mod, memory.Node), memory.Table
		switch {
		case site == nil, site.MemFrom == site.MemTo && site.Mem == nil, table != nil && table.Frozen():
			return errMisplaced
		case site.Mem == nil:
			r.self.Slots.Set(site.MemFrom, memory.asTable().Value())
			continue
		}
		for _, field := range memory.asFields() {
			slot, ok := site.Mem[field.Name]
			if !ok {
				return errMisplaced
			}
			r.self.Slots.Set(slot, field.Value)
		}
	}
	return nil
}

func (m Memory) asTable() *value.Table {
	if m.Table == nil {
		m.Table = value.NewTable(0, len(m.Fields))
		for _, field := range m.Fields {
			m.Table.SetString(field.Name, field.Value)
		}
	}
	return m.Table
}

func (m Memory) asFields() (fields []Entry) {
	if m.Table == nil {
		return m.Fields
	}
	for key, v := range m.Table.All() {
		fields = append(fields, Entry{Name: tree.Text(key), Value: v})
	}
	return fields
}

func (r *Restoration) restoreRequests(p *Program, requests []SavedRequest) error {
	previous := -1
	for _, saved := range requests {
		site := r.runningSite(r.mod, saved.Node)
		if site == nil || !site.Kind.Is(tree.Suspends) || saved.Node <= previous || saved.Status == engine.Running {
			return errMisplaced
		}
		previous = saved.Node
		if !site.IsTask() {
			saved.Service = site.Subject()
		} else if !r.run(site).isSavable() {
			continue // the task starts again, and asks anew
		}
		if _, ok := p.options.Services[saved.Service]; !ok {
			return fmt.Errorf("it waits for the service %q, which this program does not have", saved.Service)
		}
		r.rare.requests = append(r.rare.requests, saved)
	}
	return nil
}

func (r *Restoration) restoreStrikes(all []Strikes) error {
	for _, strikes := range all {
		if strikes.Node < 0 || strikes.Node >= len(r.mod.Sites) {
			return errMisplaced
		}
		f := fault{strikes: strikes.Count, passes: strikes.Passes, byClock: strikes.ByClock}
		if strikes.Limit != "" {
			own, _ := r.mod.Sites[strikes.Node].Position()
			f.last = &vm.Error{Limit: strikes.Limit, File: cmp.Or(strikes.File, own), Line: strikes.Line}
		}
		r.setFault(strikes.Node, f)
	}
	return nil
}

// Restore installs what Prepare checked, which can be done once. It runs no Lua. Its error is that
// of a service, which does not stop it.
func (a *Agent) Restore(r *Restoration, keepRequests bool) error {
	if err := a.readyToRestore(); err != nil {
		return err
	}
	if r.mod != a.program.mod {
		return engine.ErrOtherTree
	}
	calls := serviceCalls{keepRequests: keepRequests}
	a.install(r, &calls)
	return calls.make()
}

// install gives the agent r's buffers. After a migration, a key that the image lacks has its default.
func (a *Agent) install(r *Restoration, calls *serviceCalls) {
	p := a.program
	a.wake()
	a.dropPending(calls)
	if len(p.storage.free) == 0 { // one spare is enough for the next
		p.storage.put(a.tree, a.self.Slots)
	}
	if a.extra != nil && a.extra.inUse() {
		r.extras().attachments = a.extra.attachments
	}
	a.tree, a.self.Slots, a.extra = r.tree, r.self.Slots, r.extra
	var place membership
	if rare := r.rare; rare != nil {
		place = rare.membership
		if rare.migrated {
			a.applyDefaults(&a.self.Slots)
			a.storeAll(p.mod, rare.board)
		}
		before := len(calls.started)
		a.installPending(&rare.pending, value.Value.Keep, calls)
		if rare.startLater && len(calls.started) > before {
			calls.started, a.extras().restart = calls.started[:before], true
		}
	}
	*r = Restoration{}
	a.setMembership(&place)
	a.tree.Wake()
	a.announceRestore(calls.keepRequests)
}

// LastID returns the highest ID given out so far.
func (p *Program) LastID() int { return p.lastID }

// RestoreAll makes the roster, which is in the order of its IDs, the program's agents, and gives the
// groups their boards. The services hear of it last.
func (p *Program) RestoreAll(roster []Restoration, groups []GroupImage, lastID, nextInLine int, keepRequests bool) error {
	if err := p.Ready(); err != nil {
		return err
	}
	if slices.ContainsFunc(roster, func(r Restoration) bool { return r.mod != p.mod }) {
		return engine.ErrOtherTree
	}
	calls := serviceCalls{keepRequests: keepRequests}
	identify := func(i int) (int, value.Value) { return roster[i].ID(), roster[i].Host() }
	if err := p.replaceAgents(len(roster), lastID, &calls, identify, func(i int, a *Agent) { a.install(&roster[i], &calls) }); err != nil {
		return err
	}
	p.nextInLine = nextInLine
	p.restoreGroups(groups)
	return calls.make()
}

// identifier gives the ID and the host object of each agent of a roster, in the order of the IDs.
type identifier func(i int) (id int, host value.Value)

// replaceAgents makes the program's agents those of a roster, and calls fill for each. An open agent with
// a wanted ID is kept, the other wanted ones are made anew, and the rest are closed without running Lua.
func (p *Program) replaceAgents(count, lastID int, calls *serviceCalls, identify identifier, fill func(int, *Agent)) error {
	if err := p.spawnIsolated(count, identify); err != nil {
		return err
	}
	p.closeGaps()
	open, next := len(p.agents), 0
	var others []*Agent
	more := max(0, count-open)
	p.agents, p.sleeps = slices.Grow(p.agents, more), slices.Grow(p.sleeps, more)
	p.finishing = true
	for i := range count {
		id, host := identify(i)
		for ; next < open && p.agents[next].ID() < id; next++ {
			others = append(others, p.agents[next])
		}
		var a *Agent
		if next < open && p.agents[next].ID() == id {
			a = p.agents[next]
			next++
		} else {
			a, _ = p.NewAgent(AgentOptions{ID: id}) // only an isolated one can fail
		}
		a.self.Host = host
		fill(i, a)
	}
	for _, a := range append(others, p.agents[next:open]...) {
		a.discard(calls)
	}
	p.finishing, p.lastID = false, lastID
	p.closeGaps()
	return nil
}

// spawnIsolated makes the agents of a roster that are not open, if that means running the files. If it
// fails, it has made none.
func (p *Program) spawnIsolated(count int, identify identifier) error {
	if !p.options.Isolate {
		return nil
	}
	var made []*Agent
	lastID := p.lastID
	for i := range count {
		id, host := identify(i)
		if p.Agent(id) != nil {
			continue
		}
		a, err := p.NewAgent(AgentOptions{ID: id, Host: host})
		if err != nil {
			for _, a := range made {
				_ = a.Close() // it has not run
			}
			p.lastID = lastID
			return err
		}
		made = append(made, a)
	}
	return nil
}
