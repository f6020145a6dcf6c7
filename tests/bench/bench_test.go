package bench

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/btlua/btlua/luabind"
)

// game is one contestant with its agents. untimed, if set, runs before each update.
type game struct {
	agents          int
	untimed, update func(t int)
	sums            func() (x, score float64)
	played          int
}

type contestant func(tb testing.TB, agents int) game

// play returns the nanoseconds for each agent and update, the collector's included.
func (g *game) play(updates int) float64 {
	var took time.Duration
	for range updates {
		if g.untimed != nil {
			g.untimed(g.played)
		}
		began := time.Now()
		g.update(g.played)
		took += time.Since(began)
		g.played++
	}
	return float64(took.Nanoseconds()) / float64(updates*g.agents)
}

const (
	guards, updates = 10_000, 600
	rounds          = 30
)

var guardSums = map[int][2]float64{100: {-17519, 63738}, guards: {-1751600, 6375000}}

func (g *game) check(tb testing.TB) {
	if x, score := g.sums(); [2]float64{x, score} != guardSums[g.agents] {
		tb.Errorf("x sums to %v and score to %v, want %v", x, score, guardSums[g.agents])
	}
}

var contestants = []struct {
	name string
	make contestant
}{
	{"Limit", limit}, {"GoPeer", goPeer}, {"Glue", glue}, {"behavior3go", behavior3go},
	{"GoLeaves", goLeaves}, {"LuaLeaves", luaLeaves}, {"Interpret", interpreted},
}

func TestEveryContestantGivesTheChecksums(t *testing.T) {
	all := map[string]contestant{"two workers": onWorkers(2), "20 nodes": padded(20), "1000 nodes": padded(1000), "rolling back": rollingBack}
	for _, c := range contestants {
		all[c.name] = c.make
	}
	for name, contestant := range all {
		t.Run(name, func(t *testing.T) {
			g := contestant(t, 100)
			g.play(updates)
			g.check(t)
		})
	}
}

func memory() (live, allocations float64) {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc), float64(stats.Mallocs)
}

// BenchmarkGuard plays the whole guard workload once an iteration.
func BenchmarkGuard(b *testing.B) {
	for _, c := range contestants {
		b.Run(c.name, func(b *testing.B) {
			var nanoseconds float64
			for range b.N {
				empty, _ := memory()
				g := c.make(b, guards)
				_, before := memory()
				nanoseconds += g.play(updates)
				live, after := memory()
				g.check(b)
				b.ReportMetric((after-before)/(guards*updates), "allocs/agent-update")
				b.ReportMetric((live-empty)/guards, "B/agent")
			}
			b.ReportMetric(nanoseconds/float64(b.N), "ns/agent-update")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkRatio plays two contestants in turns, so that noise hits both alike, and reports the
// median of the rounds' ratios of time: the first's over the second's.
func BenchmarkRatio(b *testing.B) {
	for _, pair := range []struct {
		name          string
		first, second contestant
		agents        [2]int
	}{
		{"LuaLeaves:GoPeer", luaLeaves, goPeer, [2]int{guards, guards}},
		{"GoLeaves:GoPeer", goLeaves, goPeer, [2]int{guards, guards}},
		{"Glue:LuaLeaves", glue, luaLeaves, [2]int{guards, guards}},
		{"Glue:Interpret", glue, interpreted, [2]int{guards, guards}},
		{"SkirmishInterpret:Skirmish", skirmishing(true), skirmishing(false), [2]int{1000, 1000}},
		{"Waiting:LuaLeaves", waiting, luaLeaves, [2]int{guards, guards}},
		{"Nodes1000:Nodes20", padded(1000), padded(20), [2]int{guards, guards}},
		{"Agents100000:Agents10000", luaLeaves, luaLeaves, [2]int{10 * guards, guards}},
		{"Workers1:Workers2", onWorkers(1), onWorkers(2), [2]int{10 * guards, 10 * guards}},
		{"Apart1:Apart2", apart(false), apart(true), [2]int{10 * guards, 10 * guards}},
		{"Rollback:LuaLeaves", rollingBack, luaLeaves, [2]int{guards, guards}},
	} {
		b.Run(pair.name, func(b *testing.B) {
			first, second := pair.first(b, pair.agents[0]), pair.second(b, pair.agents[1])
			var firsts, seconds, ratios []float64
			for range b.N * rounds {
				one, other := first.play(updates/rounds), second.play(updates/rounds)
				firsts, seconds, ratios = append(firsts, one), append(seconds, other), append(ratios, one/other)
			}
			b.ReportMetric(median(ratios), "ratio")
			b.ReportMetric(median(firsts), "first-ns")
			b.ReportMetric(median(seconds), "second-ns")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// BenchmarkTasks times crowds whose tasks go on in every update, or all end and start again at once.
func BenchmarkTasks(b *testing.B) {
	for _, c := range []struct{ name, body string }{
		{"Resume", "while true do bb.x = c.now; c:yield() end"},
		{"Restart", "bb.x = c.now; c:yield()"},
	} {
		b.Run(c.name, func(b *testing.B) {
			crowd := newCrowd(b, `return require("bt").task { function(bb, c) `+c.body+` end }`, guards, luabind.Options{})
			g := crowd.game(crowd.tickAll)
			empty, _ := memory()
			g.play(1)
			waiting, _ := memory()
			b.ReportMetric(g.play(b.N*rounds), "ns/agent-update")
			b.ReportMetric((waiting-empty)/guards, "B/task")
			b.ReportMetric(0, "ns/op")
		})
	}
}
