package core

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/sandbox"
	"github.com/btlua/btlua/luabind/internal/suggest"
	"github.com/btlua/btlua/luabind/internal/tree"
	"github.com/btlua/btlua/luabind/internal/value"
)

// The interpreter's bb, c and c.mem hold nothing: each finds the running leaf through its VM.
type (
	boardObject   struct{}
	contextObject struct{}
	memoryObject  struct{}
)

func (boardObject) String() string   { return "bb" }
func (contextObject) String() string { return "c" }
func (memoryObject) String() string  { return "c.mem" }

func (boardObject) TypeName() string   { return "blackboard" }
func (contextObject) TypeName() string { return "context" }
func (memoryObject) TypeName() string  { return "c.mem" }

func (boardObject) Type() lua.LValueType   { return lua.LTUserData }
func (contextObject) Type() lua.LValueType { return lua.LTUserData }
func (memoryObject) Type() lua.LValueType  { return lua.LTUserData }

func workerOf(L *lua.LState) *Worker {
	w, ok := sandbox.From(L).Hooks.(*Worker)
	if !ok {
		sandbox.Raisef(L, "bb and c work only while their leaf runs")
	}
	return w
}

func (boardObject) Index(L *lua.LState, key lua.LValue) lua.LValue {
	name, ok := key.(lua.LString)
	if !ok {
		sandbox.Raise(L, keyError(key))
	}
	return workerOf(L).read(string(name)).Lua()
}

func (boardObject) SetIndex(L *lua.LState, key, v lua.LValue) {
	name, ok := key.(lua.LString)
	if !ok {
		sandbox.Raise(L, keyError(key))
	}
	raiseIf(L, workerOf(L).write(string(name), value.FromLua(v)))
}

func (boardObject) Entries(L *lua.LState) *lua.LTable {
	w := workerOf(L)
	w.frame.Volatile = true
	entries := w.agent.Blackboard()
	if err := w.vm.Allocate(len(entries) * entryBytes); err != nil {
		sandbox.Raise(L, err)
	}
	t := sandbox.NewTable(0, len(entries))
	for _, e := range entries {
		t.RawSetString(e.Name, e.Value.Lua())
	}
	return t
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

func (contextObject) Index(L *lua.LState, key lua.LValue) lua.LValue {
	w, name := workerOf(L), tree.Text(key)
	switch name {
	case "mem":
		if w.site.mem != nil {
			return memoryObject{}
		}
		return w.MemTable()
	case "args":
		return w.agent.nodeOf(w.site).Option("args")
	case "id":
		return lua.LNumber(w.agent.ID())
	}
	w.frame.Volatile = true
	switch name {
	case "agent":
		return w.agent.Host().Lua()
	case "dt":
		return lua.LNumber(w.frame.Dt.Seconds())
	case "now":
		return lua.LNumber(w.frame.Now.Seconds())
	}
	waiter, ok := waiters[name]
	if !ok {
		sandbox.Raisef(L, "c has no field %s%s", value.Describe(key),
			suggest.Hint(name, []string{"mem", "args", "id", "agent", "dt", "now", "wait", "yield", "wait_for", "request"}))
	}
	if w.site.Kind != "task" {
		sandbox.Raisef(L, "c:%s works only in a task; wrap the function in bt.task { ... }, or return bt.RUNNING", name)
	}
	return waiter
}

func (contextObject) SetIndex(L *lua.LState, key, _ lua.LValue) {
	sandbox.Raisef(L, "the field %s of c cannot be set; keep the value in a field of c.mem", value.Describe(key))
}

func memorySlot(L *lua.LState, key lua.LValue) (*value.Slots, int) {
	w := workerOf(L)
	index, ok := w.site.mem[tree.Text(key)]
	if !ok {
		sandbox.Raisef(L, "this c.mem belongs to another leaf, and works only while that runs")
	}
	return &w.agent.self.Slots, index
}

func (memoryObject) Index(L *lua.LState, key lua.LValue) lua.LValue {
	slots, index := memorySlot(L, key)
	return slots.Get(index).Lua()
}

func (memoryObject) SetIndex(L *lua.LState, key, v lua.LValue) {
	slots, index := memorySlot(L, key)
	slots.Set(index, value.FromLua(v))
}
