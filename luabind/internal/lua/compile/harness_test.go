package compile_test

import (
	_ "embed"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

//go:embed testdata/prelude.lua
var prelude string

const (
	step    = 250 * time.Millisecond
	updates = 4
)

// withNode returns a mod whose tree is one node.
func withNode(helpers, node string) string {
	return prelude + helpers + `
return bt.tree {
  blackboard = { n = 3, m = -2, zero = 0, yes = true, no = false, s = "idle", digits = "12", v = bt.vec(3, 4, 0), t = { 7, 8 } },
  inputs = { "given" },
  ` + node + `
}`
}

func withAction(helpers, body string) string {
	return withNode(helpers, "bt.action { args = { step = 2 }, function(bb, c)\n"+body+"\nend }")
}

type monster struct {
	Health   float64
	Position value.Vec
	trail    [3]float64
}

func (m *monster) Hurt(damage float64) (float64, error) {
	if damage < 0 {
		return 0, errors.New("damage cannot be negative")
	}
	m.Health -= damage
	return m.Health, nil
}

func (*monster) Split(n float64) (float64, float64) { return n / 2, n / 4 }

// Trail returns other numbers each time, in the same memory.
func (m *monster) Trail() []float64 {
	m.trail = [3]float64{m.trail[0] + 1, m.trail[0], 7}
	return m.trail[:]
}

func root(n float64) (float64, error) {
	if n < 0 {
		return 0, errors.New("it has no root")
	}
	return math.Sqrt(n), nil
}

// world is one agent of a mod, and all that it has been seen to do.
type world struct {
	program *agent.Program
	agent   *agent.Agent
	monster monster
	log     strings.Builder
	limited bool // an update hit a limit, where the tiers may differ
}

func load(source string, options agent.Options) (*world, error) {
	w := &world{monster: monster{Health: 100, Position: value.Vec{X: 1, Y: 1}}}
	options.Classes = []host.Class{
		host.Expose[monster]("health", "position", "hurt", "split", "trail", "level", "crash", "self", "name", "rest").Writable("health"),
		host.ExposeHandle[ticket](host.Module{"level": func(t ticket) int32 { return int32(t) }, "add": ticket.add}).ZeroIsNil(),
		host.ExposeHandle[entity](host.Module{"level": func(e entity) float32 { return float32(e.index + e.generation) }}),
	}
	options.Modules = map[string]host.Module{"world": {
		"half": func(n float64) float64 { return n / 2 }, "root": root, "trail": w.monster.Trail,
		"ticket": func(n int16) ticket { return ticket(n) }, "entity": func(n uint32) entity { return entity{n, 1} },
	}}
	options.Print = func(_ *agent.Agent, line string) { fmt.Fprintln(&w.log, "print", line) }
	options.Limits.WallClock, options.Limits.LoadWallClock = -1, -1
	var err error
	if w.program, err = agent.Load(fstest.MapFS{"mod.lua": {Data: []byte(source)}}, "mod.lua", options); err != nil {
		return nil, err
	}
	w.agent, err = w.program.NewAgent(agent.AgentOptions{Seed: 1, Host: &w.monster})
	return w, err
}

func mustLoad(t testing.TB, source string, options agent.Options) *world {
	t.Helper()
	w, err := load(source, options)
	if err != nil {
		t.Fatalf("%v\n%s", err, strings.TrimPrefix(source, prelude))
	}
	t.Cleanup(func() { w.program.Close() })
	return w
}

// play runs a few updates and returns the log.
func (w *world) play() string {
	for range updates {
		status, err := w.agent.Tick(step)
		fmt.Fprintln(&w.log, status, err, exactly(w.monster.Health))
		if failure := (*problem.Error)(nil); errors.As(err, &failure) && failure.Limit != "" {
			w.limited = true
		}
		for _, entry := range w.agent.Blackboard() {
			fmt.Fprintf(&w.log, " %s=%s", entry.Name, show(entry.Value, 3))
		}
		fmt.Fprintln(&w.log)
	}
	return w.log.String()
}

// exactly tells all numbers apart, except NaNs.
func exactly(n float64) string {
	if math.IsNaN(n) {
		return "nan"
	}
	return fmt.Sprint(n)
}

func show(v value.Value, depth int) string {
	if n, ok := v.Number(); ok {
		return exactly(n)
	}
	if vec, ok := v.Vec(); ok {
		return fmt.Sprint(vec)
	}
	t, ok := v.Table()
	if !ok || depth == 0 {
		return value.Describe(v)
	}
	text := "{"
	for key, item := range t.All() {
		if text += show(key, 0) + ":" + show(item, depth-1) + ","; len(text) > 1000 {
			break
		}
	}
	return text + "}"
}

// agree plays a mod compiled and with other options, and returns the compiled world.
func agree(t *testing.T, source string, other agent.Options) *world {
	t.Helper()
	limits := vm.Limits{CallInstructions: 50_000}
	other.Limits = limits
	compiled, reference := mustLoad(t, source, agent.Options{Limits: limits}), mustLoad(t, source, other)
	got, want := compiled.play(), reference.play()
	if compiled.limited && !reference.limited || got != want && !reference.limited {
		t.Errorf("from line %d:\n%s\ncompiled:\n%s\nreference:\n%s", strings.Count(prelude, "\n")+1, strings.TrimPrefix(source, prelude), got, want)
	}
	return compiled
}

var interpreted = agent.Options{Interpret: true}

func agrees(t *testing.T, source string) *world {
	t.Helper()
	return agree(t, source, interpreted)
}

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }
