package luabind

import (
	"io/fs"

	core "github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/mod/source"
)

// Mod changes the tree that Load builds. Its main.lua returns a bt.mod.
type Mod struct {
	// Name is what errors, saves and other mods call it. It cannot be "base", which is the game's own tree.
	Name string
	// FS has main.lua at its top, or in its one folder. A *zip.Reader is held to the limits on zips.
	FS fs.FS
}

// FindMods lists the folders and zip files at the top of fsys, by name. It reads none of them: each
// load does that anew, and reports a mod that is damaged.
func FindMods(fsys fs.FS) ([]Mod, error) {
	found, err := source.FindMods(fsys)
	var mods []Mod
	for _, m := range found {
		mods = append(mods, Mod{Name: m.Name, FS: m.FS})
	}
	return mods, err
}

// Mods returns the names of the mods in the order in which they were applied, without those that were left out.
func (p *Program) Mods() []string { return p.core().Mods() }

// SetMods is Reload with another list in place of Options.Mods. If it fails, the old list stays.
func (p *Program) SetMods(mods []Mod) (Report, error) {
	return reloadReport(p.core().SetMods(internalMods(mods)))
}

func reloadReport(migration core.Migration, err error) (Report, error) {
	if err != nil {
		return Report{}, public(err)
	}
	return Report{
		Migrated: true, Dropped: migration.Dropped, StopErrors: joined(migration.Errors),
		AddedMods: migration.AddedMods, RemovedMods: migration.RemovedMods,
	}, nil
}

func internalMods(mods []Mod) []source.Mod {
	var converted []source.Mod
	for _, m := range mods {
		converted = append(converted, source.Mod{Name: m.Name, FS: m.FS})
	}
	return converted
}
