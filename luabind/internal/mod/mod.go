package mod

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/survey"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Config is all that the game decides about how a mod is built.
type Config struct {
	Binding *host.Binding
	Kinds   map[string]*NodeKind
	Inputs  []string  // keys that only the game writes, besides those that the tree lists
	Limits  vm.Limits // with the defaults filled in
	// Prefix stands before each file's name in errors. If it is "", the mod's folder does.
	Prefix string
	// Mods change the tree. With LeaveOut, one that does not load is left out.
	Mods     []source.Mod
	LeaveOut bool

	Isolate, Interpret, RefuseTasks bool
	// DropSyntax lets go of the parser's output once the mod is compiled. Tools need to keep it.
	DropSyntax bool
	// FirstMaths selects the maths that recordings of version 1 had.
	FirstMaths bool
}

// Mod is one loaded version of a tree. Nothing changes it once it is built, so any number of
// programs and goroutines may share it.
type Mod struct {
	Env    *vm.Env
	Folder *source.Folder
	// Frozen is false if Lua can still change the mod's tables and variables.
	Frozen bool
	// Compiled is false if its leaves are interpreted.
	Compiled bool
	Objects  Objects
	// Fingerprint identifies the tree's layout and its source.
	Fingerprint uint64

	Flat
	// Sites are the nodes by layout index.
	Sites []*Site

	// Slots holds the blackboard keys that are known at load by name, and Board holds them by index.
	Slots       map[string]*Slot
	Board       []*Slot
	slotIndices *value.Table
	// SharedSlots and SharedBoard are the same for c.shared. SharedBytes is about what a new board costs.
	SharedSlots map[string]*Slot
	SharedBoard []*Slot
	SharedBytes int
	// Kinds are the sorts of agent. There is at least one.
	Kinds []*Kind
	// SlotCount counts an agent's slots: those of the Board, then those for c.mem.
	SlotCount int
	// RunCount is how many tasks and requests can be running at once.
	RunCount int

	// LoadInstructions and LoadBytes are what running the files cost.
	LoadInstructions, LoadBytes int

	// Ledger has what the mods did, and LeftOut those that did not load.
	Ledger  *tree.Ledger
	LeftOut []LeftOut

	follows       map[string]map[string]bool // see precedence
	config        Config
	kindsByName   map[string]*Kind
	main          string // the first file's path inside the folder
	files         map[*vm.Chunk]Origin
	chunks        map[Origin]*vm.Chunk
	functionNames *functionNames
	frozen        func() *frozenIndex
	firstFrozen   func() *firstIndex
}

// Slot is where an agent keeps a blackboard key.
type Slot struct {
	Name    string
	Index   int
	Input   bool // only the host writes it
	Watched bool // a fact reads it, so a change wakes the agent
}

// NoSlot is the Index of a key that the tree does not mention.
const NoSlot = math.MaxInt

// Resolve returns the slot of a key. Any name is valid.
func (m *Mod) Resolve(name string) Slot {
	if s, ok := m.Slots[name]; ok {
		return *s
	}
	return Slot{Name: name, Index: NoSlot}
}

// SlotNamed is Slots for a string of Lua, which has its hash already.
func (m *Mod) SlotNamed(name value.Value) *Slot {
	if index, ok := m.slotIndices.GetName(name).Number(); ok {
		return m.Board[int(index)]
	}
	return nil
}

// ErrNoShared is the error for a use of c.shared that the tree has not declared.
var ErrNoShared = errors.New("c.shared is not declared for this kind of agent; add shared = {} to its bt.tree")

// InputWriteError is the error for a tree that writes an input.
func InputWriteError(name string) error {
	return fmt.Errorf("bb.%s is an input, which only the game writes; use another key, or take it out of inputs", name)
}

// Contract is what a tree needs from a game and does to it, as far as its source shows.
// Each list is sorted.
type Contract struct {
	Reads, Writes, Inputs, Defaults  []string
	Events, Services, Members        []string
	SharedReads, SharedWrites, Sends []string
}

// Contract infers the tree's contract.
func (m *Mod) Contract() Contract {
	collect := func(uses func(*survey.Report) []survey.Use) []string {
		names := map[string]bool{}
		for _, s := range m.Sites {
			for _, use := range uses(&s.Uses) {
				names[use.Name] = true
			}
		}
		return slices.Sorted(maps.Keys(names))
	}
	c := Contract{
		Reads:        collect(func(r *survey.Report) []survey.Use { return r.Reads }),
		Writes:       collect(func(r *survey.Report) []survey.Use { return r.Writes }),
		Events:       collect(func(r *survey.Report) []survey.Use { return r.Events }),
		Services:     collect(func(r *survey.Report) []survey.Use { return r.Services }),
		Members:      collect(func(r *survey.Report) []survey.Use { return r.Members }),
		SharedReads:  collect(func(r *survey.Report) []survey.Use { return r.SharedReads }),
		SharedWrites: collect(func(r *survey.Report) []survey.Use { return r.SharedWrites }),
		Sends:        collect(func(r *survey.Report) []survey.Use { return r.Sends }),
		Inputs:       slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.inputs, m.config.Inputs)))),
	}
	for _, field := range m.Defaults {
		c.Defaults = append(c.Defaults, field.Name)
	}
	slices.Sort(c.Defaults)
	return c
}

// Source returns the text of a file as errors and sites name it, or "".
func (m *Mod) Source(file string) string {
	if chunk := m.Folder.Compiled(file); chunk != nil {
		return chunk.Source
	}
	return ""
}
