package agent

import (
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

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
	cells    []value.Value
}

type storage struct {
	state engine.State
	cells []value.Value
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
		s.cells = cut(&pool.cells, m.SlotCount+m.RunCount, agents)
	}
	_ = m.layout.Init(s.state, seed) // it was cut to size
	return s.state, value.Slots{Values: s.cells[:m.SlotCount]}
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
	clear(slots.Values[:cap(slots.Values)])
	pool.free = append(pool.free, storage{state, slots.Values})
}
