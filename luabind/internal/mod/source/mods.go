package source

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

const (
	// Base is the name by which mods know the tree that they change.
	Base = "base"
	// Main is a mod's first file.
	Main = "main.lua"
	// macFolder is what the archiver of macOS adds to a zip.
	macFolder = "__MACOSX"
)

// Mod is a folder or a zip that changes the base's tree.
type Mod struct {
	Name string
	FS   fs.FS
	// Prefix stands before each file's name in errors. If it is "", the name and a colon do.
	Prefix string
}

// Title returns what errors call one of the mod's files.
func (m Mod) Title(file string) string { return cmp.Or(m.Prefix, m.Name+":") + file }

// IsZip reports whether a file's name is that of a zip.
func IsZip(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// ModAt returns the mod that is the folder or the zip at a path of fsys. It may be a link.
func ModAt(fsys fs.FS, at string) (Mod, error) {
	name := path.Base(at)
	info, err := fs.Stat(fsys, at)
	if IsZip(name) && (err != nil || !info.IsDir()) {
		return Mod{Name: strings.TrimSuffix(name, path.Ext(name)), FS: Zip{fsys, at}}, nil
	} else if err == nil && IsPlainFile(info.Mode()) {
		return Mod{}, errors.New("a mod is a folder or a .zip file")
	}
	folder, err := fs.Sub(fsys, at) // loading reports a folder that is missing
	return Mod{Name: name, FS: folder}, err
}

// FindMods lists the folders and zips at the top of fsys by name, without the hidden ones.
func FindMods(fsys fs.FS) ([]Mod, error) {
	entries, err := fs.ReadDir(fsys, ".")
	if err != nil {
		return nil, err
	}
	var mods []Mod
	for _, entry := range entries {
		if isHidden(entry.Name()) {
			continue
		}
		if m, err := ModAt(fsys, entry.Name()); err == nil {
			mods = append(mods, m)
		}
	}
	slices.SortStableFunc(mods, func(a, b Mod) int { return strings.Compare(a.Name, b.Name) })
	return mods, nil
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == macFolder }

// files returns the mod's files as they are now, and the folder among them that holds main.lua: the
// top, or the one folder inside it.
func (m Mod) files(limits vm.Limits) (files fs.FS, dir string, err error) {
	switch archive := m.FS.(type) {
	case nil:
		err = errors.New("the mod has no FS")
	case Zip:
		files, err = archive.unpack(limits.WithDefaults())
	case *zip.Reader:
		files, err = unpack(archive, limits.WithDefaults())
	case *zip.ReadCloser:
		files, err = unpack(&archive.Reader, limits.WithDefaults())
	default:
		files = m.FS
	}
	if err != nil {
		return nil, "", err
	}
	return files, mainFolder(files), nil
}

func mainFolder(files fs.FS) string {
	entries, _ := fs.ReadDir(files, ".") // if it cannot be listed, main.lua must be at the top
	var folders []string
	for _, entry := range entries {
		if entry.Name() == Main {
			return "."
		} else if entry.IsDir() && !isHidden(entry.Name()) {
			folders = append(folders, entry.Name())
		}
	}
	if len(folders) != 1 {
		return "."
	}
	return folders[0]
}

// CheckName refuses a name that a mod cannot have.
func CheckName(name string) error {
	switch {
	case name == Base:
		return fmt.Errorf("a mod cannot be called %q, which is the game's own tree; rename its folder or zip", Base)
	case name == "" || strings.ContainsAny(name, ":/") || words.Printable(name) != name:
		return fmt.Errorf("a mod cannot be called %q; give its folder or zip a plain name, without a colon", name)
	}
	return nil
}

// Open returns the mod's folder. Its limits on files are its own.
func (m Mod) Open(limits vm.Limits) (*Folder, error) {
	if err := CheckName(m.Name); err != nil {
		return nil, err
	}
	files, dir, err := m.files(limits)
	if err != nil {
		return nil, err
	}
	prefix := m.Title("")
	if m.Prefix != "" && dir != "." {
		prefix += dir + "/"
	}
	folder := NewFolder(files, dir, prefix, limits)
	folder.name, folder.origin = m.Name, &m
	return folder, nil
}
