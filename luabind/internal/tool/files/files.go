// Package files finds what a user names by a path: on disk, or in an fs.FS that a game gives a tool.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/btlua/btlua/luabind/internal/mod/source"
)

// Root is where paths lead. The zero Root is the disk.
type Root struct{ FS fs.FS }

func inside(name string) string { return path.Clean(filepath.ToSlash(name)) }

// Open opens a file.
func (r Root) Open(name string) (fs.File, error) {
	if r.FS == nil {
		return os.Open(name)
	}
	return r.FS.Open(inside(name))
}

// Stat describes a file, or what it links to.
func (r Root) Stat(name string) (fs.FileInfo, error) {
	if r.FS == nil {
		return os.Stat(name)
	}
	return fs.Stat(r.FS, inside(name))
}

// Exists is also true of a link that leads nowhere.
func (r Root) Exists(name string) bool {
	_, err := r.Stat(name)
	return err == nil || r.isLink(name)
}

func (r Root) isLink(name string) bool {
	if r.FS != nil {
		return false
	}
	info, err := os.Lstat(name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// Follow returns where a link leads, and any other name as it is.
func (r Root) Follow(name string) string {
	if !r.isLink(name) {
		return name
	}
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return name
	}
	return target
}

// Folder returns the files below a folder.
func (r Root) Folder(name string) fs.FS {
	if r.FS == nil {
		return os.DirFS(name)
	}
	folder, err := fs.Sub(r.FS, inside(name))
	if err != nil {
		return refusal{err}
	}
	return folder
}

// refusal is a folder whose files all fail to open.
type refusal struct{ err error }

func (r refusal) Open(string) (fs.File, error) { return nil, r.err }

// Absolute returns the one spelling of a name.
func (r Root) Absolute(name string) (string, error) {
	if r.FS == nil {
		return filepath.Abs(name)
	}
	return inside(name), nil
}

// Place is a Lua file that the user named. Its folder is the mod's folder.
type Place struct {
	Dir, File string
	Prefix    string // the folder as the user wrote it, for errors
}

// Path returns the file's path.
func (p Place) Path() string { return filepath.FromSlash(p.Prefix) + p.File }

// Locate takes a folder to mean its main.lua. It follows a link that the user named; links inside the
// mod are still refused.
func (r Root) Locate(name string) Place {
	if info, err := r.Stat(name); err == nil && info.IsDir() {
		name = filepath.Join(name, source.Main)
	} else {
		name = r.Follow(name)
	}
	prefix, file := filepath.Split(name)
	return Place{Dir: filepath.Dir(name), File: file, Prefix: filepath.ToSlash(prefix)}
}

// Mod returns the mod that is a folder or a zip. Errors call its files by that path.
func (r Root) Mod(name string) (source.Mod, error) {
	if name == "" {
		return source.Mod{}, errors.New("a mod's path is empty; name its folder or zip")
	}
	name = filepath.Clean(name)
	if filepath.Base(name) == source.Main {
		name = filepath.Dir(name)
	}
	absolute, err := r.Absolute(name)
	if err != nil {
		return source.Mod{}, err
	} else if !r.Exists(name) {
		return source.Mod{}, fmt.Errorf("%s: there is no such folder or zip", name)
	}
	m, err := source.ModAt(r.Folder(filepath.Dir(absolute)), filepath.Base(absolute))
	if err != nil {
		return m, fmt.Errorf("%s: %w", name, err)
	}
	m.Prefix = filepath.ToSlash(name) + "/"
	if name == "." {
		m.Prefix = "../" + m.Name + "/" // so that errors name the mod
	}
	return m, nil
}
