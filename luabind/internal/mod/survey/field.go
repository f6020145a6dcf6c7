package survey

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

const maxIndexChain = 16

func (w *walk) index(object, key set, line int) set {
	w.escape(key)
	var result set
	for _, t := range object {
		result = w.union(result, w.indexThing(t, key, line))
	}
	return result
}

func (w *walk) indexThing(t thing, key set, line int) set {
	switch t.kind {
	case blackboard:
		if w.strings(&w.report.Reads, key, line) {
			w.report.ReadsAny = true
		}
		name, _ := key.constant().Text()
		return set{{kind: reading, key: name}}
	case shared:
		w.strings(&w.report.SharedReads, key, line)
		return only(reading)
	case agent:
		w.strings(&w.report.Members, key, line)
		name, _ := key.constant().Text()
		return set{{kind: reading, member: name}}
	case memory:
		w.useMemory(key)
	case context:
		return w.contextField(key.constant(), line)
	case known:
		var result set
		for _, k := range key {
			result = w.union(result, w.field(t.value, k.constant()))
		}
		return result
	}
	return set{{kind: anything, key: t.key, member: t.member}}
}

func (w *walk) useMemory(key set) {
	for _, t := range key {
		if name, ok := t.value.Text(); ok {
			w.mem[name] = true
		} else {
			w.report.MemEscapes = true
		}
	}
}

func (w *walk) contextField(key value.Value, line int) set {
	switch name, isName := key.Text(); name {
	case "mem":
		return only(memory)
	case "agent":
		return only(agent)
	case "args":
		return constant(w.args)
	case "shared":
		w.finding(&w.report.Context, name, line)
		return only(shared)
	case "id", "dt", "now", "kind", "group":
	default:
		w.report.MemEscapes = true
		if isName {
			w.finding(&w.report.Context, name, line)
		}
	}
	return only(anything)
}

// fixedTable returns v if it is a table whose fields count as constants.
func (w *walk) fixedTable(v value.Value) (*value.Table, bool) {
	t, ok := v.Table()
	return t, ok && (!w.frozen || t.Frozen())
}

// field returns what object[key] may be. The key None is unknown.
func (w *walk) field(object, key value.Value) set {
	if key.IsNone() {
		entries, ok := w.entries(object)
		if !ok {
			return only(anything)
		}
		result := constant(value.Value{})
		for _, entry := range entries {
			result = w.union(result, entry.at(1))
		}
		return result
	}
	for range maxIndexChain {
		t, ok := w.fixedTable(object)
		if !ok {
			break
		}
		if v := t.Get(key); !v.IsNil() || t.Metatable() == nil {
			return constant(v)
		}
		meta, ok := w.fixedTable(t.Metatable().Value())
		if !ok {
			break
		}
		object = meta.GetString("__index")
		if object.IsNil() {
			return constant(value.Value{})
		}
	}
	return only(anything)
}

// entries returns the keys and values of a small constant table that has no metatable.
func (w *walk) entries(v value.Value) ([]values, bool) {
	t, ok := w.fixedTable(v)
	if !ok || t.Metatable() != nil {
		return nil, false
	}
	entries, seen := w.tables[t]
	if !seen {
		entries = fewEntries(t)
		w.tables[t] = entries
	}
	w.left -= len(entries)
	return entries, entries != nil
}

func fewEntries(t *value.Table) []values {
	entries := []values{}
	for key, item := range t.All() {
		if len(entries) == maxChoices-1 {
			return nil
		}
		entries = append(entries, values{fixed: []set{constant(key), constant(item)}})
	}
	return entries
}

// store surveys object[key] = v, which is an update if it computes with the old value.
func (w *walk) store(object, key, v set, line int, isUpdate bool) {
	w.escape(key)
	w.acts = true
	w.noteChange(object, key, line)
	for _, t := range object {
		switch t.kind {
		case blackboard:
			if w.strings(&w.report.Writes, key, line) {
				w.report.WritesAny = true
			}
			w.noteWrite(key, line, isUpdate)
		case shared:
			if w.strings(&w.report.SharedWrites, key, line) {
				w.report.WritesAnyShared = true
			}
		case agent:
			w.strings(&w.report.Members, key, line)
			if name, ok := key.constant().Text(); ok {
				w.finding(&w.report.MemberWrites, name, line)
			}
		case memory:
			w.useMemory(key)
		case context:
			w.report.MemEscapes = true
		}
	}
	if w.allFrozen(object) && !mayHold(object, key, v) {
		name, ok := text(key.constant())
		if !ok {
			name = "a field"
		}
		w.finding(&w.report.FrozenWrites, name, line)
	}
}

// allFrozen reports whether s can only be a frozen table that takes no writes through a metatable.
func (w *walk) allFrozen(s set) bool {
	for _, t := range s {
		table, ok := t.value.Table()
		if !ok || !table.Frozen() {
			return false
		}
		if !vm.Metamethod(t.value, vm.EventNewIndex).IsNil() {
			return false
		}
	}
	return len(s) > 0
}

// mayHold reports whether object[key] is seen to be v already, so that storing it may do nothing.
// The __index of a class counts as that whatever v is: freezing has set it ahead.
func mayHold(object, key, v set) bool {
	return !key.constant().IsNone() && slices.ContainsFunc(object, func(t thing) bool {
		held := t.value.AsTable().Get(key.constant())
		return key.constant().RawEqual(vm.EventIndex) && held == t.value || v.constant().Same(held)
	})
}
