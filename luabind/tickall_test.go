package luabind_test

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

// crewTown mixes sleeping, random draws, tables, tasks, requests, events, errors and despawning.
const crewTown = `
local function note(word) return function(bb, c) print(word, c.now, math.random(100)) end end
return bt.tree { blackboard = { done = 0, log = {} }, bt.priority {
	bt.when { bt.compare { "danger", "==", true }, grace = 0.25, bt.sequence { note("flee"), bt.request { "work", "run" }, bt.idle {} } },
	bt.on { "bell", into = "bell", bt.task { stop = function(_, _, why) print(why) end, function(bb, c)
		c:wait(math.random() / 2)
		local status, pay = c:request("work", bb.bell)
		bb.done = bb.done + (pay or 0)
		bb.log[#bb.log % 5 + 1] = tostring(status)
	end } },
	bt.cooldown { seconds = 2, bt.sequence { bt.chance { 0.05 }, function(bb, c) c.agent:call("trouble") end } },
	bt.sequence { bt.wait { 0.2, 2 }, note("woke") },
} }`

// crewRunTown plays the same 30 updates in any way, and returns all that the game could see.
func crewRunTown(t *testing.T, options luabind.Options, traced, oneByOne bool) []string {
	var c *crew
	var pending []*luabind.Request
	log := func(parts ...any) { c.printed = append(c.printed, fmt.Sprintln(parts...)) }
	options.Services = map[string]luabind.Service{"work": {
		Start:  func(r *luabind.Request) { log("start", r.Agent().ID(), r.Arg()); pending = append(pending, r) },
		Cancel: func(r *luabind.Request, why engine.Reason) { log("cancel", r.Agent().ID(), why) },
	}}
	if traced {
		options.Trace = func(a *luabind.Agent, e engine.Event) { log("trace", a.ID(), e) }
	}
	c = crewLoad(t, crewTown, options)
	for i := range 800 { // enough for seven workers
		member := &crewMember{on: func(self *luabind.Agent, _ string) error {
			if self.ID()%2 == 0 {
				return self.Close()
			}
			return errors.New("trouble")
		}}
		member.agent = c.spawn(luabind.AgentOptions{Seed: uint64(i), Host: member})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		agents := c.Agents()
		for range 20 {
			agents[random.IntN(len(agents))].SetBool(c.Key("danger"), random.IntN(3) == 0)
			c.must(agents[random.IntN(len(agents))].Send("bell", random.IntN(9)))
		}
		pending = slices.DeleteFunc(pending, func(r *luabind.Request) bool {
			return random.IntN(4) == 0 && r.Finish(engine.Success, random.IntN(9)) == nil
		})
		if oneByOne {
			log(c.tickEach())
		} else {
			log(c.TickAll(crewStep))
		}
		for _, a := range c.Agents()[:50] {
			log(a.ID(), a.Now(), a.Status())
		}
	}
	for _, a := range c.Agents() {
		saved, err := a.Save()
		log("saved", a.ID(), a.Now(), crc32.ChecksumIEEE(saved), err)
	}
	return c.printed
}

func crewSame(t *testing.T, name string, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("%s: line %d is %q, want %q", name, i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%s: %d lines, want %d", name, len(got), len(want))
	}
}

func TestTickAllDoesTheSameOnAnyNumberOfWorkersAndAsTick(t *testing.T) {
	for _, traced := range []bool{false, true} {
		want := crewRunTown(t, luabind.Options{}, traced, true)
		for _, word := range []string{"flee", "woke", "start", "cancel", "lower_priority", "trouble"} {
			if !strings.Contains(strings.Join(want, ""), word) {
				t.Fatalf("the run has no %q", word)
			}
		}
		for _, workers := range []int{1, 2, 7} {
			got := crewRunTown(t, luabind.Options{Workers: workers}, traced, false)
			crewSame(t, fmt.Sprintf("%d workers, traced %v", workers, traced), got, want)
		}
		// An interpreted task is saved without its place.
		isSave := func(line string) bool { return strings.HasPrefix(line, "saved ") }
		got := crewRunTown(t, luabind.Options{Workers: 4, Interpret: true}, traced, false)
		crewSame(t, fmt.Sprint("interpreted, traced ", traced), slices.DeleteFunc(got, isSave), slices.DeleteFunc(want, isSave))
	}
}

func TestASleepersClockIsRightWhoeverWakesItAndWhen(t *testing.T) {
	const source = `return bt.priority {
		bt.when { bt.compare { "poked", "==", true }, bt.sequence { bt.set { "poked", false }, function(_, c) print(c.now) end } },
		bt.when { bt.compare { "poker", "==", true }, function(_, c) c.agent:call("poke") return bt.RUNNING end },
		bt.wait { 100 } }`
	crewModes(t, source, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
		before := c.idler()
		var after *luabind.Agent
		c.hire(func(self *luabind.Agent, _ string) error {
			if self.Now() == 5*crewStep {
				before.SetBool(c.Key("poked"), true)
				after.SetBool(c.Key("poked"), true)
			}
			if self.Now() == crewStep && before.Now() != crewStep {
				t.Errorf("an agent that has just fallen asleep has the clock %v", before.Now())
			}
			return nil
		}).SetBool(c.Key("poker"), true)
		after = c.idler()
		for range 10 {
			c.must(update())
		}
		if c.expect("3: 0.5", "1: 0.6"); before.Now() != time.Second || after.Now() != time.Second {
			t.Errorf("after a second the clocks read %v and %v", before.Now(), after.Now())
		}
	})
}

