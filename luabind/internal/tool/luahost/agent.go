package luahost

import (
	"maps"
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Agent is a Host's handle on an agent: a value.Object with bb, id, now, host and send.
type Agent struct {
	Core *agent.Agent
	Host Host
	// Methods are those that it has besides send. Their own arguments start at 2.
	Methods map[string]Method
}

// Method is a method of an Agent.
type Method func(t *vm.Thread, a *Agent, args vm.Args) value.Value

// Value returns a as Lua sees it.
func (a *Agent) Value() value.Value { return value.FromObject(a) }

// String, TypeName, Index and SetIndex make an Agent an object.

func (*Agent) String() string   { return "agent" }
func (*Agent) TypeName() string { return "agent" }

func (a *Agent) Index(t *vm.Thread, key value.Value) value.Value {
	name := tree.Text(key)
	switch name {
	case "bb":
		return value.FromObject((*board)(a))
	case "id":
		return value.Int(a.Core.ID())
	case "now":
		return value.Number(a.accessible(t).Now().Seconds())
	case "host":
		return a.export(t, a.Core.Host())
	case "send":
		return a.bound(name, send)
	}
	method, ok := a.Methods[name]
	if !ok {
		names := slices.AppendSeq([]string{"bb", "id", "now", "host", "send"}, maps.Keys(a.Methods))
		t.Raisef("an agent has no field %s%s", value.Describe(key), suggest.Hint(name, names))
	}
	return a.bound(name, method)
}

func (*Agent) SetIndex(t *vm.Thread, key, _ value.Value) {
	t.Raisef("the field %s of an agent cannot be set; a blackboard key is a field of agent.bb", value.Describe(key))
}

func (a *Agent) bound(name string, method Method) value.Value {
	return vm.NewNative("agent."+name, func(t *vm.Thread, args vm.Args) value.Value {
		self, ok := args.Get(1).Object().(*Agent)
		if !ok {
			t.Raisef("call it with a colon, as in agent:%s(...)", name)
		}
		return method(t, self, args)
	})
}

// accessible returns the agent, unless another worker may be updating it.
func (a *Agent) accessible(t *vm.Thread) *agent.Agent {
	if a.Core.Program().Concurrent() {
		t.Raisef("with several workers, a method or a module cannot use an agent; do that in update, or use --workers 1")
	}
	return a.Core
}

func (a *Agent) export(t *vm.Thread, v value.Value) value.Value {
	exported, err := a.Host.Export(v)
	t.RaiseIf(err)
	return exported
}

func (a *Agent) imported(t *vm.Thread, v value.Value) value.Value {
	imported, err := a.Host.Import(v.Keep())
	t.RaiseIf(err)
	return imported
}

func send(t *vm.Thread, a *Agent, args vm.Args) value.Value {
	event := tree.Text(args.Get(2))
	if event == "" {
		t.Raise(Wrong(args.Get(2), "the event", "a name in quotes"))
	}
	payload := a.imported(t, args.Get(3))
	if !a.Core.Closed() {
		t.RaiseIf(a.Core.Send(event, payload))
	}
	return value.None()
}

// board is agent.bb. It writes as the game does, so inputs too.
type board Agent

func (b *board) agent() *Agent { return (*Agent)(b) }

func (*board) String() string   { return "bb" }
func (*board) TypeName() string { return "blackboard" }

func (b *board) Index(t *vm.Thread, key value.Value) value.Value {
	return b.agent().export(t, b.agent().accessible(t).GetNamed(keyName(t, key)))
}

func (b *board) SetIndex(t *vm.Thread, key, v value.Value) {
	name, a := keyName(t, key), b.agent().accessible(t)
	if a.GetNamed(name).IsNil() {
		t.Allocate(2 * value.FieldBytes)
	}
	a.SetNamed(name, b.agent().imported(t, v))
}

func (b *board) Entries(t *vm.Thread) *value.Table {
	entries := b.agent().accessible(t).Blackboard()
	Charge(t, len(entries), value.TableBytes+value.FieldBytes*len(entries))
	table := value.NewTable(0, len(entries))
	for _, e := range entries {
		table.SetString(e.Name, b.agent().export(t, e.Value))
	}
	return table
}

func keyName(t *vm.Thread, key value.Value) string {
	name, ok := key.Text()
	if !ok {
		t.Raise(Wrong(key, "a blackboard key", "a string"))
	}
	return name
}

// Charge takes work that Go does from the calling script's budgets.
func Charge(t *vm.Thread, instructions, bytes int) {
	t.Spend(min(instructions, 1<<30/vm.StepsPerInstruction) * vm.StepsPerInstruction)
	t.Allocate(bytes)
}
