package survey

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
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
		name, _ := key.constant().(lua.LString)
		return set{{kind: reading, key: string(name)}}
	case agent:
		w.strings(&w.report.Members, key, line)
		return only(reading)
	case memory:
		w.useMemory(key)
	case context:
		return w.contextField(key.constant(), line)
	case known:
		var result set
		for _, k := range key {
			result = w.union(result, w.field(t.value, k.value))
		}
		return result
	}
	return set{{kind: anything, key: t.key}}
}

func (w *walk) useMemory(key set) {
	for _, t := range key {
		if name, ok := t.value.(lua.LString); ok {
			w.mem[string(name)] = true
		} else {
			w.report.MemEscapes = true
		}
	}
}

func (w *walk) contextField(key lua.LValue, line int) set {
	switch key {
	case lua.LString("mem"):
		return only(memory)
	case lua.LString("agent"):
		return only(agent)
	case lua.LString("args"):
		return constant(w.args)
	case lua.LString("id"), lua.LString("dt"), lua.LString("now"):
	default:
		w.report.MemEscapes = true
		if name, ok := key.(lua.LString); ok {
			w.finding(&w.report.Context, string(name), line)
		}
	}
	return only(anything)
}

// fixedTable returns v if it is a table whose fields count as constants.
func (w *walk) fixedTable(v lua.LValue) (*lua.LTable, bool) {
	t, ok := v.(*lua.LTable)
	return t, ok && (!w.frozen || w.env.IsFrozen(t))
}

// field returns what object[key] may be. A nil key is unknown.
func (w *walk) field(object, key lua.LValue) set {
	if key == nil {
		entries, ok := w.entries(object)
		if !ok {
			return only(anything)
		}
		result := constant(lua.LNil)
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
		if v := sandbox.Get(t, key); v != lua.LNil || sandbox.Metatable(t) == lua.LNil {
			return constant(v)
		}
		meta, ok := w.fixedTable(sandbox.Metatable(t))
		if !ok {
			break
		}
		object = meta.RawGetString("__index")
		if object == lua.LNil {
			return constant(lua.LNil)
		}
	}
	return only(anything)
}

// entries returns the keys and values of a small constant table that has no metatable.
func (w *walk) entries(v lua.LValue) ([]values, bool) {
	t, ok := w.fixedTable(v)
	if !ok || sandbox.Metatable(t) != lua.LNil {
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

func fewEntries(t *lua.LTable) []values {
	entries := []values{}
	for key, item := t.Next(lua.LNil); key != lua.LNil; key, item = t.Next(key) {
		if len(entries) == maxChoices-1 {
			return nil
		}
		entries = append(entries, values{fixed: []set{constant(key), constant(item)}})
	}
	return entries
}

// store surveys object[key] = ..., which is an update if it computes with the old value.
func (w *walk) store(object, key set, line int, isUpdate bool) {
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
		case agent:
			w.strings(&w.report.Members, key, line)
			if name, ok := key.constant().(lua.LString); ok {
				w.finding(&w.report.MemberWrites, string(name), line)
			}
		case memory:
			w.useMemory(key)
		case context:
			w.report.MemEscapes = true
		}
	}
	if w.allFrozen(object) {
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
		table, ok := t.value.(*lua.LTable)
		if !ok || !w.env.IsFrozen(table) {
			return false
		}
		if meta, ok := sandbox.Metatable(table).(*lua.LTable); ok && meta.RawGetString("__newindex") != lua.LNil {
			return false
		}
	}
	return len(s) > 0
}
