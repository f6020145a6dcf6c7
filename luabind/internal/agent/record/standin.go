package record

import (
	"errors"
	"fmt"
	"strings"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// standIn plays the game's part from one step's log.
type standIn struct {
	binding    *host.Binding
	objects    map[string]value.Value
	agent      *agent.Agent
	log        []agent.LogEntry
	difference string
}

func newStandIn() *standIn {
	binding, _ := host.NewBinding(nil, nil) // nothing is listed, so nothing is refused
	return &standIn{binding: binding, objects: map[string]value.Value{}}
}

func (g *standIn) begin(a *agent.Agent, log []agent.LogEntry) {
	g.agent, g.log, g.difference = a, log, ""
}

// end says how the step differed from its log, or "".
func (g *standIn) end() string {
	if entry, ok := g.next(); ok {
		_ = g.differ("it did not use the game's %s, as it had", nameOf(entry))
	}
	return g.difference
}

func nameOf(entry agent.LogEntry) string {
	if entry.Kind == agent.LogAccess {
		return fmt.Sprintf("%q", entry.Name)
	}
	return "node"
}

func (g *standIn) differ(format string, args ...any) error {
	if g.difference == "" {
		g.difference = fmt.Sprintf(format, args...)
	}
	return errors.New("the recording has no answer for this")
}

// applyInputs sets the keys that the game set at this point.
func (g *standIn) applyInputs() {
	for ; len(g.log) > 0 && g.log[0].Kind == agent.LogInput; g.log = g.log[1:] {
		if entry := g.log[0]; g.agent != nil && len(entry.Values) == 1 {
			g.agent.SetNamed(entry.Name, entry.Values[0])
		}
	}
}

// next takes the next entry that is no input, and no mark of a service.
func (g *standIn) next() (agent.LogEntry, bool) {
	for g.applyInputs(); len(g.log) > 0; g.applyInputs() {
		entry := g.log[0]
		g.log = g.log[1:]
		if entry.Kind != agent.LogService {
			return entry, true
		}
	}
	return agent.LogEntry{}, false
}

func (g *standIn) access(op host.Op, name string) (agent.LogEntry, error) {
	entry, ok := g.next()
	switch {
	case !ok:
		return entry, g.differ("it used the game's %q, which it had not", name)
	case entry.Kind != agent.LogAccess || entry.Op != op || entry.Name != name:
		return entry, g.differ("it used the game's %q where it had used its %s", name, nameOf(entry))
	case g.agent != nil:
		g.agent.Recharge(entry.Charged)
	}
	switch {
	case entry.Limit != "":
		return entry, &vm.Error{Message: entry.Err, Limit: entry.Limit}
	case entry.Err != "":
		return entry, errors.New(entry.Err)
	}
	return entry, nil
}

func (g *standIn) function(name string) host.DynamicFunc {
	return func([]value.Value) ([]value.Value, error) {
		entry, err := g.access(host.OpCall, name)
		return entry.Values, err
	}
}

// service returns a stand-in for a service. Its answers come with the recorded updates, so it only sets
// the keys that the real one set.
func (g *standIn) service() agent.Service {
	called := func() {
		g.applyInputs()
		if len(g.log) > 0 && g.log[0].Kind == agent.LogService {
			g.log = g.log[1:]
		}
	}
	return agent.Service{Start: func(*agent.Request) { called() }, Cancel: func(*agent.Request, engine.Reason) { called() }}
}

func (g *standIn) nodeKind(kind mod.NodeKind) agent.NodeKind {
	return agent.StandIn(kind, g.runNode, func(c agent.NodeContext) { g.runNode(c) })
}

func (g *standIn) runNode(c agent.NodeContext) engine.Status {
	for {
		switch entry, _ := g.next(); entry.Kind {
		case agent.LogDraw:
			c.Random()
		case agent.LogTickChild:
			c.TickChild(entry.Number)
		case agent.LogHaltChild:
			c.HaltChild(entry.Number, entry.Reason)
		case agent.LogReturn:
			if entry.Err != "" {
				panic(entry.Err) // as the real node did
			}
			return engine.Status(entry.Number)
		default:
			_ = g.differ("it ran one of the game's nodes, which it had not")
			return engine.Failure
		}
	}
}

// Decode returns the one stand-in for a recorded object.
func (g *standIn) Decode(data []byte) (v value.Value, err error) {
	id := string(data)
	if g.objects[id].IsNil() {
		g.objects[id], err = g.binding.Import(&object{g, id})
	}
	return g.objects[id], err
}

// Encode undoes Decode.
func (*standIn) Encode(v value.Value) ([]byte, error) {
	if o, ok := v.GoValue().(*object); ok {
		return []byte(o.id), nil
	}
	return nil, errors.ErrUnsupported
}

// object is a host.Dynamic that answers from the log.
type object struct {
	game *standIn
	id   string
}

func (o *object) TypeName() string { return o.id[:max(0, strings.LastIndex(o.id, "#"))] }

func (o *object) Get(name string) (v value.Value, isMethod bool, err error) {
	entry, err := o.game.access(host.OpGet, name)
	if len(entry.Values) > 0 {
		v = entry.Values[0]
	}
	return v, entry.IsMethod, err
}

func (o *object) Set(name string, _ value.Value) error {
	_, err := o.game.access(host.OpSet, name)
	return err
}

func (o *object) Call(name string, args []value.Value) ([]value.Value, error) {
	return o.game.function(name)(args)
}
