package kit

import (
	"io/fs"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/tool/files"
)

// Source says where a tool reads, and which mods it applies to the tree. A nil *Source is the disk and no mods.
type Source struct {
	// FS, if set, holds every path that the tool reads.
	FS fs.FS
	// With lists mods by the paths of their folders or zips. Mods come after those.
	With []string
	Mods []luabind.Mod
}

func (s *Source) root() files.Root {
	if s == nil {
		return files.Root{}
	}
	return files.Root{FS: s.FS}
}

func (s *Source) mods() ([]source.Mod, error) {
	if s == nil {
		return nil, nil
	}
	var mods []source.Mod
	for _, path := range s.With {
		m, err := s.root().Mod(path)
		if err != nil {
			return nil, err
		}
		mods = append(mods, m)
	}
	for _, m := range s.Mods {
		mods = append(mods, source.Mod{Name: m.Name, FS: m.FS})
	}
	return mods, nil
}
