package agent

import (
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/source"
)

// Options configure a Program. luabind.Options documents those that a host can set.
type Options struct {
	Classes  []host.Class
	Modules  map[string]host.Module
	Services map[string]Service
	Nodes    []NodeKind
	Inputs   []string
	Limits   vm.Limits
	Workers  int

	Isolate, Interpret, RefuseTasks bool
	// DropSyntax and FirstMaths are those of mod.Config.
	DropSyntax, FirstMaths bool

	// Print gets each printed line; the agent is nil during loading.
	Print func(a *Agent, line string)
	// Trace gets the events of every agent.
	Trace func(Event)
	// Codec stores host objects in saves.
	Codec Codec
	// Journal is told all that a replay needs.
	Journal Journal
	// Prefix stands before each file's name in errors, in place of the mod's folder in its FS.
	Prefix string
	// Mods change the tree. If LeftOut is set, it is told of each that does not load, and the rest go on.
	Mods    []source.Mod
	LeftOut func(mod string, why error)
	// Profile, if set, is told how long each call of a leaf took. It needs a single worker.
	Profile func(node int, took time.Duration)
}

// Codec turns the host's objects into bytes and back.
type Codec interface {
	Encode(object any) ([]byte, error)
	Decode(data []byte) (any, error)
}

// Service is work that the game does for a tree over several updates.
type Service struct {
	Start  func(*Request)
	Cancel func(*Request, engine.Reason)
}

// AgentOptions configure an Agent.
type AgentOptions struct {
	Seed uint64
	// Host is c.agent: anything that host.Binding.Import takes.
	Host any
	// Kind and Group are "" for the default ones, and ID is 0 to pick one.
	Kind, Group string
	ID          int
}
