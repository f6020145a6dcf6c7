package agent

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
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
	var log *hostLog
	instance, failure := m.NewInstance(func(caller *host.Caller) { log = p.newHostLog(caller) })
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

func (a *Agent) functionOf(s *mod.Site, f *mod.Function) *lua.LFunction {
	if a.extra != nil && a.extra.isolated != nil {
		return a.extra.isolated.Function(s, f)
	}
	return f.Lua
}
