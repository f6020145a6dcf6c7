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

// Agent is a Host's handle on an agent: a value.Object with bb, id, now, host, kind, group, shared and send.
type Agent struct {
	Core *agent.Agent
	Host Host
	// Methods are those that it has besides send. Their own arguments start at 2.
	Methods map[string]Method

	bb *board // made when it is first read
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
		if a.bb == nil {
			a.bb = &board{a.Host, a.Core.Program(), ownKeys{a.Core}}
		}
		return value.FromObject(a.bb)
	case "kind":
		return value.String(a.accessible(t).Kind())
	case "group":
		return value.String(a.accessible(t).Group())
	case "shared":
		return Shared(a.Host, a.Core.Program(), a.accessible(t).Group())
	case "id":
		return value.Int(a.Core.ID())
	case "now":
		return value.Number(a.accessible(t).Now().Seconds())
	case "host":
		return export(t, a.Host, a.Core.Host())
	case "send":
		return a.bound(name, send)
	}
	method, ok := a.Methods[name]
	if !ok {
		names := slices.AppendSeq([]string{"bb", "id", "now", "host", "kind", "group", "shared", "send"}, maps.Keys(a.Methods))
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
	refuseWorkers(t, a.Core.Program())
	return a.Core
}

func refuseWorkers(t *vm.Thread, p *agent.Program) {
	if p.Concurrent() {
		t.Raisef("with several workers, a method or a module cannot use an agent; do that in update, or use --workers 1")
	}
}

func export(t *vm.Thread, h Host, v value.Value) value.Value {
	exported, err := h.Export(v)
	t.RaiseIf(err)
	return exported
}

func imported(t *vm.Thread, h Host, v value.Value) value.Value {
	imported, err := h.Import(v.Keep())
	t.RaiseIf(err)
	return imported
}

func send(t *vm.Thread, a *Agent, args vm.Args) value.Value {
	event := tree.Text(args.Get(2))
	if event == "" {
		t.Raise(Wrong(args.Get(2), "the event", "a name in quotes"))
	}
	payload := imported(t, a.Host, args.Get(3))
	if !a.Core.Closed() {
		t.RaiseIf(a.Core.Send(event, payload))
	}
	return value.None()
}

// Name returns an argument that must be a string, such as the name of a kind or a group.
func Name(t *vm.Thread, v value.Value, what string) string {
	name, ok := v.Text()
	if !ok {
		t.Raise(Wrong(v, what, "a string"))
	}
	return name
}

// Charge takes work that Go does from the calling script's budgets.
func Charge(t *vm.Thread, instructions, bytes int) {
	t.Spend(min(instructions, 1<<30/vm.StepsPerInstruction) * vm.StepsPerInstruction)
	t.Allocate(bytes)
}
