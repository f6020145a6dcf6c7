package agent

import (
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// Key is a blackboard key, resolved to its slot. It stays valid across reloads.
type Key struct {
	program *Program
	slot    mod.Slot // its Index is NoSlot if the tree does not mention it
}

// Entry is a named value: a blackboard key, or an event and its payload.
type Entry struct {
	Name  string
	Value value.Value
	// Bytes is what an event of a script counts against its receiver's memory. It is 0 for the game's.
	Bytes int
}

// Key resolves a name. Any name is valid.
func (p *Program) Key(name string) *Key {
	p.mu.Lock()
	defer p.mu.Unlock()
	k, ok := p.keys[name]
	if !ok {
		k = &Key{p, p.mod.Resolve(name)}
		p.keys[name] = k
	}
	return k
}

// Name returns the key's name.
func (k *Key) Name() string { return k.slot.Name }

// Get reads a key. A closed agent's keys are nil.
func (a *Agent) Get(k *Key) value.Value {
	switch {
	case k == nil:
		return value.Value{}
	case a.cell(k) != nil:
		return a.self.Slots.Get(k.slot.Index)
	}
	return a.GetNamed(k.slot.Name)
}

// Peek is Get for a caller that uses the value at once: a vector is borrowed from the agent.
func (a *Agent) Peek(k *Key) value.Value {
	if cell := a.cell(k); cell != nil {
		return *cell
	}
	return a.Get(k)
}

func (a *Agent) peek(slot int) value.Value { return a.self.Slots.Values[slot] }

// GetNamed is Get for a key that was not resolved.
func (a *Agent) GetNamed(name string) value.Value {
	if s, ok := a.program.mod.Slots[name]; ok && !a.Closed() {
		return a.self.Slots.Get(s.Index)
	}
	return a.looseKey(name)
}

// looseKey reads a key that has no slot.
func (a *Agent) looseKey(name string) value.Value {
	if a.extra == nil {
		return value.Value{}
	}
	return a.extra.keys[name]
}

// cell returns where a key lies, or nil if it has no slot in this agent.
func (a *Agent) cell(k *Key) *value.Value {
	if k == nil || k.program != a.program || uint(k.slot.Index) >= uint(len(a.self.Slots.Values)) {
		return nil
	}
	return &a.self.Slots.Values[k.slot.Index]
}

// SetBool is Set, at its fastest when nothing changes.
func (a *Agent) SetBool(k *Key, b bool) {
	if cell := a.cell(k); cell == nil || *cell != value.Bool(b) {
		a.Set(k, value.Bool(b))
	}
}

// SetNumber is Set, at its fastest when no fact reads the key or nothing changes.
func (a *Agent) SetNumber(k *Key, n float64) {
	switch cell := a.cell(k); {
	case cell != nil && !k.slot.Watched && !a.program.observed && cell.IsNumber():
		cell.SetFloat(n)
	case cell == nil || *cell != value.Number(n):
		a.Set(k, value.Number(n))
	}
}

// SetVec is Set, without an allocation.
func (a *Agent) SetVec(k *Key, v value.Vec) {
	cell := a.cell(k)
	if cell == nil || a.program.observed {
		a.Set(k, value.Vector(v))
		return
	}
	wakes := k.slot.Watched && !cell.Same(value.Borrow(&v))
	a.self.Slots.SetVec(k.slot.Index, v)
	if wakes {
		a.wakeForInput()
	}
}

// Set writes a key as the host, which may write inputs. A table becomes the agent's own.
func (a *Agent) Set(k *Key, v value.Value) {
	switch {
	case k == nil:
	case k.program == a.program:
		a.input(&k.slot, v)
	default:
		a.SetNamed(k.slot.Name, v)
	}
}

// SetNamed is Set for a key that was not resolved.
func (a *Agent) SetNamed(name string, v value.Value) {
	s := a.program.mod.Resolve(name)
	a.input(&s, v)
}

func (a *Agent) input(s *mod.Slot, v value.Value) {
	if a.Closed() {
		return
	}
	if a.program.options.Journal != nil {
		a.writeInput(s.Name, v)
	}
	if takesMemory(v) {
		a.noteGiven(s.Name, v)
	}
	if a.store(s, v) {
		a.wakeForInput()
	}
}

func (a *Agent) wakeForInput() {
	a.wakeAtNextTurn()
	a.tree.Wake()
}

// store writes a key, and reports whether a fact may now read differently.
func (s *state) store(slot *mod.Slot, v value.Value) (wakes bool) {
	switch {
	case slot.Index != mod.NoSlot:
		wakes = slot.Watched && !s.self.Slots.Values[slot.Index].Same(v)
		s.self.Slots.Set(slot.Index, v)
	case !v.IsNil():
		if s.extras().keys == nil {
			s.extra.keys = map[string]value.Value{}
		}
		s.extra.keys[slot.Name] = v.Keep()
	case s.extra != nil:
		delete(s.extra.keys, slot.Name)
	}
	return wakes
}

// Blackboard returns the keys that are not nil, sorted. Tables are the agent's own.
func (a *Agent) Blackboard() []Entry {
	if a.Closed() {
		return nil
	}
	var entries []Entry
	for _, s := range a.program.mod.Board {
		if v := a.self.Slots.Get(s.Index); !v.IsNil() {
			entries = append(entries, Entry{Name: s.Name, Value: v})
		}
	}
	entries = a.appendLooseKeys(entries)
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

// appendLooseKeys appends the keys that have no slot, in no order.
func (a *Agent) appendLooseKeys(entries []Entry) []Entry {
	if a.extra != nil {
		for name, v := range a.extra.keys {
			entries = append(entries, Entry{Name: name, Value: v})
		}
	}
	return entries
}