func TestTickAndTickAllMayBeMixed(t *testing.T) {
	c := crewLoad(t, `return bt.sequence { bt.wait { 1 }, function(_, c) print(c.now) end, bt.idle {} }`, luabind.Options{})
	hurried, _ := c.idler(), c.idler()
	for range 11 {
		c.must(c.TickAll(crewStep))
		c.tick(hurried, engine.Running)
	}
	c.expect("1: 1.1", "2: 1.1")
	if _, err := hurried.Tick(-1); err == nil || c.TickAll(-1) == nil || hurried.Now() != 22*crewStep {
		t.Errorf("negative steps gave %v, and the clock reads %v", err, hurried.Now())
	}
}

func TestAnEventSentDuringTickAllWaitsForTheNext(t *testing.T) {
	c := crewLoad(t, `return bt.sequence { function(_, c) c.agent:call("") end, bt.wait_for { "ping" } }`, luabind.Options{Workers: 4})
	agents := make([]*luabind.Agent, 600)
	for i := range agents {
		agents[i] = c.hire(func(*luabind.Agent, string) error { return agents[(i+300)%600].Send("ping", nil) })
	}
	for _, want := range []engine.Status{engine.Running, engine.Success} {
		c.must(c.TickAll(crewStep))
		if i := slices.IndexFunc(agents, func(a *luabind.Agent) bool { return a.Status() != want }); i >= 0 {
			t.Fatalf("agent %d is %v, want %v", i+1, agents[i].Status(), want)
		}
	}
}

func TestWorkersMaySpawnAndDespawnAtOnce(t *testing.T) {
	for _, isolate := range []bool{false, true} {
		c := crewLoad(t, `return bt.action { function(bb, c) c.agent:call("split") end }`, luabind.Options{Workers: 4, Isolate: isolate})
		var split func(*luabind.Agent, string) error
		split = func(self *luabind.Agent, _ string) error {
			c.hire(split).SetNumber(c.Key("parent"), float64(self.ID()))
			return self.Close()
		}
		for range 400 {
			c.hire(split)
		}
		c.must(errors.Join(c.TickAll(crewStep), c.TickAll(crewStep)))
		parents := map[float64]bool{}
		for i, a := range c.Agents() {
			parent, _ := a.Number(c.Key("parent"))
			if parents[parent] = true; a.ID() != 801+i || a.Now() != 0 {
				t.Fatalf("agent %d has the ID %d and the clock %v", i, a.ID(), a.Now())
			}
		}
		if len(parents) != 400 {
			t.Errorf("the children have %d parents", len(parents))
		}
	}
}

func TestAPanicInPrintDuringTickAllRepeatsNoCall(t *testing.T) {
	var lines []string
	p, err := luabind.Load(crewFiles(`return bt.action { function(_, c) print(c.id, c.now) end }`), "main.lua", luabind.Options{
		Print: func(_ *luabind.Agent, line string) {
			if lines = append(lines, line); len(lines) == 2 {
				panic("the log is full")
			}
		},
	})
	c := &crew{Program: p, t: t}
	c.must(err)
	for range 3 {
		c.spawn(luabind.AgentOptions{})
	}
	func() {
		defer func() { lines = append(lines, fmt.Sprint(recover())) }()
		_ = c.TickAll(time.Second)
	}()
	c.must(c.TickAll(time.Second))
	crewSame(t, "prints", lines, []string{"1\t1", "2\t1", "the log is full", "1\t2", "2\t2", "3\t1", "3\t2"})
}

func TestTenThousandAgentsTakeEventsAndResultsFromOtherGoroutines(t *testing.T) {
	const count = 10_000
	requests := make(chan *luabind.Request, count)
	var finished atomic.Int64
	c := crewLoad(t, `return bt.tree { blackboard = { paid = 0 }, bt.parallel {
		bt.loop { times = 3, bt.sequence { bt.request { "work", function(_, c) return { c.id } end, into = "pay" },
			function(bb) bb.paid = bb.paid + bb.pay[1] end } },
		bt.task { function(bb, c) bb.heard = c:wait_for("bell").id end } } }`,
		luabind.Options{Workers: 4, Services: map[string]luabind.Service{"work": {Start: func(r *luabind.Request) { requests <- r }}}})
	for range count {
		c.spawn(luabind.AgentOptions{})
	}
	agents := c.Agents()
	var others sync.WaitGroup
	for half := range 2 {
		others.Add(2)
		go func() {
			defer others.Done()
			for r := range requests {
				if r.Finish(engine.Success, r.Arg()) == nil {
					finished.Add(1)
				}
			}
		}()
		go func() {
			defer others.Done()
			for _, a := range agents[half*count/2:][:count/2] {
				if err := a.Send("bell", map[string]int{"id": a.ID()}); err != nil {
					t.Error(err)
				}
				runtime.Gosched()
			}
		}()
	}
	for len(c.Agents()) > 0 {
		c.must(c.TickAll(crewStep))
		for _, a := range c.Agents() {
			if a.Status() == engine.Running {
				continue
			}
			paid, _ := a.Number(c.Key("paid"))
			if heard, _ := a.Number(c.Key("heard")); int(heard) != a.ID() || paid != 3*heard {
				t.Fatalf("agent %d heard %v and was paid %v", a.ID(), heard, paid)
			}
			c.must(a.Close())
		}
	}
	close(requests)
	if others.Wait(); finished.Load() != 3*count {
		t.Errorf("%d requests were finished", finished.Load())
	}
}
