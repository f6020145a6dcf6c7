package sandbox

import (
	"path/filepath"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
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
	limits := Limits{CallInstructions: 3000, LoadInstructions: 3000, CallDepth: 40, StringBytes: 4000}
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
func exercise(h *harness, chunk *Chunk) string {
	note := func(results []lua.LValue, err *Error) {
		if h.printed.WriteString(joined(results)); err != nil {
			h.printed.WriteString(err.Error())
		}
	}
	fn := h.env.Function(chunk)
	h.vm.BeginLoad()
	note(h.vm.Call(fn, pause))
	h.env.Freeze()
	co := h.vm.NewCoroutine(fn)
	for range 3 {
		h.vm.BeginUpdate()
		results, _, err := h.vm.Resume(co, pause)
		note(results, err)
		NewSizer(h.env).AddCoroutine(co)
	}
	h.vm.Release(co)
	return h.printed.String()
}
