package luabind

import (
	core "github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/save"
	"github.com/btlua/btlua/luabind/internal/host"
)

// Kinds returns the names of the trees in bt.kinds, the default first. A file that returns one tree
// has one kind, named as that tree is.
func (p *Program) Kinds() []string { return p.core().Kinds() }

// Kind returns the name of the agent's kind.
func (a *Agent) Kind() string { return a.core().Kind() }

// Become halts the agent with the reason "become", and makes it go on as another kind. It keeps what
// a migration would. A key that is unset, or still equals the old kind's default, takes the new
// kind's. The error is for an unknown kind, or that of stop hooks. During an update it takes effect
// when that ends.
func (a *Agent) Become(kind string) error { return public(a.core().Become(kind)) }

// Group returns the name of the agent's group.
func (a *Agent) Group() string { return a.core().Group() }

// Join moves the agent to a group, with its claims and with copies of the tables that it had in common
// with its old one. During an update it takes effect when that ends.
func (a *Agent) Join(group string) error { return public(a.core().Join(group)) }

// Agent returns the open agent with an ID, or nil.
func (p *Program) Agent(id int) *Agent { return (*Agent)(p.core().Agent(id)) }

// Group is the agents that share a board and claims. It finds them by name at each call, so it stays
// valid when the group goes and comes back. Only Program.Group makes one.
type Group struct{ group core.Group }

// Group returns the group of that name, whether or not it has members.
func (p *Program) Group(name string) Group { return Group{p.core().Group(name)} }

// Groups returns the names of the groups that have members, or a board from the game, sorted.
func (p *Program) Groups() []string { return p.core().Groups() }

// Name returns the group's name.
func (g Group) Name() string { return g.group.Name() }

// Members returns the group's agents in the order of their IDs.
func (g Group) Members() []*Agent { return publicAgents(g.group.Members()) }

// Keys returns the keys of the board that are not nil, sorted.
func (g Group) Keys() (keys []string) {
	for _, e := range g.group.Board() {
		keys = append(keys, e.Name)
	}
	return keys
}

// Get reads a key of c.shared, as Agent.Get does one of bb.
func (g Group) Get(key string) (v any, ok bool) {
	v, err := host.Export(g.group.Get(key))
	return v, v != nil && err == nil
}

// Set writes a key of c.shared, as Agent.Set does one of bb. A board that is written before the group
// has members waits for them. During an update it takes effect when that ends.
func (g Group) Set(key string, v any) error {
	imported, err := g.group.Program().Binding().Import(v)
	if err != nil {
		return err
	}
	return public(g.group.Set(key, imported))
}

// Save returns the board alone, to hand a squad to another program along with its agents' saves.
// Program.Save covers all boards.
func (g Group) Save() ([]byte, error) { return save.Group(g.group) }

// Restore replaces the board by a saved one. A save that is refused changes nothing.
func (g Group) Restore(saved []byte, options RestoreOptions) (Report, error) {
	return report(save.RestoreGroup(g.group, saved, save.Options(options)))
}
