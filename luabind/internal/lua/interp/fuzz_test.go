package interp

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/yuin/gopher-lua/parse"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// FuzzSource compiles any text, runs it as a file, freezes it, and runs it again as a task.
// Nothing may panic, even where the sandbox would catch it, and two runs must agree.
func FuzzSource(f *testing.F) {
	files, _ := filepath.Glob("testdata/cases/*.lua")
	for _, file := range files {
		f.Add(readText(f, file))
	}
	for _, runaway := range runaways {
		f.Add(runaway.source)
	}
	f.Add(generate(1))
	f.Add(module + `end`)
	f.Add(`local wait = ... for i = 1, 3 do local a, b = pcall(function(...) return {[i] = wait(...), ...} end, i) end`)
	limits := vm.Limits{CallInstructions: 3000, LoadInstructions: 3000, CallDepth: 40, StringBytes: 4000}
	f.Fuzz(func(t *testing.T, source string) {
		chunk, err := Compile("t.lua", []byte(source), limits)
		if err != nil {
			if err.Line < 1 || strings.Contains(err.Message, "too complex") || strings.Contains(err.Message, "runtime error") {
				t.Fatal(err)
			}
			return
		}
		if written, _ := syntax.Parse(chunk.Source, 200); len(source) < 200 && parse.Dump(written) != parse.Dump(chunk.Body) {
			t.Fatal("compiling changed the tree")
		}
		first := exercise(newHarness(t, limits), chunk)
		if second := exercise(newHarness(t, limits), chunk); first != second {
			t.Fatalf("two runs differ:\n%s\n%s", first, second)
		}
		if strings.Contains(first, "a Go function panicked") && !strings.Contains(source, "panicked") {
			t.Fatal(first)
		}
	})
}

// exercise returns all that a chunk prints, returns and raises.
func exercise(h *harness, chunk *Unit) string {
	note := func(results []value.Value, err *vm.Error) {
		if h.printed.WriteString(joined(results)); err != nil {
			h.printed.WriteString(err.Error())
		}
	}
	fn := chunk.Load(h.env)
	k := h.newTask(fn)
	k.entry.Context = value.Value{}
	h.thread.BeginLoad()
	note(h.thread.Protect(fn, k.entry.Board))
	h.env.Freeze()
	for range 3 {
		_, err := h.step(k)
		note(k.reported, err)
		vm.NewSizer(h.env).AddTask(&k.Task)
	}
	h.thread.Release(&k.Task)
	return h.printed.String()
}
