package core

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/value"
)

// slabBytes is about the most that one slab takes.
const slabBytes = 64 << 10

// storagePool cuts agents' buffers from slabs, so that neighbours in an update are neighbours in
// memory, and takes them back for the next agent.
type storagePool struct {
	free []storage
	made int
}

type storage struct {
	state engine.State
	cells []value.Cell
}

func (m *mod) takeStorage(seed uint64) (engine.State, value.Slots) {
	pool := &m.storage
	if len(pool.free) == 0 {
		statuses, words := m.layout.Size()
		pool.grow(statuses, words, m.slotCount)
	}
	s := pool.free[len(pool.free)-1]
	pool.free = pool.free[:len(pool.free)-1]
	_ = m.layout.Init(s.state, seed) // it was cut to size
	return s.state, value.Slots{Cells: s.cells}
}

func (pool *storagePool) grow(statuses, words, cells int) {
	count := max(1, min(pool.made, slabBytes/(statuses+8*words+16*cells)))
	pool.made += count
	allStatuses, allWords, allCells := make([]engine.Status, count*statuses), make([]uint64, count*words), make([]value.Cell, count*cells)
	for i := count - 1; i >= 0; i-- {
		state := engine.State{Statuses: part(allStatuses, i, statuses), Data: part(allWords, i, words)}
		pool.free = append(pool.free, storage{state, part(allCells, i, cells)})
	}
}

func part[T any](slab []T, i, size int) []T { return slab[i*size : (i+1)*size : (i+1)*size] }

func (pool *storagePool) put(state engine.State, slots value.Slots) {
	clear(slots.Cells)
	pool.free = append(pool.free, storage{state, slots.Cells})
}
