package agent

import (
	"io/fs"
	"slices"

	"github.com/btlua/btlua/luabind/internal/mod/source"
)

// Mods returns the names of the mods that were applied, in that order.
func (p *Program) Mods() []string { return p.mod.Mods() }

// ModOf names the mod of a file as errors and sites call it: "base", another, or "" if there are no mods.
func (p *Program) ModOf(file string) string { return p.mod.Folder.ModOf(file) }

// SetMods is Reload with another list of mods.
func (p *Program) SetMods(mods []source.Mod) (Migration, error) { return p.ReloadWith(p.fsys, mods) }

// ReloadWith is ReloadFrom with another list of mods.
func (p *Program) ReloadWith(fsys fs.FS, mods []source.Mod) (Migration, error) {
	if err := p.Ready(); err != nil {
		return Migration{}, err
	}
	before := p.options.Mods
	p.options.Mods = slices.Clone(mods)
	migration, err := p.ReloadFrom(fsys)
	if err != nil {
		p.options.Mods = before
	}
	return migration, err
}

// tellLeftOut tells the host of the mods that the running tree lacks.
func (p *Program) tellLeftOut() {
	for _, left := range p.mod.LeftOut {
		p.options.LeftOut(left.Name, left.Why)
	}
}

// CompareMods returns the names that only now has, and those that only before has.
func CompareMods(before, now []string) (added, removed []string) {
	only := func(names, others []string) (found []string) {
		for _, name := range names {
			if !slices.Contains(others, name) {
				found = append(found, name)
			}
		}
		return found
	}
	return only(now, before), only(before, now)
}
