package luahost

import (
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// board is agent.bb, or a group's board. It writes as the game does, so inputs too.
type board struct {
	host    Host
	program *agent.Program
	keys    keys
}

// keys is where a board's values are.
type keys interface {
	Get(key string) value.Value
	Set(key string, v value.Value) error
	Board() []agent.Entry
}

type ownKeys struct{ agent *agent.Agent }

func (k ownKeys) Get(key string) value.Value { return k.agent.GetNamed(key) }
func (k ownKeys) Board() []agent.Entry       { return k.agent.Blackboard() }

func (k ownKeys) Set(key string, v value.Value) error {
	k.agent.SetNamed(key, v)
	return nil
}

// Shared returns the board of a group as a Host sees it.
func Shared(h Host, p *agent.Program, group string) value.Value {
	return value.FromObject(&board{h, p, p.Group(group)})
}

func (*board) String() string   { return "bb" }
func (*board) TypeName() string { return "blackboard" }

func (b *board) Index(t *vm.Thread, key value.Value) value.Value {
	refuseWorkers(t, b.program)
	return export(t, b.host, b.keys.Get(Name(t, key, "a blackboard key")))
}

func (b *board) SetIndex(t *vm.Thread, key, v value.Value) {
	refuseWorkers(t, b.program)
	name := Name(t, key, "a blackboard key")
	if b.keys.Get(name).IsNil() {
		t.Allocate(2 * value.FieldBytes)
	}
	t.RaiseIf(b.keys.Set(name, imported(t, b.host, v)))
}

func (b *board) Entries(t *vm.Thread) *value.Table {
	refuseWorkers(t, b.program)
	entries := b.keys.Board()
	Charge(t, len(entries), value.TableBytes+value.FieldBytes*len(entries))
	table := value.NewTable(0, len(entries))
	for _, e := range entries {
		table.SetString(e.Name, export(t, b.host, e.Value))
	}
	return table
}
