package kit

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/tool/files"
	"github.com/btlua/btlua/luabind/internal/tool/luatest"
)

// TestOptions configure Test.
type TestOptions struct {
	// Cover lists the nodes that never ran.
	Cover bool
	// Strict fails a case in which a leaf had an error that the case did not check.
	Strict bool
	// Source may be nil. Its mods are applied to every tree that a test loads from a file.
	Source *Source
}

// Test runs each path that is a file, and the files named *_test.lua in each that is a folder.
// It returns ErrFailed if a case fails, a file does not load, or ctx ends first.
func Test(ctx context.Context, paths []string, options TestOptions, out Output) error {
	return out.checked(func(out Output) error { return runTests(ctx, paths, options, out) })
}

func runTests(ctx context.Context, paths []string, options TestOptions, out Output) error {
	run := testRun{out: out, strict: options.Strict, root: options.Source.root()}
	found, err := luatest.Find(run.root, paths)
	if err != nil {
		return err
	}
	run.mods, err = options.Source.mods()
	if err != nil {
		return err
	}
	if options.Cover {
		run.coverage = &luatest.Coverage{}
	}
	for _, file := range found {
		if ctx.Err() == nil {
			run.file(ctx, run.root.Locate(file))
		}
	}
	if options.Cover {
		run.printCoverage()
	}
	if ctx.Err() != nil {
		fmt.Fprintln(out.Stderr, "interrupted before all tests had run")
	}
	fmt.Fprintf(out.Stdout, "%d passed, %d failed\n", run.passed, run.failed)
	if run.failed > 0 || ctx.Err() != nil {
		return ErrFailed
	}
	return nil
}

type testRun struct {
	out            Output
	root           files.Root
	mods           []source.Mod
	coverage       *luatest.Coverage
	strict         bool
	passed, failed int
}

func (r *testRun) file(ctx context.Context, at files.Place) {
	before, title := *r, words.Printable(at.Prefix+at.File)
	err := luatest.Run(ctx, luatest.Options{
		Folder: r.root.Folder(at.Dir), File: at.File, Prefix: at.Prefix, Coverage: r.coverage, Mods: r.mods,
		OpenMod: func(name string) (source.Mod, error) { return r.root.Mod(filepath.Join(at.Dir, name)) },
		Base:    func() (luatest.Base, error) { return r.base(at.Dir) },
		Print:   func(line string) { fmt.Fprintln(r.out.Stdout, words.PrintableLines(line)) },
		Result:  r.result,
		Warn:    func(e *problem.Error) { fmt.Fprintln(r.out.Stdout, "warn", e) },
	})
	switch {
	case err != nil:
		r.failed++
		fmt.Fprintf(r.out.Stdout, "FAIL %s does not load\n", title)
		r.out.Report(err)
	case r.failed == before.failed:
		fmt.Fprintf(r.out.Stdout, "ok   %s (%d)\n", title, r.passed-before.passed)
	}
}

// baseFile is in a mod's folder, and holds the path from there to the tree that its tests call "base".
const baseFile = "btlua-base.txt"

func (r *testRun) base(dir string) (luatest.Base, error) {
	const longestPath = 4096
	pointer := filepath.Join(dir, baseFile)
	if info, err := r.root.Stat(pointer); err != nil || !source.IsPlainFile(info.Mode()) || r.root.Follow(pointer) != pointer {
		return luatest.Base{}, fmt.Errorf(`"base" is the tree that a file %s names; write the path from the test's folder to the game's tree in it`, pointer)
	}
	text, err := readAtMost(r.root, pointer, longestPath)
	if err != nil {
		return luatest.Base{}, err
	}
	path := strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
	path = strings.Trim(path, `"`) // as Windows copies a path
	if path == "" {
		return luatest.Base{}, fmt.Errorf("%s is empty; write the path from the test's folder to the game's tree in it", pointer)
	}
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if at := r.root.Locate(path); filepath.Ext(at.File) != ".lua" || !r.root.Exists(at.Path()) {
		return luatest.Base{}, fmt.Errorf("%s names %s, which is no Lua file and no folder with a main.lua; correct the path", pointer, path)
	}
	base, err := modWithoutGame(&Source{FS: r.root.FS}, path, "", "")
	return luatest.Base{FS: base.FS, File: base.File, Options: base.Options}, err
}

func (r *testRun) result(name string, failure, unchecked *problem.Error) {
	const advice = "\nthe case did not check this error of a leaf; agent:run and crowd:tick would fail on it"
	switch {
	case failure != nil:
		r.failed++
		r.print("FAIL", name, failure, "")
	case unchecked != nil && r.strict:
		r.failed++
		r.print("FAIL", name, unchecked, advice)
	case unchecked != nil:
		r.passed++
		r.print("note", name, unchecked, advice+", as would --strict")
	default:
		r.passed++
	}
}

func (r *testRun) print(verdict, name string, err error, advice string) {
	var text strings.Builder
	Output{Stderr: &text}.Report(err)
	fmt.Fprintf(r.out.Stdout, "%s %s\n     %s\n", verdict, words.Printable(name), strings.ReplaceAll(strings.TrimSpace(text.String())+advice, "\n", "\n     "))
}

func (r *testRun) printCoverage() {
	missed, total := r.coverage.Missed()
	for _, n := range missed {
		line := strings.TrimSpace(fmt.Sprintf("%s:%d: never ran: %s %s", n.File, n.Line, n.Kind, n.Name))
		if n.Under.File != "" {
			line += fmt.Sprintf(" (under the %s at %s:%d)", n.Under.Kind, n.Under.File, n.Under.Line)
		}
		fmt.Fprintln(r.out.Stdout, words.Printable(line))
	}
	fmt.Fprintf(r.out.Stdout, "%d of %d nodes ran\n", total-len(missed), total)
}
