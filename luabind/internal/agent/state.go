package agent

import (
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/leaf"
)

// state is all of an agent that a rollback replaces, but for the mail that waits in the program's
// mailroom. A field that is added here, or to extraState, must be copied by capture and install and
// be stored in an Image.
type state struct {
	self  leaf.Self    // the slots of bb and c.mem; its ID and Host stay through a rollback
	tree  engine.State // the running nodes, the clock and the random generator
	extra *extraState  // nil until it is needed
}

// extraState is the state that most agents never have.
type extraState struct {
	keys    map[string]value.Value // blackboard keys that have no slot
	events  []Entry                // delivered in this update
	runs    []run                  // by Site.Run
	faults  map[int]*fault         // by node
	restart bool                   // restored requests wait to be started

	// The attachments are no state. They lie here so that one nil check finds a plain agent.
	attachments
}

// attachments are what a rollback leaves alone.
type attachments struct {
	allocated int // bytes since the last audit
	isolated  *isolatedState
	watch     func(Event)
	log       *hostLog // of the update in progress
	trip      int      // see Replay
	replaying bool
}

// extras returns the extra state, which it makes on first use.
func (s *state) extras() *extraState {
	if s.extra == nil {
		s.extra = &extraState{}
	}
	return s.extra
}

// slabAgents is the most agents that one slab is made for. The first slabs are smaller.
const slabAgents = 256

// storagePool cuts agents' buffers from slabs, so that neighbours in an update are neighbours in
// memory, and takes them back for the next agent.
type storagePool struct {
	free []storage
	made int

	// What is left of the latest slabs.
	statuses []engine.Status
	words    []uint64
	cells    []value.Cell
}

type storage struct {
	state engine.State
	cells []value.Cell
}

// takeStorage returns the buffers of a new agent.
func (p *Program) takeStorage(seed uint64) (engine.State, value.Slots) {
	m, pool := p.mod, &p.storage
	var s storage
	if last := len(pool.free) - 1; last >= 0 {
		s, pool.free = pool.free[last], pool.free[:last]
	} else {
		pool.made++
		statuses, words := m.layout.Size()
		agents := min(pool.made, slabAgents)
		s.state = engine.State{Statuses: cut(&pool.statuses, statuses, agents), Data: cut(&pool.words, words, agents)}
		s.cells = cut(&pool.cells, m.SlotCount, agents)
	}
	_ = m.layout.Init(s.state, seed) // it was cut to size
	return s.state, value.Slots{Cells: s.cells}
}

// cut takes size items from a slab. A new slab is used to the end of what the allocator gave.
func cut[T any](slab *[]T, size, agents int) []T {
	const largestSlab = 1 << 16
	if len(*slab) < size {
		fresh := slices.Grow([]T(nil), max(size, min(size*agents, largestSlab)))
		*slab = fresh[:cap(fresh)]
	}
	part := (*slab)[:size:size]
	*slab = (*slab)[size:]
	return part
}

func (pool *storagePool) put(state engine.State, slots value.Slots) {
	clear(slots.Cells)
	pool.free = append(pool.free, storage{state, slots.Cells})
}
