package luabind

import (
	"io"
	"time"

	"github.com/btlua/btlua/engine"
	core "github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Options configure a Program. The zero value is safe and fast.
type Options struct {
	// Classes list what mods see of the game's types. An object of any other type has no members.
	Classes []Class
	// Modules are what mods can require from the game, by name.
	Modules map[string]Module
	// Services are what bt.request and c:request can start, by name.
	Services map[string]Service
	// Nodes are the kinds that bt.node can use.
	Nodes []NodeKind
	// Inputs are keys that only the game may write, besides those that the tree lists.
	Inputs []string
	// Limits bound what a mod may use.
	Limits Limits

	// Mods change the tree, in this order as far as their needs and after allow.
	Mods []Mod
	// LeftOut, if set, makes a mod that does not load no error. It is left out with those that need it,
	// and once the rest have loaded, LeftOut is called for each.
	LeftOut func(mod string, why error)

	// Workers is how many goroutines TickAll uses, from 1 (the default) to 256.
	Workers int
	// Isolate runs the mod's files once for each agent, and freezes nothing. Its leaves are
	// interpreted, and its module variables are not saved.
	Isolate bool
	// Interpret turns the leaf compiler off. That is slower, and a restored task starts again.
	Interpret bool
	// RefuseTasks makes bt.task a load error.
	RefuseTasks bool

	// Print gets each line that a mod prints; the agent is nil during loading. If Print is nil,
	// the lines are dropped.
	Print func(agent *Agent, line string)
	// Trace, if set, gets each step of each update. Program.Node explains the event's indices.
	// A panic in it reaches the caller once the update has ended.
	Trace func(agent *Agent, event engine.Event)
	// Codec stores the game's objects in saves. An agent's own Host needs none.
	Codec Codec
	// Record, if set, gets a recording that `btlua replay` runs without the game, one Write for
	// each step. A Write must not use the program. If one fails or panics, the recording ends there:
	// the update returns the error, or else the next one does, and Program.Close repeats it.
	Record io.Writer
}

// Limits bound what a mod may use. Zero means the default; docs/sandbox.md lists those.
type Limits struct {
	// CallInstructions bounds one call of a leaf, UpdateInstructions one update of one agent, and
	// LoadInstructions loading.
	CallInstructions, UpdateInstructions, LoadInstructions int
	// CallDepth bounds nested Lua calls, and StringBytes the length of one string.
	CallDepth, StringBytes int
	// UpdateBytes and LoadBytes bound an estimate of what one update, or loading, allocates.
	UpdateBytes, LoadBytes int
	// RetainedBytes bounds an estimate of what one agent keeps.
	RetainedBytes int
	// SourceBytes bounds one file, and Nesting the blocks and brackets inside each other in it.
	SourceBytes, Nesting int
	// WallClock and LoadWallClock are backstops for slow instructions in one update and in loading.
	// A negative value turns one off, which a lockstep game needs.
	WallClock, LoadWallClock time.Duration
}

// Codec turns the game's objects into bytes and back, usually by an entity ID.
type Codec interface {
	Encode(object any) ([]byte, error)
	Decode(data []byte) (any, error)
}

func (o Options) internal() core.Options {
	room := ForkOptions{o.Classes, o.Modules, o.Services, o.Workers, o.Print, o.Trace, o.Codec, o.Record}.internal()
	options := core.Options{
		Classes: room.Classes, Modules: room.Modules, Services: room.Services, Workers: room.Workers,
		Print: room.Print, Trace: room.Trace, Codec: room.Codec, Journal: room.Journal,
		Inputs: o.Inputs, Limits: vm.Limits(o.Limits), Isolate: o.Isolate, Interpret: o.Interpret, RefuseTasks: o.RefuseTasks, DropSyntax: true,
	}
	for _, kind := range o.Nodes {
		options.Nodes = append(options.Nodes, kind.kind)
	}
	options.Mods = internalMods(o.Mods)
	if o.LeftOut != nil {
		options.LeftOut = func(mod string, why error) { o.LeftOut(mod, public(why)) }
	}
	return options
}
