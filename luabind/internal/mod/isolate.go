package mod

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Instance is another run of a mod's files, for one isolated agent. Nothing in it is frozen or shared.
type Instance struct {
	Flat
	Env     *vm.Env
	modules []vm.Root
}

// NewInstance runs the files again, and drops what they print. tap may be nil.
func (m *Mod) NewInstance(binding *host.Binding, tap host.Tap) (*Instance, *problem.Error) {
	config := m.config
	config.Binding = binding
	script := newScript(m.Folder, config, nil)
	stack := newStack(script, config)
	stack.tap(tap)
	root, failure := stack.run(m.main)
	if failure != nil {
		return nil, failure
	}
	i := &Instance{Flat: flatten(root), Env: script.Env, modules: slices.Concat(script.Loader.Seal(), stack.sealMods())}
	if !slices.EqualFunc(i.Nodes, m.Sites, hasShapeOf) {
		return nil, &problem.Error{Code: codeRaised, File: root.File, Line: root.Line,
			Message: "the file gave another tree than when it was loaded; do not let the tree's shape depend on the game"}
	}
	return i, nil
}

// hasShapeOf reports whether n has a function wherever the site has one, and as many children.
func hasShapeOf(n *tree.Node, s *Site) bool {
	if n.Kind != s.Source.Kind || len(n.Children) != len(s.Children) || len(tree.List(n.Option("weights"))) != len(tree.List(s.Source.Option("weights"))) {
		return false
	}
	for _, part := range s.WithOperands() {
		if slices.ContainsFunc(part.functions(), func(f *Function) bool { return f.at.function(n) == nil }) {
			return false
		}
	}
	return true
}

// Function returns the instance's own version of a site's function.
func (i *Instance) Function(s *Site, f *Function) *value.Function {
	return f.at.function(i.Nodes[s.Index])
}

// AddTo counts all the memory that the instance keeps.
func (i *Instance) AddTo(sizer *vm.Sizer) {
	sizer.Add(i.Env.Globals.Value())
	sizer.Add(value.FromObject(i.Root))
	for _, module := range i.modules {
		sizer.Add(module.Value)
	}
}
