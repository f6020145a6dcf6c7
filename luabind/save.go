package luabind

import (
	"io"

	core "github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/save"
)

// RestoreOptions say how to restore or roll back.
type RestoreOptions struct {
	// Migrate accepts a save of another version of the tree. That keeps the blackboard, the clock,
	// the generator, and the cooldowns and limits that match by key or name; the tree starts afresh.
	// A Snapshot cannot be migrated.
	Migrate bool
	// KeepRequests is for a game that rolls back its own services: pending requests are not
	// cancelled, and those in the save are not started again.
	KeepRequests bool
}

// Report says what a restore or a reload could not keep.
type Report struct {
	// Migrated is true if the tree was another, and Dropped says what was lost by that.
	Migrated bool
	Dropped  []string
	// Tasks are the paths of the waiting tasks that start again from their top: those in a save of
	// version 1, and those of a program that is interpreted or isolated.
	Tasks []string
	// StopErrors joins the errors of the stop hooks that a reload ran.
	StopErrors error
	// AddedMods are the mods that run now but did not before, and RemovedMods the other way round.
	AddedMods, RemovedMods []string
}

func report(r save.Report, err error) (Report, error) {
	return Report{Migrated: r.Migrated, Dropped: r.Dropped, Tasks: r.Tasks, AddedMods: r.AddedMods, RemovedMods: r.RemovedMods}, public(err)
}

// Save returns all that decides what the agent does next, as bytes that any platform can restore.
// The same state gives the same bytes. What cannot be saved is named by its whole path.
func (a *Agent) Save() ([]byte, error) { return save.Agent(a.core()) }

// Detach is Save and Close, to hand the agent to another program. It runs no stop hook: the leaves go
// on where the save is restored. Pending requests are cancelled here, and start again there. If the agent
// cannot be saved, it stays open. An *Error is a panic in a Cancel; the save is good then.
// Call it between frames: from a callback of TickAll, the save lacks that frame's messages, become and join.
func (a *Agent) Detach() ([]byte, error) {
	saved, err := a.core().Detach(save.Agent)
	return saved, public(err)
}

// Restore replaces the agent's state by a saved one; its ID and Host stay. It runs no Lua, and a
// save that is refused changes nothing. Pending requests are cancelled with the reason "host", and
// then those in the save are started again. An *Error is a panic in such a Cancel or Start; the
// agent has been restored then.
func (a *Agent) Restore(saved []byte, options RestoreOptions) (Report, error) {
	return report(save.Restore(a.core(), saved, save.Options(options)))
}

// Save writes every group and agent to one stream, with its ID and its Host. Without a Codec, a Host that
// is an object is left out, and Restore needs an open agent with that ID to take it from.
func (p *Program) Save(w io.Writer) error { return save.Program(p.core(), w) }

// Restore makes the program's agents those that Program.Save wrote. An open agent with a saved ID
// is restored in place, the other saved ones are made anew, and the rest are closed without running
// Lua. It reads r to its end first, and a stream that is refused changes nothing.
func (p *Program) Restore(r io.Reader, options RestoreOptions) (Report, error) {
	return report(save.RestoreProgram(p.core(), r, save.Options(options)))
}

// Snapshot is the state of an agent or of a whole program in memory, for netcode that saves every
// frame. The zero Snapshot is ready to be filled, and filling it again reuses its storage. A copy of one
// shares that storage, so keep a history as a ring of Snapshots that are filled in place.
type Snapshot core.Snapshot

// Snapshot copies the agent into s. Unless the agent holds tables, that allocates nothing once s
// has been used.
func (a *Agent) Snapshot(s *Snapshot) error { return a.core().Snapshot((*core.Snapshot)(s)) }

// Rollback is Restore from a snapshot of any agent of this program, which stays usable.
func (a *Agent) Rollback(s *Snapshot, options RestoreOptions) error {
	return public(a.core().Rollback((*core.Snapshot)(s), options.KeepRequests))
}

// Snapshot copies every agent and group into s, with the tables that they hold in common. Unless there
// are tables, that allocates nothing once s has been used.
func (p *Program) Snapshot(s *Snapshot) error { return p.core().Snapshot((*core.Snapshot)(s)) }

// Rollback is Restore from a snapshot of this program, which stays usable. An agent that was closed
// since is made anew, with its ID and Host; Program.Agent finds it.
func (p *Program) Rollback(s *Snapshot, options RestoreOptions) error {
	return public(p.core().Rollback((*core.Snapshot)(s), options.KeepRequests))
}
