package luatest

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/mod/source"
)

// Base is the tree that a mod's tests apply it to.
type Base struct {
	FS   fs.FS
	File string
	// Options have its Prefix, and stand-ins for the game's modules and nodes.
	Options agent.Options
}

// modsFor returns the mods for a t.agent: those of the whole run, and those that its `with` names.
func (s *suite) modsFor(with []string) ([]source.Mod, error) {
	var named []source.Mod
	for _, name := range with {
		name = path.Clean(name)
		beside, isBeside := strings.CutPrefix(name, "../")
		if !fs.ValidPath(beside) || isBeside && strings.Contains(beside, "/") {
			return nil, fmt.Errorf("with: %s is out of the test's reach; name a mod in the test's folder or beside it, or give it with --with", name)
		}
		if err := s.script.Folder.RefuseLinks(name); err != nil {
			return nil, fmt.Errorf("with: %w", err)
		}
		m, err := s.OpenMod(name)
		if err != nil {
			return nil, fmt.Errorf("with: %w", err)
		}
		named = append(named, m)
	}
	others := slices.DeleteFunc(slices.Clone(s.Mods), func(m source.Mod) bool {
		return slices.ContainsFunc(named, func(own source.Mod) bool { return own.Name == m.Name })
	})
	return append(others, named...), nil
}

// loadBase loads the tree that a test calls "base". The test's own modules come before the stand-ins.
func (s *suite) loadBase(options agent.Options) (*agent.Program, error) {
	base, err := s.Base()
	if err != nil {
		return nil, err
	}
	if base.Options.Modules != nil {
		maps.Copy(base.Options.Modules, options.Modules)
		options.Modules = base.Options.Modules
	}
	options.Prefix, options.Nodes, options.Inputs = base.Options.Prefix, base.Options.Nodes, base.Options.Inputs
	return agent.Load(base.FS, base.File, options)
}
