package agent

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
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
	if err := w.vm.Allocate(len(entries) * value.EntryBytes); err != nil {
		sandbox.Raise(L, err)
	}
	t := sandbox.NewTable(0, len(entries))
	for _, e := range entries {
		t.RawSetString(e.Name, e.Value.Lua())
	}
	return t
}

// newQuickContext makes a table that stands for c, in which the interpreter finds c.mem without calling
// Go. Other fields go on to contextObject. It serves the leaves whose c.mem has slots, as those only
// ever index c.
func newQuickContext() *lua.LTable {
	forwarding := func(index lua.LValue) *lua.LTable {
		t, meta := sandbox.NewTable(0, 1), sandbox.NewTable(0, 2)
		meta.RawSetString("__index", index)
		meta.RawSetString("__newindex", contextObject{})
		t.Metatable = meta
		return t
	}
	fields := forwarding(contextObject{})
	fields.RawSetString("mem", memoryObject{})
	return forwarding(fields) // which stays empty, so that every store is refused
}

func (contextObject) Index(L *lua.LState, key lua.LValue) lua.LValue {
	w, name := workerOf(L), tree.Text(key)
	switch name {
	case "mem":
		if w.site.Mem != nil {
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
	index, ok := w.site.Mem[tree.Text(key)]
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
