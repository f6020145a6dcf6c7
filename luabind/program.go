package luabind

import (
	"errors"
	"io/fs"
	"time"

	core "github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/record"
)

// Program is a loaded tree and its agents. Only Load and Fork make one.
type Program core.Program

func (p *Program) core() *core.Program { return (*core.Program)(p) }

// Load runs the Lua file at a path in fsys, and builds the tree that it returns. The file's folder
// is the mod's folder, and the mod can read nothing outside it. Each problem of the mod is an
// *Error; several are joined.
func Load(fsys fs.FS, file string, options Options) (*Program, error) {
	p, err := core.Load(fsys, file, options.internal())
	return (*Program)(p), public(err)
}

// Close closes every agent. Its error is for stop hooks and for Options.Record.
func (p *Program) Close() error {
	err := public(p.core().Close())
	if recorder, ok := p.core().Options().Journal.(*record.Recorder); ok {
		return errors.Join(err, recorder.Err())
	}
	return err
}

// AgentOptions configure an Agent.
type AgentOptions struct {
	// Seed starts the agent's random generator.
	Seed uint64
	// Host is the game's object for this agent, c.agent in Lua: a pointer or a handle of a type
	// that Options.Classes lists. It may be nil. Any other struct is refused.
	Host any
	// Kind is one of Program.Kinds, or "" for the first. Group is any name of up to 256 bytes.
	Kind, Group string
	// ID is from 1 to 2,147,483,647, and no open agent's. 0 picks the one after the highest so far.
	ID int
}

// NewAgent starts an agent with the tree's defaults. It may be called during an update; an agent
// that is made during TickAll has its first update in the next.
func (p *Program) NewAgent(options AgentOptions) (*Agent, error) {
	a, err := p.core().NewAgent(core.AgentOptions(options))
	return (*Agent)(a), public(err)
}

// Agents returns the open agents in the order of their IDs.
func (p *Program) Agents() []*Agent { return publicAgents(p.core().Agents()) }

func publicAgents(open []*core.Agent) []*Agent {
	agents := make([]*Agent, len(open))
	for i, a := range open {
		agents[i] = (*Agent)(a)
	}
	return agents
}

// TickAll runs one update of every agent, on Options.Workers goroutines. Agents that only wait
// cost next to nothing. It joins at most a hundred errors, each an *Error; new ones have priority.
//
// Results do not depend on the number of workers, as long as the game's methods, module functions
// and nodes change only what belongs to their own agent, and read nothing that another changes.
// Services, Print and Trace are exempt: they are called after the workers are done, on the
// caller's goroutine, in the order of the agents' IDs. Events sent meanwhile wait for the next call.
func (p *Program) TickAll(dt time.Duration) error { return public(p.core().TickAll(dt)) }

// Contract is what a tree needs from the game and does to it, as far as its source shows. Each
// list is sorted.
type Contract struct {
	// Reads and Writes are blackboard keys. Inputs are those that only the game may write, and
	// Defaults those that the tree gives a first value.
	Reads, Writes, Inputs, Defaults []string
	// Events are those that it waits for, Services those that it requests, and Members those that
	// it uses of c.agent.
	Events, Services, Members []string
	// SharedReads and SharedWrites are keys of c.shared, and Sends the events that it sends to agents.
	SharedReads, SharedWrites, Sends []string
}

// Contract infers the tree's contract.
func (p *Program) Contract() Contract { return Contract(p.core().Contract()) }

// NodeInfo describes a node of the tree.
type NodeInfo struct {
	// Kind is the name of its constructor, and Path names it from the root down.
	Kind, Path string
	File       string
	Line       int
	// Mod is the mod that File belongs to, or "base". It is "" if the program has no mods.
	Mod string
}

// Node describes the node at an index of an engine.Event, or returns the zero NodeInfo.
func (p *Program) Node(index int) NodeInfo {
	sites := p.core().Sites()
	if index < 0 || index >= len(sites) {
		return NodeInfo{}
	}
	s := sites[index]
	return NodeInfo{Kind: string(s.Kind), Path: s.Path(), File: s.Source.File, Line: s.Source.Line, Mod: s.Mod}
}

// Reload loads the tree and its mods again. If that fails, it returns the error and nothing changes.
// Otherwise every agent is halted by the old code with the reason "reload", and migrated. Keys and
// agents stay valid; snapshots do not.
func (p *Program) Reload() (Report, error) { return reloadReport(p.core().Reload()) }
