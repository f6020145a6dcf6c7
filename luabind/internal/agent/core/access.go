package core

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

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
	s, ok := w.program.mod.slots[name]
	if !ok {
		w.frame.Volatile = true
		return w.agent.GetNamed(name)
	}
	slots := &w.agent.self.Slots
	if !s.watched || slots.Cells[s.index].Mutable() {
		w.frame.Volatile = true
	}
	return slots.Get(s.index)
}

func (w *Worker) write(name string, v value.Value) error {
	s, ok := w.program.mod.slots[name]
	switch {
	case w.site.condition:
		return fmt.Errorf("a condition cannot write bb.%s, as it may be read at any time or not at all; write it in an action", name)
	case ok && s.input:
		return inputWriteError(name)
	case !ok:
		if s = (&slot{name: name, index: noSlot}); w.agent.GetNamed(name).IsNil() {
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
	if w.site.condition {
		return 0, errors.New("a condition cannot draw a random number, as it may be read at any time or not at all; use bt.chance, or draw in an action")
	}
	return w.agent.state.Random(), nil
}

// MemTable returns c.mem for a leaf that uses it as a whole table.
func (w *Worker) MemTable() *lua.LTable {
	if w.site.memFrom == w.site.memTo {
		if w.scratch == nil {
			w.scratch = sandbox.NewTable(0, 0)
		}
		return w.scratch
	}
	cell := &w.agent.self.Slots.Cells[w.site.memFrom]
	t, ok := cell.Value().Table()
	if !ok {
		t = sandbox.NewTable(0, 0)
		cell.Put(value.FromLua(t))
	}
	return t
}
