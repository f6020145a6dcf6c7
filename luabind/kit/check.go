package kit

import (
	"path/filepath"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/tool/check"
	"github.com/btlua/btlua/luabind/internal/tool/files"
	"github.com/btlua/btlua/luabind/internal/tool/game"
	"github.com/btlua/btlua/luabind/internal/tool/world"
)

// CheckOptions configure Check.
type CheckOptions struct {
	// Game is the file that Describe wrote. The default is btlua-game.json in the mod's folder.
	Game string
	// World is the stand-in world, whose modules serve if there is no description of the game.
	// The default is NAME.world.lua beside NAME.lua.
	World string
	// JSON writes the whole report to Stdout as one JSON object.
	JSON bool
	// Source may be nil. With mods, the report also lists who changed what, and their conflicts.
	Source *Source
}

// Check reports all problems of the tree in a Lua file, and its contract. It returns ErrFailed if
// there are problems.
func Check(path string, options CheckOptions, out Output) error {
	return out.checked(func(out Output) error { return checkMod(path, options, out) })
}

func checkMod(path string, options CheckOptions, out Output) error {
	mod, err := modWithoutGame(options.Source, path, options.Game, options.World)
	if err != nil {
		return err
	}
	report, err := check.Check(mod)
	if err != nil {
		return err
	}
	if options.JSON {
		err = words.WriteJSON(out.Stdout, report)
	} else {
		report.Write(out.Stdout, out.Stderr)
	}
	if err == nil && len(report.Problems) > 0 {
		return ErrFailed
	}
	return err
}

// modWithoutGame finds what a mod needs in order to load without its game.
func modWithoutGame(from *Source, path, description, worldPath string) (check.Mod, error) {
	root := from.root()
	at := root.Locate(path)
	mods, err := from.mods()
	if err != nil {
		return check.Mod{}, err
	}
	mod := check.Mod{FS: root.Folder(at.Dir), File: at.File, Options: agent.Options{Prefix: at.Prefix, Mods: mods}}
	if description == "" {
		beside := filepath.Join(at.Dir, game.DescriptionFile)
		if info, err := root.Stat(beside); err == nil && source.IsPlainFile(info.Mode()) {
			description = beside
		}
	}
	if description == "" {
		return withWorld(mod, root, at.Path(), worldPath)
	}
	data, err := readAtMost(root, description, game.MaxBytes)
	if err != nil {
		return mod, err
	}
	mod.Game, err = game.Parse(description, data)
	if err != nil {
		return mod, err
	}
	mod.Options = mod.Game.Options()
	mod.Options.Prefix, mod.Options.Mods = at.Prefix, mods
	return mod, nil
}

// withWorld gives a mod the modules of a world. The world beside the tree is left alone unless the
// mod lacks a module, so that its own errors cannot hide the mod's.
func withWorld(mod check.Mod, root files.Root, treePath, worldPath string) (check.Mod, error) {
	if worldPath == "" {
		worldPath = world.Beside(root, treePath)
		if worldPath == "" || !mod.LacksModule() {
			return mod, nil
		}
	}
	w, err := world.Load(root, worldPath, treePath, nil)
	if err == nil {
		mod.Options.Modules = w.Modules
	}
	return mod, err
}
