package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/interp"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/stdlib"
)

// Loader is one Env's require. It looks among the built-in modules, then in the standard library
// for a name that starts with "bt.", then in the mod's folder.
type Loader struct {
	// Other finds the Loader for require "mod:file", or says why it may not be used. It may be nil.
	Other func(mod string) (*Loader, error)

	folder   *Folder
	env      *vm.Env
	builtins map[string]func() value.Value
	loaded   map[string]value.Value
	loading  []string
	roots    []vm.Root
	sealed   bool
}

// NewLoader gives env its require.
func NewLoader(folder *Folder, env *vm.Env) *Loader {
	l := &Loader{folder: folder, env: env, builtins: map[string]func() value.Value{}, loaded: map[string]value.Value{}}
	env.Globals.SetString("require", vm.NewNative("require", l.require))
	return l
}

// Provide adds a built-in module, which open makes when it is first required.
func (l *Loader) Provide(name string, open func() value.Value) { l.builtins[name] = open }

// Run runs a file as the main one, and returns its first result or nil.
func (l *Loader) Run(t *vm.Thread, file string) (value.Value, *vm.Error) {
	chunk, err := l.folder.Chunk(file)
	if err != nil {
		return value.Value{}, err
	}
	l.loading = append(l.loading, moduleName(file))
	defer func() { l.loading = l.loading[:len(l.loading)-1] }()
	t.BeginLoad()
	t.BeginCall()
	results, err := t.Protect(chunk.Load(l.env))
	if err != nil || len(results) == 0 {
		return value.Value{}, err
	}
	return results[0], nil
}

// Remember makes require give what Run returned for a file, so that the file runs once.
func (l *Loader) Remember(file string, result value.Value) { l.loaded[moduleName(file)] = result }

// Seal ends loading: require now only repeats what it has. It returns the modules, to be frozen.
func (l *Loader) Seal() []vm.Root {
	l.sealed = true
	return l.roots
}

func moduleName(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(file, ".lua"), "/", ".")
}

func (l *Loader) require(t *vm.Thread, args vm.Args) value.Value {
	given, ok := args.Get(1).Text()
	if !ok {
		refuse(t, `require takes the name of a module, as in require "patrol"`)
	}
	owner, file, err := l.resolve(given)
	if err != nil {
		refuse(t, "require %q: %v", given, err)
	}
	steps := strings.Split(strings.ReplaceAll(file, "/", "."), ".")
	if slices.Contains(steps, "") || strings.ContainsAny(file, "\\:\x00") {
		refuse(t, `require %q: a mod can only require files in its own folder; name them with dots, as in require "ai.patrol"`, given)
	}
	name := strings.Join(steps, ".")
	module, ok := owner.loaded[name]
	if !ok {
		module = owner.load(t, name)
		owner.loaded[name] = module
		owner.roots = append(owner.roots, vm.Root{Name: "module " + owner.Qualify(name), Value: module})
	}
	return module
}

// resolve splits "mod:file". The modules that are no files of a mod cannot be reached that way.
func (l *Loader) resolve(given string) (owner *Loader, file string, err error) {
	mod, file, isOthers := strings.Cut(given, ":")
	if !isOthers || l.Other == nil {
		return l, given, nil
	}
	owner, err = l.Other(mod)
	if err != nil {
		return nil, "", err
	}
	if name := moduleName(file); strings.HasPrefix(name, "bt.") || owner.builtins[name] != nil {
		return nil, "", fmt.Errorf("%s is no file of a mod; write require %q", name, name)
	}
	return owner, file, nil
}

// Qualify puts the name of the Loader's mod before a name, unless that is the base.
func (l *Loader) Qualify(name string) string {
	if l.folder.name == Base {
		return name
	}
	return l.folder.name + ":" + name
}

func (l *Loader) load(t *vm.Thread, name string) value.Value {
	if l.sealed {
		refuse(t, "require %q: loading is over; require it at the top of the file", name)
	}
	if open, ok := l.builtins[name]; ok {
		return open()
	}
	if first := slices.Index(l.loading, name); first >= 0 {
		refuse(t, "require cycle: %s -> %s; move what they share into a module of its own", strings.Join(l.loading[first:], " -> "), name)
	}
	chunk := l.find(t, name)
	if chunk == nil {
		return l.standard(name)
	}
	l.loading = append(l.loading, name)
	defer func() { l.loading = l.loading[:len(l.loading)-1] }()
	module := t.CallOne(chunk.Load(l.env), value.String(name))
	if module.IsNil() {
		return value.Bool(true)
	}
	return module
}

// standard returns the library of Lua that has this name, or nil.
func (l *Loader) standard(name string) value.Value {
	switch name {
	case "bit":
		return l.env.Bit.Value()
	case "math", "string", "table":
		return l.env.Globals.GetString(name)
	}
	return value.Value{}
}

// find returns the file of a module, or nil if the mod has none and Lua has a library of that name.
func (l *Loader) find(t *vm.Thread, name string) *interp.Unit {
	base, open := strings.ReplaceAll(name, ".", "/"), l.folder.Chunk
	if strings.HasPrefix(name, "bt.") {
		open = l.folder.libraryChunk
	}
	var similar missing // names a file or folder that is spelled nearly so
	for _, file := range []string{base + ".lua", base + "/init.lua"} {
		chunk, err := open(file)
		switch {
		case err == nil:
			return chunk
		case errors.Is(err.Cause, fs.ErrNotExist):
			if similar == "" {
				errors.As(err.Cause, &similar)
			}
		case err.Code == CodeFile:
			refuse(t, "require %q: %s", name, err.Message)
		default:
			t.Raise(err)
		}
	}
	if !l.standard(name).IsNil() {
		return nil
	}
	hint := cmp.Or(suggest.Hint(name, l.knownNames()), string(similar))
	if short, ok := strings.CutSuffix(name, ".lua"); ok {
		hint = fmt.Sprintf("; leave out the ending, as in require %q", short)
	} else if name == "bt.test" {
		hint = "; bt.test exists only under btlua test"
	}
	folder := "the mod's folder"
	if len(l.folder.mods) > 0 {
		folder = "the folder of base"
	}
	refuse(t, "require %q: the game offers no such module, and %s has no %s.lua%s", l.Qualify(name), folder, base, hint)
	return nil
}

// knownNames lists the modules that a misspelled name may have meant.
func (l *Loader) knownNames() []string {
	names := slices.Collect(maps.Keys(l.builtins))
	library, _ := fs.Glob(stdlib.FS(), "bt/*.lua")
	for _, file := range append(library, l.folder.listed()...) {
		names = append(names, moduleName(file))
	}
	return names
}

// listed returns the Lua files in the folders that were looked into.
func (f *Folder) listed() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	var files []string
	for dir, listing := range f.listings {
		below := strings.TrimPrefix(dir+"/", f.dir+"/")
		for name := range listing {
			if strings.HasSuffix(name, ".lua") {
				files = append(files, below+name)
			}
		}
	}
	return files
}

func refuse(t *vm.Thread, format string, args ...any) {
	t.Raise(&vm.Error{Code: CodeRequire, Message: fmt.Sprintf(format, args...)})
}
