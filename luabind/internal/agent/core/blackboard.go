package core

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Key is a blackboard key, resolved to its slot. It stays valid across reloads.
type Key struct {
	program *Program
	slot    // its index is noSlot if the tree does not mention it
}

const noSlot = math.MaxInt

// Entry is a named value: a blackboard key, or an event and its payload.
type Entry struct {
	Name  string
	Value value.Value
}

// Key resolves a name. Any name is valid.
func (p *Program) Key(name string) *Key {
	p.mu.Lock()
	defer p.mu.Unlock()
	k, ok := p.keys[name]
	if !ok {
		k = &Key{p, p.mod.resolve(name)}
		p.keys[name] = k
	}
	return k
}

// Name returns the key's name.
func (k *Key) Name() string { return k.name }

func (m *mod) resolve(name string) slot {
	if s, ok := m.slots[name]; ok {
		return *s
	}
	return slot{name: name, index: noSlot}
}

// Get reads a key. A closed agent's keys are nil.
func (a *Agent) Get(k *Key) value.Value {
	switch {
	case k == nil:
		return value.Value{}
	case a.cell(k) != nil:
		return a.self.Slots.Get(k.index)
	}
	return a.GetNamed(k.name)
}

// GetNamed is Get for a key that was not resolved.
func (a *Agent) GetNamed(name string) value.Value {
	if s, ok := a.program.mod.slots[name]; ok && !a.Closed() {
		return a.self.Slots.Get(s.index)
	}
	if a.more == nil {
		return value.Value{}
	}
	return a.more.keys[name]
}

// cell returns where a key lies, or nil if it has no slot in this agent.
func (a *Agent) cell(k *Key) *value.Cell {
	if k == nil || k.program != a.program || uint(k.index) >= uint(len(a.self.Slots.Cells)) {
		return nil
	}
	return &a.self.Slots.Cells[k.index]
}

// SetBool is Set, at its fastest when nothing changes.
func (a *Agent) SetBool(k *Key, b bool) {
	if cell := a.cell(k); cell == nil || !cell.HoldsBool(b) {
		a.Set(k, value.Bool(b))
	}
}

// SetNumber is Set, at its fastest when no fact reads the key or nothing changes.
func (a *Agent) SetNumber(k *Key, n float64) {
	switch cell := a.cell(k); {
	case cell != nil && !k.watched && !a.program.observed:
		cell.SetNumber(n)
	case cell == nil || !cell.Holds(value.Number(n)):
		a.Set(k, value.Number(n))
	}
}

// Set writes a key as the host, which may write inputs. A table becomes the agent's own.
func (a *Agent) Set(k *Key, v value.Value) {
	switch {
	case k == nil:
	case k.program == a.program:
		a.input(&k.slot, v)
	default:
		a.SetNamed(k.name, v)
	}
}

// SetNamed is Set for a key that was not resolved.
func (a *Agent) SetNamed(name string, v value.Value) {
	s := a.program.mod.resolve(name)
	a.input(&s, v)
}

func (a *Agent) input(s *slot, v value.Value) {
	if a.Closed() {
		return
	}
	if a.program.options.Journal != nil {
		a.writeInput(s.name, v)
	}
	if a.store(s, v) {
		a.stir()
		a.state.Wake()
	}
}

// store writes a key, and reports whether a fact may now read differently.
func (a *Agent) store(s *slot, v value.Value) (wakes bool) {
	switch {
	case s.index != noSlot:
		wakes = s.watched && !a.self.Slots.Get(s.index).Same(v)
		a.self.Slots.Set(s.index, v)
	case !v.IsNil():
		if a.extras().keys == nil {
			a.more.keys = map[string]value.Value{}
		}
		a.more.keys[s.name] = v
	case a.more != nil:
		delete(a.more.keys, s.name)
	}
	return wakes
}

// Blackboard returns the keys that are not nil, sorted. Tables are the agent's own.
func (a *Agent) Blackboard() []Entry {
	if a.Closed() {
		return nil
	}
	var entries []Entry
	for _, s := range a.program.mod.board {
		if v := a.self.Slots.Get(s.index); !v.IsNil() {
			entries = append(entries, Entry{s.name, v})
		}
	}
	entries = a.appendLooseKeys(entries)
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

// appendLooseKeys appends the keys that have no slot, in no order.
func (a *Agent) appendLooseKeys(entries []Entry) []Entry {
	if a.more != nil {
		for name, v := range a.more.keys {
			entries = append(entries, Entry{name, v})
		}
	}
	return entries
}

func inputWriteError(name string) error {
	return fmt.Errorf("bb.%s is an input, which only the game writes; use another key, or take it out of inputs", name)
}
