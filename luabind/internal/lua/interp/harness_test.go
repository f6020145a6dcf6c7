package interp

import (
	"strings"
	"testing"

	"github.com/btlua/btlua/luabind/internal/lua/compile"
	"github.com/btlua/btlua/luabind/internal/lua/lib"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// harness is a Thread with an Env, which collects what scripts print.
type harness struct {
	t       testing.TB
	thread  *vm.Thread
	env     *vm.Env
	printed strings.Builder
}

const largestLimit = 1 << 30

func (h *harness) Print(_ *vm.Thread, line string) { h.printed.WriteString(line + "\n") }
func (h *harness) Random(*vm.Thread) float64       { return 0.5 }

// newHarness turns the backstops off unless limits sets them, so that a slow machine changes nothing.
func newHarness(t testing.TB, limits vm.Limits) *harness {
	if limits.WallClock == 0 {
		limits.WallClock = -1
	}
	if limits.LoadWallClock == 0 {
		limits.LoadWallClock = -1
	}
	h := &harness{t: t, env: lib.NewEnv()}
	h.thread = vm.NewThread(limits, h.env, h)
	return h
}

// worker returns another Thread for the same Env.
func (h *harness) worker() *harness {
	w := &harness{t: h.t, env: h.env}
	w.thread = vm.NewThread(*h.thread.Limits(), h.env, w)
	return w
}

func (h *harness) compile(source string) value.Value {
	h.t.Helper()
	unit, err := Compile("t.lua", []byte(source), *h.thread.Limits())
	if err != nil {
		h.t.Fatalf("compiling %.200s: %v", source, err)
	}
	return unit.Load(h.env)
}

// update calls fn with the budgets of a new update.
func (h *harness) update(fn value.Value, args ...value.Value) (string, *vm.Error) {
	h.thread.BeginUpdate()
	h.thread.BeginCall()
	results, err := h.thread.Protect(fn, args...)
	return joined(results), err
}

func (h *harness) run(source string, args ...value.Value) (string, *vm.Error) {
	h.t.Helper()
	return h.update(h.compile(source), args...)
}

// load runs source as a file is loaded, and returns its first result.
func (h *harness) load(source string, args ...value.Value) value.Value {
	h.t.Helper()
	fn := h.compile(source)
	h.thread.BeginLoad()
	results, err := h.thread.Protect(fn, args...)
	if err != nil {
		h.t.Fatalf("loading %.200s: %v", source, err)
	}
	return append(results, value.Value{})[0]
}

// compiled returns source as the body of a frozen function that package compile has compiled.
func (h *harness) compiled(source string) value.Value {
	h.t.Helper()
	fn := h.load("return function(...) " + source + "\nend")
	h.env.Freeze(vm.Root{Name: "leaf", Value: fn})
	compile.New(compile.Config{
		Slot:    func(string) (compile.Slot, bool) { return compile.Slot{}, false },
		Method:  func(string) (value.Value, bool) { return value.Value{}, false },
		Members: func(string) []vm.Member { return nil },
	}, h.env).Finish()
	h.env.DropSyntax()
	return fn
}

// tiers are the two ways to make a function of a source.
var tiers = map[string]func(h *harness, source string) value.Value{"interpreted": (*harness).compile, "compiled": (*harness).compiled}

// expect checks the results of source, as tostring shows them, with spaces between.
func (h *harness) expect(source, want string, args ...value.Value) {
	h.t.Helper()
	if got, err := h.run(source, args...); err != nil || got != want {
		h.t.Errorf("%.300s\n got %q, %v\nwant %q", source, got, err, want)
	}
}

// expectError checks that source fails with a text that contains want.
func (h *harness) expectError(source, want string, args ...value.Value) {
	h.t.Helper()
	if got, err := h.run(source, args...); err == nil || !strings.Contains(vm.Text(err), want) {
		h.t.Errorf("%.300s\n got %q, %v\nwant an error with %q", source, got, err, want)
	}
}

func joined(values []value.Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.String()
	}
	return strings.Join(texts, " ")
}

// board is a blackboard in the manner of bb.
type board struct{ slots map[string]value.Value }

func newBoard() value.Value {
	return value.FromObject(&board{map[string]value.Value{"x": value.Int(1), "hp": value.Int(70), "sees": value.Bool(true)}})
}

func (*board) String() string   { return "board" }
func (*board) TypeName() string { return "board" }

func (b *board) Index(_ *vm.Thread, key value.Value) value.Value { return b.slots[key.String()] }
func (b *board) SetIndex(_ *vm.Thread, key, v value.Value)       { b.slots[key.String()] = v.Keep() }

// crash is a function of Go with a bug.
var crash = vm.NewNative("crash", func(*vm.Thread, vm.Args) value.Value { panic("oops") })

// task runs a source whose `...` is a waiter and crash. The waiter, and the task when it ends, report their values.
type task struct {
	vm.Task
	entry    vm.Entry
	reported []value.Value
}

func (h *harness) newTask(fn value.Value) *task {
	k := &task{}
	report := func(_ *vm.Thread, args vm.Args) value.Value {
		k.reported = append(k.reported[:0], args.From(1)...)
		return vm.Suspended()
	}
	wait := value.NewFunction(&vm.Code{Name: "wait", Native: report, Waits: true}, 0).Value()
	finish := vm.NewNative("finish", func(t *vm.Thread, args vm.Args) value.Value {
		report(t, args)
		return value.None()
	})
	unit, _ := Compile("outer.lua", []byte(`local fn, finish = ... return function(...) finish(fn(...)) end`), vm.Limits{})
	outer, _ := vm.NewThread(vm.Limits{}, h.env, nil).Protect(unit.Load(lib.NewEnv()), fn, finish)
	k.entry = vm.Entry{Function: outer[0], Board: wait, Context: crash}
	return k
}

// step runs k in a new update, with "r" as the result of its wait.
func (h *harness) step(k *task) (done bool, err *vm.Error) {
	h.thread.BeginUpdate()
	k.reported = k.reported[:0]
	result, err := h.thread.Resume(&k.Task, &k.entry, value.String("r"))
	return result != vm.Suspended(), err
}
