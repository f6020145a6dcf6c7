package luahost

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Agent is a Host's handle on an agent: a sandbox object with bb, id, now, host and send.
type Agent struct {
	Core *agent.Agent
	Host Host
	// Methods are those that it has besides send. Their own arguments start at 2.
	Methods map[string]Method
}

// Method is a method of an Agent.
type Method func(L *lua.LState, a *Agent) (results int)

// String, Type, TypeName, Index and SetIndex make an Agent a sandbox object.

func (*Agent) String() string       { return "agent" }
func (*Agent) Type() lua.LValueType { return lua.LTUserData }
func (*Agent) TypeName() string     { return "agent" }

func (a *Agent) Index(L *lua.LState, key lua.LValue) lua.LValue {
	name := tree.Text(key)
	switch name {
	case "bb":
		return board{a}
	case "id":
		return lua.LNumber(a.Core.ID())
	case "now":
		return lua.LNumber(a.accessible(L).Now().Seconds())
	case "host":
		return a.export(L, a.Core.Host())
	case "send":
		return a.bound(name, send)
	}
	method, ok := a.Methods[name]
	if !ok {
		names := slices.AppendSeq([]string{"bb", "id", "now", "host", "send"}, maps.Keys(a.Methods))
		sandbox.Raisef(L, "an agent has no field %s%s", value.Describe(key), suggest.Hint(name, names))
	}
	return a.bound(name, method)
}

func (*Agent) SetIndex(L *lua.LState, key, _ lua.LValue) {
	sandbox.Raisef(L, "the field %s of an agent cannot be set; a blackboard key is a field of agent.bb", value.Describe(key))
}

func (a *Agent) bound(name string, method Method) *lua.LFunction {
	return tree.GoFunction(func(L *lua.LState) int {
		self, ok := L.Get(1).(*Agent)
		if !ok {
			sandbox.Raisef(L, "call it with a colon, as in agent:%s(...)", name)
		}
		return method(L, self)
	})
}

// accessible returns the agent, unless another worker may be updating it.
func (a *Agent) accessible(L *lua.LState) *agent.Agent {
	if a.Core.Program().Concurrent() {
		sandbox.Raisef(L, "with several workers, a method or a module cannot use an agent; do that in update, or use --workers 1")
	}
	return a.Core
}

func (a *Agent) export(L *lua.LState, v value.Value) lua.LValue {
	exported, err := a.Host.Export(v)
	Must(L, err)
	return exported
}

func (a *Agent) imported(L *lua.LState, v lua.LValue) value.Value {
	imported, err := a.Host.Import(v)
	Must(L, err)
	return imported
}

func send(L *lua.LState, a *Agent) int {
	event := tree.Text(L.Get(2))
	if event == "" {
		sandbox.Raise(L, Wrong(L.Get(2), "the event", "a name in quotes"))
	}
	payload := a.imported(L, L.Get(3))
	if !a.Core.Closed() {
		Must(L, a.Core.Send(event, payload))
	}
	return 0
}

// board is agent.bb. It writes as the game does, so inputs too.
type board struct{ agent *Agent }

func (board) String() string       { return "bb" }
func (board) Type() lua.LValueType { return lua.LTUserData }
func (board) TypeName() string     { return "blackboard" }

func (b board) Index(L *lua.LState, key lua.LValue) lua.LValue {
	return b.agent.export(L, b.agent.accessible(L).GetNamed(keyName(L, key)))
}

func (b board) SetIndex(L *lua.LState, key, v lua.LValue) {
	name, a := keyName(L, key), b.agent.accessible(L)
	if a.GetNamed(name).IsNil() {
		Charge(L, 0, 2*entryBytes)
	}
	a.SetNamed(name, b.agent.imported(L, v))
}

func (b board) Entries(L *lua.LState) *lua.LTable {
	entries := b.agent.accessible(L).Blackboard()
	Charge(L, len(entries), tableBytes+entryBytes*len(entries))
	t := sandbox.NewTable(0, len(entries))
	for _, e := range entries {
		sandbox.Set(t, lua.LString(e.Name), b.agent.export(L, e.Value))
	}
	return t
}

func keyName(L *lua.LState, key lua.LValue) string {
	name, ok := key.(lua.LString)
	if !ok {
		sandbox.Raise(L, Wrong(key, "a blackboard key", "a string"))
	}
	return string(name)
}

// Charge takes work that Go does from the calling script's budgets.
func Charge(L *lua.LState, instructions, bytes int) {
	vm := sandbox.From(L)
	if err := vm.Spend(instructions); err != nil {
		sandbox.Raise(L, err)
	}
	if err := vm.Allocate(bytes); err != nil {
		sandbox.Raise(L, err)
	}
}
