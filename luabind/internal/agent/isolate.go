package agent

import (
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// isolatedState is an isolated agent's own run of the mod's files.
type isolatedState struct {
	*mod.Instance
	overLimit bool // it kept too much memory, and is replaced before the next update
}

// newIsolatedState runs the files again. It is safe on TickAll's workers.
func (p *Program) newIsolatedState(m *loadedMod) (*isolatedState, *hostLog, error) {
	log, tap := p.newLoadLog()
	instance, failure := m.NewInstance(p.binding, tap)
	if failure != nil {
		return nil, nil, problem.List{failure}
	}
	return &isolatedState{Instance: instance}, log, nil
}

// isolate gives the agent a fresh isolated state if the program isolates its agents.
func (a *Agent) isolate(m *loadedMod) (*hostLog, error) {
	if !a.program.options.Isolate {
		return nil, nil
	}
	fresh, log, err := a.program.newIsolatedState(m)
	if err == nil {
		a.extras().isolated = fresh
	}
	return log, err
}

// flattened returns the nodes and defaults whose functions and tables this agent uses.
func (a *Agent) flattened() *mod.Flat {
	if a.extra != nil && a.extra.isolated != nil {
		return &a.extra.isolated.Flat
	}
	return &a.program.mod.Flat
}

func (a *Agent) nodeOf(s *mod.Site) *tree.Node { return a.flattened().Nodes[s.Index] }

// entryOf returns how to call the running agent's version of a function. It is valid until the next call.
func (w *Worker) entryOf(s *mod.Site, f *mod.Function) *vm.Entry {
	if extra := w.agent.extra; extra != nil && extra.isolated != nil {
		return w.isolatedEntry(s, f)
	}
	return f.Entry
}

func (w *Worker) isolatedEntry(s *mod.Site, f *mod.Function) *vm.Entry {
	w.entry = *f.Entry
	w.entry.Function = w.agent.extra.isolated.Function(s, f).Value()
	return &w.entry
}
