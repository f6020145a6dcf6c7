package source

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/btlua/btlua/stdlib"
)

// Stack gives a base's folder those of its mods, in the order in which they apply. Nobody else may
// be using the folder yet.
func (f *Folder) Stack(mods []*Folder) { f.mods = mods }

// Mods returns what Stack was given.
func (f *Folder) Mods() []*Folder { return f.mods }

// Name returns the name of the folder's mod, which may be Base.
func (f *Folder) Name() string { return f.name }

// ModOf names the mod of a file as errors call it. It returns "" for a file of the standard library,
// and if there are no mods.
func (f *Folder) ModOf(title string) string {
	if len(f.mods) == 0 || strings.HasPrefix(title, stdlib.Prefix) {
		return ""
	}
	owner := f
	for _, m := range f.mods {
		isNearer := owner == f || len(m.prefix) > len(owner.prefix)
		if name, ok := strings.CutPrefix(title, m.prefix); ok && isNearer && m.hasRead(name) {
			owner = m
		}
	}
	return owner.name
}

func (f *Folder) hasRead(name string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, ok := f.files[name]
	return ok
}

// Edited reports whether a file that was read, here or in a mod, has changed since.
func (f *Folder) Edited() bool {
	return f.differsFrom(f.reopen()) || slices.ContainsFunc(f.mods, (*Folder).Edited)
}

// Matches reports whether each file that was read is the same in fsys, and in the mod of its name.
func (f *Folder) Matches(fsys fs.FS, mods []Mod) bool {
	for _, m := range mods {
		i := slices.IndexFunc(f.mods, func(read *Folder) bool { return read.name == m.Name })
		if now, err := m.Open(f.limits); i < 0 || err != nil || f.mods[i].differsFrom(now) {
			return false
		}
	}
	return !f.differsFrom(NewFolder(fsys, f.dir, f.prefix, f.limits))
}

func (f *Folder) differsFrom(now *Folder) bool {
	for name, text := range f.Files() {
		if current, err := now.read(name); err != nil || !bytes.Equal(current, text) {
			return true
		}
	}
	return false
}

// reopen returns the folder as it is now. A zip that no longer opens has no files.
func (f *Folder) reopen() *Folder {
	if f.origin == nil {
		return NewFolder(f.fsys, f.dir, f.prefix, f.limits)
	}
	now, err := f.origin.Open(f.limits)
	if err != nil {
		return NewFolder(fstest.MapFS{}, ".", f.prefix, f.limits)
	}
	return now
}

// An archive is the files of a base and its mods in one list, for a recording. A file of the base
// has its path. A mod's has "/NAME/" before that, and modList names the mods in order.
const modList = "/"

// Archive returns the files that were read, with those of the mods.
func (f *Folder) Archive() map[string][]byte {
	archive := f.Files()
	var list [][2]string
	for _, m := range f.mods {
		list = append(list, [2]string{m.name, m.prefix})
		for name, text := range m.Files() {
			archive["/"+m.name+"/"+name] = text
		}
	}
	if list != nil {
		archive[modList], _ = json.Marshal(list) // strings cannot fail
	}
	return archive
}

// Unarchive returns the base and the mods that Archive wrote.
func Unarchive(archive map[string][]byte) (base fs.FS, mods []Mod, err error) {
	var list [][2]string
	if text, ok := archive[modList]; ok {
		err = json.Unmarshal(text, &list)
	}
	folders := map[string]fstest.MapFS{"": {}}
	for _, entry := range list {
		folders["/"+entry[0]] = fstest.MapFS{}
		mods = append(mods, Mod{Name: entry[0], Prefix: entry[1], FS: folders["/"+entry[0]]})
	}
	for key, text := range archive {
		owner, name := "", key
		if rest, ok := strings.CutPrefix(key, "/"); ok {
			owner, name, _ = strings.Cut(rest, "/")
			owner = "/" + owner
		}
		if folder := folders[owner]; folder != nil && fs.ValidPath(name) && name != "." {
			folder[name] = &fstest.MapFile{Data: text}
		}
	}
	return folders[""], mods, err
}
