package source

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/btlua/btlua/luabind/internal/lua/interp"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/stdlib"
)

// The codes of the problems that loading source can have.
const (
	CodeFile    = "BT201"
	CodeSyntax  = "BT202"
	CodeRequire = "BT208"
)

// A mod has at most maxFiles files, and totalFactor times Limits.SourceBytes of source.
const (
	maxFiles    = 1000
	totalFactor = 4
)

// Folder is a mod's folder. It is safe for concurrent use.
type Folder struct {
	name   string
	origin *Mod // nil for a base
	mods   []*Folder
	fsys   fs.FS
	dir    string
	prefix string
	limits vm.Limits

	mu       sync.Mutex
	listings map[string]map[string]fs.FileMode
	chunks   map[string]*interp.Unit
	files    map[string][]byte
	total    int
}

// NewFolder opens dir of fsys. Errors name a file as prefix followed by its path below dir.
func NewFolder(fsys fs.FS, dir, prefix string, limits vm.Limits) *Folder {
	return &Folder{
		name: Base, fsys: fsys, dir: dir, prefix: prefix, limits: limits.WithDefaults(),
		listings: map[string]map[string]fs.FileMode{}, chunks: map[string]*interp.Unit{}, files: map[string][]byte{},
	}
}

// Chunk compiles the file at name, a slash-separated path below the folder.
func (f *Folder) Chunk(name string) (*interp.Unit, *vm.Error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.compile(f.prefix+name, func() ([]byte, error) { return f.read(name) })
}

func (f *Folder) libraryChunk(name string) (*interp.Unit, *vm.Error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.compile(stdlib.Prefix+name, func() ([]byte, error) { return fs.ReadFile(stdlib.FS(), name) })
}

func (f *Folder) compile(title string, read func() ([]byte, error)) (*interp.Unit, *vm.Error) {
	if chunk, ok := f.chunks[title]; ok {
		return chunk, nil
	}
	text, err := read()
	if err != nil {
		return nil, &vm.Error{Code: CodeFile, File: title, Message: err.Error(), Cause: err}
	}
	limits := f.limits
	if strings.HasPrefix(title, stdlib.Prefix) {
		limits = vm.Limits{}.WithDefaults()
	}
	chunk, failure := interp.Compile(title, text, limits)
	if failure != nil {
		if format := importable(title, text); format != "" {
			failure.Line, failure.Message = 1, "this is "+format+", not Lua; make a mod of it with btlua import FILE --out DIR"
		} else if bytes.HasPrefix(text, []byte("PK\x03\x04")) {
			failure.Line, failure.Message = 1, "this is a zip, not Lua; unpack it, or give it as a mod with --with"
		}
		failure.Code = CodeSyntax
		return nil, failure
	}
	f.chunks[title] = chunk
	return chunk, nil
}

// importable names the format of a file that btlua import reads, or returns "".
func importable(name string, text []byte) string {
	switch ext := strings.ToLower(path.Ext(name)); {
	case ext == ".b3" || ext == ".json" && bytes.Contains(text, []byte(`"nodes"`)):
		return "a behavior3 file"
	case ext == ".mmd" || ext == ".mermaid" || ext == ".md" && bytes.Contains(text, []byte("```mermaid")):
		return "a Mermaid chart"
	}
	return ""
}

func (f *Folder) read(name string) ([]byte, error) {
	if err := f.checkPath(name); err != nil {
		return nil, err
	}
	file, err := f.fsys.Open(path.Join(f.dir, name))
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, int64(f.limits.SourceBytes)+1))
	if err != nil {
		return nil, unreadable(err)
	}
	f.total += len(text) - len(f.files[name])
	f.files[name] = text
	if len(f.files) > maxFiles || f.total/totalFactor > f.limits.SourceBytes {
		return nil, fmt.Errorf("the mod is over its limit of %d files, or of %d times SourceBytes (%d) in all", maxFiles, totalFactor, f.limits.SourceBytes)
	}
	return text, nil
}

