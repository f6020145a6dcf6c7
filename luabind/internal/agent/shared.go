package agent

import (
	"maps"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// board is a group's c.shared, and all of a group that a rollback replaces.
type board struct {
	slots value.Slots
	keys  map[string]value.Value // those that have no slot

	// The audit's counts, as an agent has them. unspread is what the members have allocated since they
	// were last all audited.
	allocated int
	unspread  int64
	given     map[string]int
}

// reset gives the board the mod's defaults.
func (b *board) reset(m *loadedMod) {
	values := resized(b.slots.Values, len(m.SharedBoard))
	clear(values)
	*b = board{slots: value.Slots{Values: values}}
	copier := vm.Copier{Literal: true}
	for _, field := range m.SharedDefaults {
		b.set(m, field.Name, copier.Copy(field.Value))
	}
}

func (b *board) get(m *loadedMod, key string) value.Value {
	if s, ok := m.SharedSlots[key]; ok {
		return b.slots.Get(s.Index)
	}
	return b.keys[key]
}

// slotBit stands for a watched slot in vm.Thread.SharedRead and SharedChanged.
func slotBit(s *mod.Slot) uint64 { return 1 << (s.Index % 64) }

// set writes a key, and returns its bit if a fact may now read differently.
func (b *board) set(m *loadedMod, key string, v value.Value) (changed uint64) {
	s, hasSlot := m.SharedSlots[key]
	switch {
	case hasSlot:
		if s.Watched && !b.slots.Values[s.Index].Same(v) {
			changed = slotBit(s)
		}
		b.slots.Set(s.Index, v)
	case v.IsNil():
		delete(b.keys, key)
	case b.keys == nil:
		b.keys = map[string]value.Value{key: v.Keep()}
	default:
		b.keys[key] = v.Keep()
	}
	return changed
}

// entries returns the keys that are not nil, sorted.
func (b *board) entries(m *loadedMod) (entries []Entry) {
	for _, s := range m.SharedBoard {
		if v := b.slots.Get(s.Index); !v.IsNil() {
			entries = append(entries, Entry{Name: s.Name, Value: v})
		}
	}
	for name, v := range b.keys {
		entries = append(entries, Entry{Name: name, Value: v})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

func (b *board) copyFrom(from *board, c *stateCopier) {
	if b.slots.CopyFrom(&from.slots) {
		for i, v := range b.slots.Values {
			b.slots.Values[i] = c.copy(v)
		}
	}
	b.allocated, b.unspread = from.allocated, from.unspread
	copyMap(&b.given, from.given)
	copyMap(&b.keys, from.keys)
	for name, v := range b.keys {
		b.keys[name] = c.copy(v)
	}
}

func (b *board) noteGiven(m *loadedMod, key string, v value.Value) {
	if b.given == nil {
		b.given = map[string]int{}
	}
	b.given[key] = sizeOf(m, v)
}

// chargeGroup counts what a bound agent has allocated against its group, and returns the error of an
// audit. A member can also come to keep what another has allocated. So all are audited, each time that
// they have together allocated half of what they may all keep.
func (w *Worker) chargeGroup(g *group, allocated int) *vm.Error {
	b, limit := &g.board, w.program.options.Limits.RetainedBytes
	b.unspread += int64(allocated)
	if b.unspread >= int64(g.size)*int64(limit/auditShare) {
		b.unspread = 0
		_, bound := g.list(w.program)
		for _, a := range bound {
			if a != w.agent {
				a.extra.allocated = limit / auditShare
				a.wakeForInput()
			}
		}
	}
	b.allocated += allocated
	if b.allocated < limit/auditShare {
		return nil
	}
	b.allocated = 0
	uses, total := w.sharedUses(b)
	return w.trim("the group", uses, total)
}

func (w *Worker) sharedUses(b *board) (uses []memoryUse, total int64) {
	m := w.program.mod
	c, overhead := census{sizer: vm.NewSizer(m.Env)}, 0
	addKey := func(name string) {
		b.set(m, name, c.sizer.Add(b.get(m, name)))
		c.add("c.shared."+name, b.given[name], func() {
			var fresh board
			fresh.reset(m)
			delete(b.given, name)
			w.thread.SharedChanged |= b.set(m, name, fresh.get(m, name))
		})
	}
	for _, name := range slices.Sorted(maps.Keys(b.given)) {
		total -= int64(b.given[name])
		addKey(name)
	}
	for _, s := range m.SharedBoard {
		if b.given[s.Name] == 0 {
			addKey(s.Name)
		}
	}
	for name, v := range b.keys {
		if b.given[name] == 0 {
			overhead += looseKeyBytes
			c.sizer.Add(value.String(name))
			b.keys[name] = c.sizer.Add(v)
		}
	}
	c.add("the keys of c.shared that it made up while running", -overhead, func() {
		maps.DeleteFunc(b.keys, func(name string, _ value.Value) bool { return b.given[name] == 0 })
	})
	return c.uses, total + int64(c.counted) + int64(overhead)
}

// sharedObject is c.shared, and otherShared is that of a tree that is not compiled.
type (
	sharedObject struct{}
	otherShared  struct{ sharedObject }
)

var compiledShared, interpretedShared = value.FromObject(sharedObject{}), value.FromObject(otherShared{})

func (sharedObject) String() string   { return "c.shared" }
func (sharedObject) TypeName() string { return "blackboard" }

// boardOf returns the board of the running agent's group, or raises.
func boardOf(t *vm.Thread) (*board, *loadedMod) {
	w := workerOf(t)
	if t.Shared == nil {
		t.Raise(mod.ErrNoShared)
	}
	return &w.agent.group().board, w.program.mod
}

func (sharedObject) Index(t *vm.Thread, key value.Value) value.Value {
	b, m := boardOf(t)
	name := keyName(t, key)
	s, hasSlot := m.SharedSlots[name]
	if !hasSlot {
		t.Volatile = true
		return b.keys[name]
	}
	v := b.slots.Values[s.Index]
	if s.Watched {
		t.SharedRead |= slotBit(s)
	}
	if !s.Watched || v.Mutable() {
		t.Volatile = true
	}
	if vec, ok := v.Vec(); ok {
		return t.Vec(vec)
	}
	return v
}

func (sharedObject) SetIndex(t *vm.Thread, key, v value.Value) {
	b, m := boardOf(t)
	name := keyName(t, key)
	if site := workerOf(t).site; site.IsCondition {
		t.Raisef("%s cannot write c.shared.%s, as it may be read at any time or not at all; write it in an action", site.ReaderName(), name)
	}
	switch s := m.SharedSlots[name]; {
	case s == nil && b.keys[name].IsNil():
		t.Allocate(looseKeyBytes)
	case s != nil && s.Watched:
		t.ChargeText(v) // it is compared with the old value
	}
	t.SharedChanged |= b.set(m, name, v)
}

func (sharedObject) Entries(t *vm.Thread) *value.Table {
	b, m := boardOf(t)
	return tableOf(t, b.entries(m), len(m.SharedBoard))
}
