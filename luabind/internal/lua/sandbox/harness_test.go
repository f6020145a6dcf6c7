package sandbox

import (
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

// harness is a VM with an Env, which collects what scripts print.
type harness struct {
	t       testing.TB
	vm      *VM
	env     *Env
	printed strings.Builder
}

func (h *harness) Print(_ *lua.LState, line string) { h.printed.WriteString(line + "\n") }
func (h *harness) Random(*lua.LState) float64       { return 0.5 }

// newHarness turns the backstops off unless limits sets them, so that a slow machine changes nothing.
func newHarness(t testing.TB, limits Limits) *harness {
	if limits.WallClock == 0 {
		limits.WallClock = -1
	}
	if limits.LoadWallClock == 0 {
		limits.LoadWallClock = -1
	}
	h := &harness{t: t, env: NewEnv()}
	h.vm = NewVM(limits, h)
	h.vm.Use(h.env)
	return h
}

// worker returns another VM for the same Env.
func (h *harness) worker() *harness {
	w := newHarness(h.t, h.vm.limits)
	w.env = h.env
	w.vm.Use(h.env)
	return w
}

func (h *harness) compile(source string) *lua.LFunction {
	h.t.Helper()
	chunk, err := Compile("t.lua", []byte(source), h.vm.limits)
	if err != nil {
		h.t.Fatalf("compiling %.200s: %v", source, err)
	}
	return h.env.Function(chunk)
}

// update calls fn with the budgets of a new update.
func (h *harness) update(fn lua.LValue, args ...lua.LValue) (string, *Error) {
	h.vm.BeginUpdate()
	h.vm.BeginCall()
	results, err := h.vm.Call(fn, args...)
	return joined(results), err
}

func (h *harness) run(source string, args ...lua.LValue) (string, *Error) {
	h.t.Helper()
	return h.update(h.compile(source), args...)
}

// load runs source as a file is loaded, and returns its first result.
func (h *harness) load(source string, args ...lua.LValue) lua.LValue {
	h.t.Helper()
	fn := h.compile(source)
	h.vm.BeginLoad()
	results, err := h.vm.Call(fn, args...)
	if err != nil {
		h.t.Fatalf("loading %.200s: %v", source, err)
	}
	return append(results, lua.LNil)[0]
}

// expect checks the results of source, as tostring shows them, with spaces between.
func (h *harness) expect(source, want string, args ...lua.LValue) {
	h.t.Helper()
	if got, err := h.run(source, args...); err != nil || got != want {
		h.t.Errorf("%.300s\n got %q, %v\nwant %q", source, got, err, want)
	}
}

// expectError checks that source fails with a text that contains want.
func (h *harness) expectError(source, want string, args ...lua.LValue) {
	h.t.Helper()
	if got, err := h.run(source, args...); err == nil || !strings.Contains(err.Error(), want) {
		h.t.Errorf("%.300s\n got %q, %v\nwant an error with %q", source, got, err, want)
	}
}

func joined(values []lua.LValue) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = plainText(v)
	}
	return strings.Join(texts, " ")
}
