package source

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"

	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// A zip has at most maxZipEntries entries, and zipFactor times Limits.SourceBytes, packed or unpacked.
const (
	maxZipEntries = 10_000
	zipFactor     = 16
)

// Zip is the zip file at Path in FS, as a file system of its Lua files. Each load reads it anew.
type Zip struct {
	FS   fs.FS
	Path string
}

// Open unpacks the zip within the default limits, and opens one of its files.
func (z Zip) Open(name string) (fs.File, error) {
	files, err := z.unpack(vm.Limits{}.WithDefaults())
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return files.Open(name)
}

func (z Zip) unpack(limits vm.Limits) (fs.FS, error) {
	most := int64(limits.SourceBytes) * zipFactor
	tooLarge := zipTooLarge("the zip file is larger than", zipFactor, limits)
	info, err := fs.Stat(z.FS, z.Path)
	switch {
	case err != nil:
		return nil, unreadable(err)
	case !IsPlainFile(info.Mode()):
		return nil, errors.New("this is not a plain file")
	case info.Size() > most:
		return nil, tooLarge
	}
	file, err := z.FS.Open(z.Path)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, most+1))
	if err != nil {
		return nil, unreadable(err)
	} else if int64(len(data)) > most {
		return nil, tooLarge
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // luaEntries judges the paths
		return nil, damaged(err)
	}
	return unpack(archive, limits)
}

// unpack reads the Lua files of a zip into memory.
func unpack(archive *zip.Reader, limits vm.Limits) (fs.FS, error) {
	entries, err := luaEntries(archive, limits)
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	for _, entry := range entries {
		name := entryName(entry)
		if files[name] != nil {
			return nil, fmt.Errorf("the zip holds %q twice; make it again", name)
		}
		text, err := readEntry(entry)
		if err != nil {
			return nil, damaged(fmt.Errorf("%s: %w", name, err))
		}
		files[name] = &fstest.MapFile{Data: text, Mode: entry.Mode().Type()}
	}
	return files, nil
}

// readEntry relies on package zip, which refuses an entry that is longer than it says.
func readEntry(entry *zip.File) ([]byte, error) {
	file, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// luaEntries holds a zip's table of contents to the limits, and returns the entries to unpack.
func luaEntries(archive *zip.Reader, limits vm.Limits) ([]*zip.File, error) {
	if len(archive.File) > maxZipEntries {
		return nil, fmt.Errorf("the zip has more than %d entries, which is the limit; leave out what the tree does not need", maxZipEntries)
	}
	var entries []*zip.File
	unit := uint64(limits.SourceBytes)
	roomForAll, roomForLua := unit*zipFactor, unit*totalFactor
	for _, entry := range archive.File {
		name, size := entryName(entry), entry.UncompressedSize64
		if !fs.ValidPath(name) {
			return nil, fmt.Errorf("the zip's entry %q leads out of the mod's folder; make the zip again", entry.Name)
		} else if size > roomForAll {
			return nil, zipTooLarge("the zip would unpack to more than", zipFactor, limits)
		}
		roomForAll -= size
		if top, _, _ := strings.Cut(name, "/"); top == macFolder || path.Ext(name) != ".lua" || entry.Mode().IsDir() {
			continue
		}
		switch {
		case size > unit:
			return nil, fmt.Errorf("%q in the zip is too large (the limit SourceBytes is %d); split it with require", name, unit)
		case size > roomForLua:
			return nil, zipTooLarge("the zip's Lua files would unpack to more than", totalFactor, limits)
		case len(entries) == maxFiles:
			return nil, fmt.Errorf("the zip has more than %d Lua files, which is the limit; leave out what the tree does not need", maxFiles)
		}
		roomForLua -= size
		entries = append(entries, entry)
	}
	return entries, nil
}

// entryName undoes what Windows does to a name: backslashes, and accents in an old code page.
func entryName(entry *zip.File) string {
	return path.Clean(strings.ToValidUTF8(strings.ReplaceAll(entry.Name, `\`, "/"), "_"))
}

func zipTooLarge(what string, factor int, limits vm.Limits) error {
	return fmt.Errorf("%s its limit, which is %d times SourceBytes (%d); leave out what the tree does not need", what, factor, limits.SourceBytes)
}

func damaged(err error) error {
	return fmt.Errorf("the zip cannot be unpacked (%w); download or make it again", err)
}
