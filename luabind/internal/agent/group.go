package agent

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Every agent is in one group. An agent is bound to its group if its kind uses c.shared or bt.claim,
// since it may then hold tables in common with the board and with other members. It stays bound if it
// becomes another kind. TickAll updates the bound members of a group on one worker, in the order of
// their IDs, and a save or a snapshot copies them together with the board. All other agents touch
// nothing of a group that changes during an update.

// maxNameBytes bounds the name of a group, of a claim, and of an event that a script sends.
const maxNameBytes = 256

// group is the agents that share a board and claims.
type group struct {
	name  string
	place int // in Program.groupList
	size  int
	// isPreset says that the game has written its board while it had no members. Otherwise it goes
	// when its last member does.
	isPreset bool

	board   board
	watches []watchList // for the watched slots of the board, by index % 64
	claims  map[claimKey]*claim
	spare   []*claim

	// The lists are brought up to date when they are asked for, which several workers may do at once.
	mu      sync.Mutex
	members []*Agent // while isStale, in no order and with some that have left
	bound   []*Agent
	isStale bool
	// isUnlisted spares a program that never asks for the members of the group "" from keeping them.
	isUnlisted bool
}

// member is what a bound agent holds and watches in its group.
type member struct {
	claims   []heldClaim
	watches  []*watch
	watching uint64 // the lists of group.watches that it is on
	latest   *claim // that it has asked for; see Agent.claimFor
}

func (a *Agent) member() *member {
	if a.extra == nil {
		return nil
	}
	return a.extra.member
}

// group returns that of an open agent which has been enrolled.
func (a *Agent) group() *group { return a.program.groupOf[a.index] }

func (a *Agent) isBound() bool { return a.index >= 0 && a.program.bound[a.index] }

// Group returns the name of the agent's group, or "" if it is closed.
func (a *Agent) Group() string {
	switch {
	case a.index >= 0:
		return a.group().name
	case a.extra != nil:
		return a.extra.firstGroup
	}
	return ""
}

func checkGroupName(name string) error {
	if len(name) > maxNameBytes {
		return fmt.Errorf("the name of a group has at most %d bytes, but this one has %d", maxNameBytes, len(name))
	}
	return nil
}

// groupNamed returns a group, which it makes if there is none.
func (p *Program) groupNamed(name string) *group {
	g := p.groups[name]
	if g == nil {
		g = &group{name: name, place: len(p.groupList), isUnlisted: name == ""}
		g.board.reset(p.mod)
		p.groups[name], p.groupList = g, append(p.groupList, g)
	}
	return g
}

// dropIfEmpty forgets a group that has no members. The group "" only loses its board.
func (p *Program) dropIfEmpty(g *group) {
	switch {
	case g.size > 0 || g.isPreset:
	case g == p.home:
		g.board.reset(p.mod)
	default:
		last := len(p.groupList) - 1
		p.groupList[last].place = g.place
		p.groupList[g.place], p.groupList[last] = p.groupList[last], nil
		p.groupList = p.groupList[:last]
		delete(p.groups, g.name)
	}
}

// enterGroup puts an agent that is in no group into one.
func (a *Agent) enterGroup(name string) {
	p := a.program
	g := p.home
	if name != "" {
		g = p.groupNamed(name)
	}
	p.groupOf[a.index] = g
	g.size++
	g.isPreset, g.isStale = false, true
	if !g.isUnlisted {
		g.members = append(g.members, a)
	}
}

// leaveGroup takes an agent that holds no claim out of its group.
func (a *Agent) leaveGroup() {
	p, g := a.program, a.group()
	a.stopWatching()
	p.groupOf[a.index] = nil
	g.size--
	g.isStale = true
	if len(g.members) > 2*g.size {
		g.list(p)
	}
	p.dropIfEmpty(g)
}

func (a *Agent) setBound(isBound bool) {
	if isBound == a.isBound() {
		return
	}
	a.stopWatching()
	a.program.bound[a.index], a.program.hasBound, a.group().isStale = isBound, true, true
	a.extras().member = nil
	if isBound {
		a.extra.member = &member{}
	}
}

// list returns the members, and those of them that are bound, in the order of their IDs. No later
// change of the group alters the lists.
func (g *group) list(p *Program) (all, bound []*Agent) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.isStale {
		return g.members, g.bound
	}
	candidates := g.members
	if g.isUnlisted {
		candidates = p.agents
	}
	all = make([]*Agent, 0, g.size)
	for _, a := range candidates {
		if a != nil && a.index >= 0 && a.group() == g {
			all = append(all, a)
		}
	}
	slices.SortFunc(all, compareIDs)
	all = slices.Compact(all)
	for _, a := range all {
		if p.bound[a.index] {
			bound = append(bound, a)
		}
	}
	g.members, g.bound, g.isStale, g.isUnlisted = all, bound, false, false
	return all, bound
}

func compareIDs(a, b *Agent) int { return cmp.Compare(a.ID(), b.ID()) }

// sortedGroups returns those that have members or a board from the game, by name.
func (p *Program) sortedGroups() []*group {
	groups := slices.DeleteFunc(slices.Clone(p.groupList), func(g *group) bool { return g.size == 0 && !g.isPreset })
	slices.SortFunc(groups, func(a, b *group) int { return cmp.Compare(a.name, b.name) })
	return groups
}

// Groups returns the names of the groups, sorted.
func (p *Program) Groups() (names []string) {
	for _, g := range p.sortedGroups() {
		names = append(names, g.name)
	}
	return names
}

// Group is the game's view of a group, which it finds by name at each call.
type Group struct {
	program *Program
	name    string
}

// Group returns the view of a group, whether or not that has members.
func (p *Program) Group(name string) Group { return Group{p, name} }

// Name returns the group's name.
func (g Group) Name() string { return g.name }

// Program returns the group's program.
func (g Group) Program() *Program { return g.program }

// Members returns the agents in the order of their IDs.
func (g Group) Members() []*Agent {
	found := g.program.groups[g.name]
	if found == nil {
		return nil
	}
	all, _ := found.list(g.program)
	return slices.Clone(all)
}

// board returns the group's, or else the one that it would start with.
func (g Group) board() *board {
	if found := g.program.groups[g.name]; found != nil {
		return &found.board
	}
	var fresh board
	fresh.reset(g.program.mod)
	return &fresh
}

// Board returns the keys that are not nil, sorted. Tables are the group's own.
func (g Group) Board() []Entry { return g.board().entries(g.program.mod) }

// Get reads a key of the board.
func (g Group) Get(key string) value.Value { return g.board().get(g.program.mod, key) }

// Set writes a key of the board. A table becomes the group's own. During an update it waits for its end.
func (g Group) Set(key string, v value.Value) error {
	if err := g.check(); err != nil {
		return err
	}
	return g.program.submit(order{what: orderSet, name: g.name, key: key, payload: v.Keep()})
}

func (g Group) check() error {
	if g.program.closed {
		return ErrClosed
	}
	return checkGroupName(g.name)
}

// setShared carries out Group.Set.
func (p *Program) setShared(name, key string, v value.Value) {
	p.write(&Record{Kind: RecordShared, Group: name, Name: key, Value: v}, nil)
	g := p.groupNamed(name)
	g.isPreset = g.size == 0
	if takesMemory(v) {
		g.board.noteGiven(p.mod, key, v)
	}
	g.wakeWatchers(g.board.set(p.mod, key, v))
}
