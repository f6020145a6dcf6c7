package kit

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/tool/luatest"
)

// TestOptions configure Test.
type TestOptions struct {
	// Cover lists the nodes that never ran.
	Cover bool
}

// Test runs each path that is a file, and the files named *_test.lua in each that is a folder.
// It returns ErrFailed if a case fails, a file does not load, or ctx ends first.
func Test(ctx context.Context, paths []string, options TestOptions, out Output) error {
	return out.checked(func(out Output) error { return runTests(ctx, paths, options, out) })
}

func runTests(ctx context.Context, paths []string, options TestOptions, out Output) error {
	files, err := luatest.Find(paths)
	if err != nil {
		return err
	}
	run := testRun{out: out}
	if options.Cover {
		run.coverage = &luatest.Coverage{}
	}
	for _, file := range files {
		if ctx.Err() == nil {
			run.file(ctx, locate(file))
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
	coverage       *luatest.Coverage
	passed, failed int
}

func (r *testRun) file(ctx context.Context, mod modPath) {
	before, title := *r, words.Printable(mod.prefix+mod.file)
	err := luatest.Run(ctx, luatest.Options{
		Folder: os.DirFS(mod.dir), File: mod.file, Prefix: mod.prefix, Coverage: r.coverage,
		Print:  func(line string) { fmt.Fprintln(r.out.Stdout, words.PrintableLines(line)) },
		Result: r.result,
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

func (r *testRun) result(name string, failure *problem.Error) {
	if failure == nil {
		r.passed++
		return
	}
	r.failed++
	var text strings.Builder
	Output{Stderr: &text}.Report(failure)
	fmt.Fprintf(r.out.Stdout, "FAIL %s\n     %s\n", words.Printable(name), strings.ReplaceAll(strings.TrimSpace(text.String()), "\n", "\n     "))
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
