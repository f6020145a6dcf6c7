//go:build unix

package bench

import (
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind"
)

// Each file in testdata/leaves is plain Lua 5.1 that returns function(bb, c) and adds to bb.sum.
// One whose name starts with task_ is a task, and elsewhere a coroutine.

var onlyLeaves = flag.String("leaves", "", "a regular expression for the rows of BenchmarkOrdinaryTable")

const leafAgents, warmUpdates = 1000, 10

// runner plays warmUpdates and then some timed updates of a leaf. It returns the checksum and the CPU time.
type runner func(tb testing.TB, leaf string, agents, updates int) (sum float64, took time.Duration)

func leafPath(leaf string) string { return "testdata/leaves/" + leaf + ".lua" }
func isTask(leaf string) bool     { return strings.HasPrefix(leaf, "task_") }

func leafNames(tb testing.TB) []string {
	names, err := filepath.Glob(leafPath("*"))
	if len(names) == 0 {
		tb.Fatal("found no leaves", err)
	}
	for i, path := range names {
		names[i] = strings.TrimSuffix(filepath.Base(path), ".lua")
	}
	return names
}

func stopOn(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// cpuTime returns the time of the whole process, so the collector's is included.
func cpuTime(tb testing.TB, work func()) time.Duration {
	runtime.GC()
	before := cpuClock(tb)
	work()
	return cpuClock(tb) - before
}

// cpuClock returns the processor time that this process has used.
func cpuClock(tb testing.TB) time.Duration {
	var usage syscall.Rusage
	stopOn(tb, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// leafCrowd is a program whose tree is one leaf.
type leafCrowd struct{ *luabind.Program }

func newLeafCrowd(tb testing.TB, source []byte, task bool, options luabind.Options) leafCrowd {
	kind := "action"
	if task {
		kind = "task"
	}
	main := `local bt = require "bt"; return bt.tree { blackboard = { sum = 0 }, bt.` + kind + ` { require "leaf" } }`
	p, err := luabind.Load(fstest.MapFS{"main.lua": {Data: []byte(main)}, "leaf.lua": {Data: source}}, "main.lua", options)
	stopOn(tb, err)
	return leafCrowd{p}
}

func loadLeaf(tb testing.TB, leaf string, agents int, options luabind.Options) leafCrowd {
	source, err := os.ReadFile(leafPath(leaf))
	stopOn(tb, err)
	crowd := newLeafCrowd(tb, source, isTask(leaf), options)
	crowd.spawn(tb, agents)
	crowd.play(tb, warmUpdates)
	return crowd
}

func (c leafCrowd) spawn(tb testing.TB, agents int) {
	for range agents {
		_, err := c.NewAgent(luabind.AgentOptions{})
		stopOn(tb, err)
	}
}

func (c leafCrowd) play(tb testing.TB, updates int) {
	for range updates {
		stopOn(tb, c.TickAll(time.Second/60))
	}
}

func inBtlua(options luabind.Options) runner {
	return func(tb testing.TB, leaf string, agents, updates int) (sum float64, took time.Duration) {
		crowd := loadLeaf(tb, leaf, agents, options)
		took = cpuTime(tb, func() { crowd.play(tb, updates) })
		for _, a := range crowd.Agents() {
			n, _ := a.Number(crowd.Key("sum"))
			sum += n
		}
		stopOn(tb, crowd.Close())
		return sum, took
	}
}

func inGopherLua(tb testing.TB, leaf string, agents, updates int) (sum float64, took time.Duration) {
	state := lua.NewState()
	defer state.Close()
	call := func(fn lua.LValue, arguments ...lua.LValue) lua.LValue {
		stopOn(tb, state.CallByParam(lua.P{Fn: fn, NRet: 1, Protect: true}, arguments...))
		return state.Get(-1)
	}
	driver, err := state.LoadFile("testdata/driver.lua")
	stopOn(tb, err)
	play := call(driver, lua.LString(leafPath(leaf)), lua.LNumber(agents))
	call(play, lua.LNumber(warmUpdates))
	took = cpuTime(tb, func() { sum = float64(lua.LVAsNumber(call(play, lua.LNumber(updates)))) })
	return sum, took
}

func inCommand(name string, flags ...string) runner {
	return func(tb testing.TB, leaf string, agents, updates int) (sum float64, took time.Duration) {
		if _, err := exec.LookPath(name); err != nil {
			tb.Skip(err)
		}
		command := exec.Command(name, flags...)
		command.Args = append(command.Args, "testdata/driver.lua", leafPath(leaf), strconv.Itoa(agents), strconv.Itoa(warmUpdates), strconv.Itoa(updates))
		out, _ := command.CombinedOutput()
		var seconds float64
		if _, err := fmt.Sscan(string(out), &sum, &seconds); err != nil {
			tb.Fatalf("%s printed %q", name, out)
		}
		return sum, time.Duration(seconds * float64(time.Second))
	}
}

func TestEveryRuntimeGivesALeafTheSameChecksum(t *testing.T) {
	const agents, updates = 7, 40
	untimed := luabind.Limits{WallClock: -1, LoadWallClock: -1}
	others := map[string]runner{
		"Interpret": inBtlua(luabind.Options{Limits: untimed, Interpret: true}), "gopher-lua": inGopherLua,
		"lua5.1": inCommand("lua5.1"), "luajit": inCommand("luajit", "-joff"),
	}
	for _, leaf := range leafNames(t) {
		want, _ := inBtlua(luabind.Options{Limits: untimed})(t, leaf, agents, updates)
		for name, run := range others {
			t.Run(leaf+"/"+name, func(t *testing.T) {
				if got, _ := run(t, leaf, agents, updates); got != want || got == 0 {
					t.Errorf("the checksum is %v, and btlua's is %v", got, want)
				}
			})
		}
	}
}

// BenchmarkOrdinary runs btlua alone, for profiling. One operation is one update of one agent.
func BenchmarkOrdinary(b *testing.B) {
	for _, leaf := range leafNames(b) {
		b.Run(leaf, func(b *testing.B) {
			crowd := loadLeaf(b, leaf, leafAgents, luabind.Options{})
			b.ReportAllocs()
			b.ResetTimer()
			took := cpuTime(b, func() { crowd.play(b, (b.N+leafAgents-1)/leafAgents) })
			b.ReportMetric(float64(took)/float64(b.N), "cpu-ns/op")
		})
	}
}

// leafTimes returns the CPU nanoseconds of one agent's update in lua5.1, btlua, LuaJIT and gopher-lua.
// The first three take turns for three rounds of about 0.1 s of lua5.1, and the quickest round counts.
func leafTimes(b *testing.B, leaf string) (times [4]float64) {
	runners := []runner{inCommand("lua5.1"), inBtlua(luabind.Options{}), inCommand("luajit", "-joff")}
	_, trial := runners[0](b, leaf, leafAgents, 5)
	updates := max(5, int(500*time.Millisecond/trial))
	for round := range 3 {
		var sums [3]float64
		for i, run := range runners {
			sum, took := run(b, leaf, leafAgents, updates)
			each := float64(took) / float64(leafAgents*updates)
			if round == 0 || each < times[i] {
				times[i] = each
			}
			sums[i] = sum
		}
		if sums[1] != sums[0] || sums[2] != sums[0] {
			b.Fatalf("%s has the checksums %v", leaf, sums)
		}
	}
	updates = (updates + 2) / 3
	_, took := inGopherLua(b, leaf, leafAgents, updates)
	times[3] = float64(took) / float64(leafAgents*updates)
	return times
}

// BenchmarkOrdinaryTable prints each leaf's CPU time as a multiple of lua5.1's. Run it with -benchtime 1x.
func BenchmarkOrdinaryTable(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	wanted, err := regexp.Compile(*onlyLeaves)
	stopOn(b, err)
	row := func(name, nanoseconds string, ratios [3]float64) {
		fmt.Printf("%-24s %10s %8.2f %13.2f %11.2f\n", name, nanoseconds, ratios[0], ratios[1], ratios[2])
	}
	fmt.Printf("%-24s %10s %8s %13s %11s\n", "leaf", "lua5.1 ns", "btlua", "luajit -joff", "gopher-lua")
	product, worst, count := [3]float64{1, 1, 1}, [3]float64{}, 0.0
	for _, leaf := range leafNames(b) {
		if !wanted.MatchString(leaf) {
			continue
		}
		times := leafTimes(b, leaf)
		ratios := [3]float64{times[1] / times[0], times[2] / times[0], times[3] / times[0]}
		row(leaf, fmt.Sprintf("%.0f", times[0]), ratios)
		if !isTask(leaf) {
			count++
			for i, ratio := range ratios {
				product[i], worst[i] = product[i]*ratio, max(worst[i], ratio)
			}
		}
	}
	if count > 0 {
		row("geometric mean, no tasks", "", [3]float64{math.Pow(product[0], 1/count), math.Pow(product[1], 1/count), math.Pow(product[2], 1/count)})
		row("worst, no tasks", "", worst)
	}
}

// heapOfAgent returns the live bytes for each agent of a leaf, after three updates.
func heapOfAgent(b *testing.B, source []byte, task bool) float64 {
	const agents = 10_000
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	crowd := newLeafCrowd(b, source, task, luabind.Options{})
	before := live()
	crowd.spawn(b, agents)
	crowd.play(b, 3)
	after := live()
	stopOn(b, crowd.Close())
	return (after - before) / agents
}

// BenchmarkHeap reports what an agent holds beyond one whose leaf only sets two numbers.
func BenchmarkHeap(b *testing.B) {
	const records = `return function(bb, c)
		bb.x = {}
		for i = 1, 12 do bb.x[i] = { id = i, x = c.id + 0.5, y = i * 1000.5, heat = c.id * i } end
	end`
	haul, err := os.ReadFile(leafPath("task_haul"))
	stopOn(b, err)
	bare := heapOfAgent(b, []byte("return function(bb, c) bb.x, bb.sum = c.id, 1 end"), false)
	b.ReportMetric(bare, "B/bare-agent")
	b.ReportMetric(heapOfAgent(b, haul, true)-bare, "B/waiting-task")
	b.ReportMetric(heapOfAgent(b, []byte(records), false)-bare, "B/twelve-records")
}
