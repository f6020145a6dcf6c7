package core

import (
	"path"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// island is an isolated agent's own run of the mod's files. Nothing in it is frozen or shared.
type island struct {
	flatTree
	env     *sandbox.Env
	modules []sandbox.Root
	spoiled bool // it kept too much memory, and is replaced before the next update
}

// newIsland runs the files again, with a silent print. It is safe on TickAll's workers.
func (p *Program) newIsland(m *mod) (*island, *tape, error) {
	script := NewScript(m.folder, p.binding, p.options.Limits, nil)
	defer script.VM.Retire()
	crossings := p.newTape(script.caller)
	root, failure := runTree(script, path.Base(p.file))
	if failure != nil {
		return nil, nil, Errors{failure}
	}
	i := &island{flatTree: flatten(root), env: script.Env, modules: script.Loader.Seal()}
	if !slices.EqualFunc(i.nodes, m.nodes, sameShape) {
		return nil, nil, Errors{{Code: codeRaised, File: root.File, Line: root.Line,
			Message: "the file gave another tree than when it was loaded; do not let the tree's shape depend on the game"}}
	}
	return i, crossings, nil
}

func sameShape(a, b *tree.Node) bool {
	for _, option := range []string{"", "start", "stop"} {
		if (functionOf(a, option) == nil) != (functionOf(b, option) == nil) {
			return false
		}
	}
	return a.Kind == b.Kind && len(a.Children) == len(b.Children)
}

// isolate gives the agent a fresh island if the program isolates its agents.
func (a *Agent) isolate(m *mod) (*tape, error) {
	if !a.program.options.Isolate {
		return nil, nil
	}
	fresh, crossings, err := a.program.newIsland(m)
	if err == nil {
		a.extras().island = fresh
	}
	return crossings, err
}

func (i *island) addTo(sizer *sandbox.Sizer) {
	sizer.Add(i.env.Globals())
	sizer.Add(i.root)
	for _, module := range i.modules {
		sizer.Add(module.Value)
	}
}

// flattened returns the nodes and defaults whose functions and tables this agent uses.
func (a *Agent) flattened() *flatTree {
	if a.more != nil && a.more.island != nil {
		return &a.more.island.flatTree
	}
	return &a.program.mod.flatTree
}

func (a *Agent) nodeOf(s *Site) *tree.Node { return a.flattened().nodes[s.Index] }

func (a *Agent) functionOf(s *Site, f *function) *lua.LFunction {
	if a.more != nil && a.more.island != nil {
		return functionOf(a.nodeOf(s), f.option)
	}
	return f.lua
}
