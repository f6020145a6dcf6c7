package agent

import (
	"fmt"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// machine keeps the state of a bt.states in its blackboard key.
type machine struct {
	site   *mod.Site
	names  []string
	values map[string]value.Value // each name, made once
}

func newMachine(s *mod.Site) *machine {
	m := &machine{site: s, values: map[string]value.Value{}}
	for _, child := range s.Children {
		if child.Kind == tree.KindState {
			m.names = append(m.names, child.Name)
			m.values[child.Name] = value.String(child.Name)
		}
	}
	return m
}

func (m *machine) node(children []node) node {
	return engine.StateMachine("states", m.get, m.set, children...)
}

func (m *machine) get(_ context, w *Worker) (string, engine.Reading) {
	v := w.agent.peek(m.site.Into.Index)
	if v.IsNil() {
		return "", engine.False | engine.Stable
	}
	if v.IsLongText() && !w.payForText(m.site, v, false) {
		return "", engine.Broken
	}
	name, _ := v.Text()
	if _, ok := m.values[name]; !ok {
		w.fail(m.site, m.noSuchState(v), false)
		return "", engine.Broken
	}
	if w.agent.hasFaults() {
		w.clearFault(m.site)
	}
	return name, engine.True | engine.Stable
}

func (m *machine) noSuchState(v value.Value) *vm.Error {
	name, _ := v.Text()
	fix := suggest.Hint(name, m.names)
	if fix == "" {
		fix = "; set it to the name of a bt.state, or to nil for the first"
	}
	return &vm.Error{Message: fmt.Sprintf("bt.states: bb.%s is %s, which is no state%s", m.site.Into.Name, value.Describe(v), fix)}
}

func (m *machine) set(_ context, w *Worker, state string) { w.storeInto(m.site, m.values[state]) }
