package agent

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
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

// GetNamed is Get for a key that was not resolved.
func (a *Agent) GetNamed(name string) value.Value {
	if s, ok := a.program.mod.Slots[name]; ok && !a.Closed() {
		return a.self.Slots.Get(s.Index)
	}
	if a.extra == nil {
		return value.Value{}
	}
	return a.extra.keys[name]
}

// cell returns where a key lies, or nil if it has no slot in this agent.
func (a *Agent) cell(k *Key) *value.Cell {
	if k == nil || k.program != a.program || uint(k.slot.Index) >= uint(len(a.self.Slots.Cells)) {
		return nil
	}
	return &a.self.Slots.Cells[k.slot.Index]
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
	case cell != nil && !k.slot.Watched && !a.program.observed:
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
	if a.store(s, v) {
		a.wakeAtNextTurn()
		a.tree.Wake()
	}
}

// store writes a key, and reports whether a fact may now read differently.
func (a *Agent) store(s *mod.Slot, v value.Value) (wakes bool) {
	switch {
	case s.Index != mod.NoSlot:
		wakes = s.Watched && !a.self.Slots.Get(s.Index).Same(v)
		a.self.Slots.Set(s.Index, v)
	case !v.IsNil():
		if a.extras().keys == nil {
			a.extra.keys = map[string]value.Value{}
		}
		a.extra.keys[s.Name] = v
	case a.extra != nil:
		delete(a.extra.keys, s.Name)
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
			entries = append(entries, Entry{s.Name, v})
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
			entries = append(entries, Entry{name, v})
		}
	}
	return entries
}

func keyError(key lua.LValue) error {
	return fmt.Errorf("a blackboard key is a string, but this one is %s; keep a table in the blackboard for other keys", value.Describe(key))
}

// Get reads bb[key] for a compiled leaf.
func (w *Worker) Get(key value.Value) (value.Value, error) {
	name, ok := key.Text()
	if !ok {
		return value.Value{}, keyError(key.Lua())
	}
	return w.read(name), nil
}

// Set writes bb[key] for a compiled leaf.
func (w *Worker) Set(key, v value.Value) error {
	name, ok := key.Text()
	if !ok {
		return keyError(key.Lua())
	}
	return w.write(name, v)
}

func (w *Worker) read(name string) value.Value {
	s, ok := w.program.mod.Slots[name]
	if !ok {
		w.frame.Volatile = true
		return w.agent.GetNamed(name)
	}
	slots := &w.agent.self.Slots
	if !s.Watched || slots.Cells[s.Index].Mutable() {
		w.frame.Volatile = true
	}
	return slots.Get(s.Index)
}

func (w *Worker) write(name string, v value.Value) error {
	s, ok := w.program.mod.Slots[name]
	switch {
	case w.site.IsCondition:
		return fmt.Errorf("%s cannot write bb.%s, as it may be read at any time or not at all; write it in an action", w.site.ReaderName(), name)
	case ok && s.Input:
		return mod.InputWriteError(name)
	case !ok:
		s = &mod.Slot{Name: name, Index: mod.NoSlot}
		if w.agent.GetNamed(name).IsNil() {
			if err := w.vm.Allocate(looseKeyBytes); err != nil {
				return err
			}
		}
	}
	if w.agent.store(s, v) {
		w.frame.Dirty = true
	}
	return nil
}

// Draw is the agent's next random number.
func (w *Worker) Draw() (float64, error) {
	if w.site.IsCondition {
		return 0, fmt.Errorf("%s cannot draw a random number, as it may be read at any time or not at all; use bt.chance, or draw in an action", w.site.ReaderName())
	}
	return w.agent.tree.Random(), nil
}

// MemTable returns c.mem for a leaf that uses it as a whole table.
func (w *Worker) MemTable() *lua.LTable {
	if w.site.MemFrom == w.site.MemTo {
		if w.scratch == nil {
			w.scratch = sandbox.NewTable(0, 0)
		}
		return w.scratch
	}
	cell := &w.agent.self.Slots.Cells[w.site.MemFrom]
	t, ok := cell.Value().Table()
	if !ok {
		t = sandbox.NewTable(0, 0)
		cell.Put(value.FromLua(t))
	}
	return t
}