// checkPath refuses a name that could lead out of the mod's folder. It looks each step up in its folder's listing,
// because a listing shows a symbolic link as one, whereas opening would follow it.
func (f *Folder) checkPath(name string) error {
	if !fs.ValidPath(name) {
		return errors.New("this path leaves the mod's folder")
	}
	dir, steps := f.dir, strings.Split(name, "/")
	for i, step := range steps {
		listing, err := f.list(dir)
		if err != nil {
			return f.checkUnlisted(name, steps[i:])
		}
		mode, ok := listing[step]
		isLast := i == len(steps)-1
		switch {
		case mode&fs.ModeSymlink != 0:
			return linkError(step)
		case !ok || !isLast && !mode.IsDir():
			return missing(suggest.Hint(step, slices.Collect(maps.Keys(listing))))
		case isLast && !IsPlainFile(mode):
			return errNotPlain
		}
		dir = path.Join(dir, step)
	}
	return nil
}

// checkUnlisted checks the last steps of a name, whose folder cannot be listed. Only a file of the
// operating system can tell of links then.
func (f *Folder) checkUnlisted(name string, steps []string) error {
	file, err := f.fsys.Open(path.Join(f.dir, name))
	if err != nil {
		return unreadable(err)
	}
	defer file.Close()
	onDisk, ok := file.(*os.File)
	if !ok {
		return nil
	}
	at := onDisk.Name()
	for _, step := range slices.Backward(steps) {
		if _, err := os.Readlink(at); err == nil {
			return linkError(step)
		}
		at = filepath.Dir(at)
	}
	return nil
}

var errNotPlain = errors.New("this is not a plain file; name a .lua file")

// IsPlainFile is also true of what Go calls irregular, as it does the files of cloud storage on Windows.
func IsPlainFile(mode fs.FileMode) bool { return mode.Type()&^fs.ModeIrregular == 0 }

// linkError is for a step of a path that is a link.
type linkError string

func (e linkError) Error() string {
	return string(e) + " is a symbolic link, which could lead out of the mod's folder; copy the file in"
}

// RefuseLinks returns an error if a path below the folder is a link or leads through one.
func (f *Folder) RefuseLinks(name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	var link linkError
	if errors.As(f.checkPath(name), &link) {
		return link
	}
	return nil
}

func (f *Folder) list(dir string) (map[string]fs.FileMode, error) {
	if listing, ok := f.listings[dir]; ok {
		return listing, nil
	}
	entries, err := fs.ReadDir(f.fsys, dir)
	if err != nil {
		return nil, err
	}
	listing := make(map[string]fs.FileMode, len(entries))
	for _, entry := range entries {
		listing[entry.Name()] = entry.Type()
	}
	f.listings[dir] = listing
	return listing, nil
}

// missing is fs.ErrNotExist with a spelling hint.
type missing string

func (m missing) Error() string { return "there is no such file" + string(m) }
func (missing) Unwrap() error   { return fs.ErrNotExist }

// unreadable returns err without the path that the file system used, which a script must not see.
func unreadable(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return missing("")
	}
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err
	}
	return fmt.Errorf("the file cannot be read: %w", err)
}

// Files returns the mod's files that were read, by their path below the folder.
func (f *Folder) Files() map[string][]byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Clone(f.files)
}

// Compiled returns the chunk that errors call title, here or in a mod, or nil.
func (f *Folder) Compiled(title string) *interp.Unit {
	for _, m := range f.mods {
		if chunk := m.Compiled(title); chunk != nil {
			return chunk
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.chunks[title]
}

// DropSyntax keeps only the text of the files that were compiled. None can be run afterwards.
func (f *Folder) DropSyntax() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for title, unit := range f.chunks {
		f.chunks[title] = &interp.Unit{Name: unit.Name, Source: unit.Source}
	}
}

// Hash identifies the source and that of the mods, whatever its byte-order marks and line ends.
func (f *Folder) Hash() uint64 {
	files, sum := f.Files(), fnv.New64a()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text := strings.ReplaceAll(strings.TrimPrefix(string(files[name]), "\ufeff"), "\r\n", "\n")
		fmt.Fprintf(sum, "%d:%s", len(text), text)
	}
	for _, m := range f.mods {
		fmt.Fprintf(sum, "%q%x", m.name, m.Hash())
	}
	return sum.Sum64()
}

// Prefix returns what stands before a file's path in errors.
func (f *Folder) Prefix() string { return f.prefix }
