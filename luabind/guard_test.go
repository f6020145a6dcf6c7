package luabind_test

import (
	"os"
	"testing"
	"time"

	"github.com/btlua/btlua/luabind"
)

// guards is the workload of docs/performance.md.
type guards struct {
	program           *luabind.Program
	agents            []*luabind.Agent
	hears, sees, near luabind.Key
	update            int
}

func newGuards(t testing.TB, count int, options luabind.Options) *guards {
	t.Helper()
	p, err := luabind.Load(os.DirFS("testdata"), "guard.lua", options)
	if err != nil {
		t.Fatal(err)
	}
	g := &guards{program: p, hears: p.Key("hears"), sees: p.Key("sees"), near: p.Key("near")}
	for range count {
		a, err := p.NewAgent(luabind.AgentOptions{})
		if err != nil {
			t.Fatal(err)
		}
		g.agents = append(g.agents, a)
	}
	return g
}

func (g *guards) step(t testing.TB) {
	for i, a := range g.agents {
		phase := (g.update + 37*i) % 200
		a.SetBool(g.hears, 100 <= phase && phase < 160)
		a.SetBool(g.sees, 130 <= phase && phase < 150)
		a.SetBool(g.near, 145 <= phase && phase < 150)
	}
	if err := g.program.TickAll(16 * time.Millisecond); err != nil {
		t.Fatal(err)
	}
	g.update++
}

func (g *guards) sum(key string) (sum float64) {
	for _, a := range g.agents {
		n, _ := a.Number(g.program.Key(key))
		sum += n
	}
	return sum
}

func TestTheGuardGivesItsChecksumsInEveryMode(t *testing.T) {
	for name, options := range map[string]luabind.Options{
		"compiled": {}, "interpreted": {Interpret: true}, "isolated": {Isolate: true}, "workers": {Workers: 4},
	} {
		g := newGuards(t, 100, options)
		for range 600 {
			g.step(t)
		}
		if x, score := g.sum("x"), g.sum("score"); x != -17519 || score != 63738 {
			t.Errorf("%s: x sums to %v and score to %v", name, x, score)
		}
	}
}

func TestAGuardUpdateAllocatesNothing(t *testing.T) {
	g := newGuards(t, 200, luabind.Options{})
	if allocations := testing.AllocsPerRun(200, func() {
		g.step(t)
		if _, err := g.agents[0].Tick(time.Millisecond); err != nil {
			t.Fatal(err)
		}
	}); allocations != 0 {
		t.Errorf("an update of 200 guards allocates %v times", allocations)
	}
}

func TestSnapshotAndRollbackOfAGuardAllocateNothing(t *testing.T) {
	for _, interpret := range []bool{false, true} {
		g := newGuards(t, 1, luabind.Options{Interpret: interpret})
		g.step(t)
		a := g.agents[0]
		a.SetVec(g.program.Key("near"), luabind.Vec{X: 1})
		var s luabind.Snapshot
		if allocations := testing.AllocsPerRun(100, func() {
			if a.Snapshot(&s) != nil || a.Rollback(&s, luabind.RestoreOptions{}) != nil {
				t.Fatal("refused")
			}
		}); allocations != 0 {
			t.Errorf("they allocate %v times", allocations)
		}
	}
}
