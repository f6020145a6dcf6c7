package luabind_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

const crewStep = 100 * time.Millisecond

// crew is a program whose mod can call back into the test through c.agent:call(word).
type crew struct {
	*luabind.Program
	t       testing.TB
	printed []string // as "id: line"
}

type crewMember struct {
	agent *luabind.Agent
	on    func(self *luabind.Agent, word string) error
}

func (m *crewMember) Call(word string) error { return m.on(m.agent, word) }

// crewFiles puts the require on the source's first line, so that line numbers are the source's own.
func crewFiles(source string) fstest.MapFS {
	return fstest.MapFS{"main.lua": {Data: []byte(`local bt = require "bt" ` + source)}}
}

func crewLoad(t testing.TB, source string, options luabind.Options) *crew {
	t.Helper()
	c := &crew{t: t}
	options.Classes = append(options.Classes, luabind.Expose[crewMember]("call"))
	options.Limits.WallClock, options.Limits.LoadWallClock = -1, -1
	options.Print = func(a *luabind.Agent, line string) {
		if a != nil {
			line = fmt.Sprintf("%d: %s", a.ID(), line)
		}
		c.printed = append(c.printed, line)
	}
	var err error
	if c.Program, err = luabind.Load(crewFiles(source), "main.lua", options); err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *crew) spawn(options luabind.AgentOptions) *luabind.Agent {
	c.t.Helper()
	a, err := c.NewAgent(options)
	c.must(err)
	return a
}

func (c *crew) hire(on func(self *luabind.Agent, word string) error) *luabind.Agent {
	member := &crewMember{on: on}
	member.agent = c.spawn(luabind.AgentOptions{Host: member})
	return member.agent
}

func (c *crew) idler() *luabind.Agent {
	return c.hire(func(*luabind.Agent, string) error { return nil })
}

func (c *crew) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *crew) tick(a *luabind.Agent, want engine.Status) {
	c.t.Helper()
	if status, err := a.Tick(crewStep); status != want || err != nil {
		c.t.Fatalf("agent %d gave %v and %v, want %v", a.ID(), status, err, want)
	}
}

func (c *crew) tickEach() (err error) {
	for _, a := range c.Agents() {
		if _, fault := a.Tick(crewStep); !errors.Is(fault, luabind.ErrClosed) {
			err = errors.Join(err, fault)
		}
	}
	return err
}

// expect compares what was printed since the last call.
func (c *crew) expect(want ...string) {
	c.t.Helper()
	if !slices.Equal(c.printed, want) {
		c.t.Fatalf("printed %q, want %q", c.printed, want)
	}
	c.printed = nil
}

// crewModes runs a test in each way of running leaves, and of updating all agents once.
func crewModes(t *testing.T, source string, options luabind.Options, test func(t *testing.T, c *crew, update func() error)) {
	for _, tier := range []string{"compiled", "interpreted", "isolated"} {
		options.Interpret, options.Isolate = tier == "interpreted", tier == "isolated"
		t.Run(tier+"/Tick", func(t *testing.T) {
			c := crewLoad(t, source, options)
			test(t, c, c.tickEach)
		})
		t.Run(tier+"/TickAll", func(t *testing.T) {
			c := crewLoad(t, source, options)
			test(t, c, func() error { return c.TickAll(crewStep) })
		})
	}
}

func crewFault(t *testing.T, err error, text string) *luabind.Error {
	t.Helper()
	var fault *luabind.Error
	if !errors.As(err, &fault) || !strings.Contains(fault.Error(), text) {
		t.Fatalf("got the error %v, want an *Error with %q", err, text)
	}
	return fault
}

func crewHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

const crewWorker = `return bt.tree { blackboard = { ticks = 0 }, bt.action {
	start = function() print("start") end,
	stop = function(bb, c, why) print("stop " .. why) c.agent:call("stop") end,
	function(bb, c) c.agent:call("tick") bb.ticks = bb.ticks + 1 print("tick " .. bb.ticks) return bt.RUNNING end } }`

func crewOn(word string, do func(self *luabind.Agent) error) func(*luabind.Agent, string) error {
	return func(self *luabind.Agent, called string) error {
		if called != word {
			return nil
		}
		return do(self)
	}
}

func TestHaltStopsOnceAndKeepsTheBlackboard(t *testing.T) {
	crewModes(t, crewWorker, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
		a := c.idler()
		c.must(errors.Join(a.Halt(), update(), a.Halt(), a.Halt()))
		if a.Status() != 0 || a.Now() != crewStep {
			t.Errorf("a halted agent has the status %v and the clock %v", a.Status(), a.Now())
		}
		c.must(errors.Join(update(), a.Close(), a.Close(), update()))
		c.expect("1: start", "1: tick 1", "1: stop host", "1: start", "1: tick 2", "1: stop host")
	})
}

func TestALeafThatDespawnsItsOwnAgentFinishesItsUpdateFirst(t *testing.T) {
	crewModes(t, crewWorker, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
		c.hire(crewOn("tick", (*luabind.Agent).Close))
		survivor := c.idler()
		c.must(update())
		slices.Sort(c.printed)
		c.expect("1: start", "1: stop host", "1: tick 1", "2: start", "2: tick 1")
		c.must(update())
		if c.expect("2: tick 2"); !slices.Equal(c.Agents(), []*luabind.Agent{survivor}) {
			t.Errorf("%d agents are left", len(c.Agents()))
		}
	})
}

func TestALeafThatHaltsItsOwnAgentStartsAfreshNextTime(t *testing.T) {
	crewModes(t, crewWorker, luabind.Options{}, func(_ *testing.T, c *crew, update func() error) {
		c.hire(func(self *luabind.Agent, _ string) error { return self.Halt() })
		c.must(errors.Join(update(), update()))
		c.expect("1: start", "1: tick 1", "1: stop host", "1: start", "1: tick 2", "1: stop host")
	})
}

func TestStopHooksMayCloseEachOthersAgents(t *testing.T) {
	crewModes(t, crewWorker, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
		closeAll := crewOn("stop", func(*luabind.Agent) (err error) {
			for _, a := range c.Agents() {
				err = errors.Join(err, a.Close())
			}
			return err
		})
		first, _, _ := c.hire(closeAll), c.hire(closeAll), c.hire(closeAll)
		c.must(update())
		c.printed = nil
		c.must(errors.Join(first.Halt(), update()))
		if c.expect("1: stop host", "2: stop host", "3: stop host"); len(c.Agents()) != 0 {
			t.Errorf("%d agents are left", len(c.Agents()))
		}
	})
}

func TestALeafMayDespawnAgentsBeforeAndAfterItsOwn(t *testing.T) {
	crewModes(t, crewWorker, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
		var victims []*luabind.Agent
		before := c.idler()
		c.hire(crewOn("tick", func(*luabind.Agent) (err error) {
			for _, victim := range victims {
				err = errors.Join(err, victim.Close())
			}
			return err
		}))
		after := c.idler()
		c.must(update())
		victims = []*luabind.Agent{before, after}
		c.must(update())
		if stops := strings.Count(strings.Join(c.printed, "\n"), "stop host"); stops != 2 {
			t.Errorf("printed %q", c.printed)
		}
		c.printed = nil
		c.must(update())
		c.expect("2: tick 3")
	})
}

func TestALeafMaySpawnAnAgentAndOutsideTickAllTickIt(t *testing.T) {
	crewModes(t, crewWorker, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
		var child *luabind.Agent
		var refusal error
		c.hire(crewOn("tick", func(*luabind.Agent) error {
			if child == nil {
				child = c.idler()
				child.SetNumber(c.Key("ticks"), 10)
				_, refusal = child.Tick(crewStep)
			}
			return nil
		}))
		c.must(errors.Join(update(), update()))
		if strings.HasSuffix(t.Name(), "/Tick") {
			c.must(refusal)
			c.expect("1: start", "2: start", "2: tick 11", "1: tick 1", "1: tick 2", "2: tick 12")
		} else if c.expect("1: start", "1: tick 1", "1: tick 2", "2: start", "2: tick 11"); !errors.Is(refusal, luabind.ErrBusy) {
			t.Errorf("ticking during TickAll gave %v", refusal)
		}
	})
}

func TestWhatCannotHappenDuringAnUpdateIsRefused(t *testing.T) {
	crewModes(t, crewWorker, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
		a := c.hire(func(self *luabind.Agent, word string) error {
			_, tick := self.Tick(0)
			_, save := self.Save()
			_, reload := c.Reload()
			for name, err := range map[string]error{
				"Tick": tick, "Save": save, "Reload": reload, "Snapshot": self.Snapshot(&luabind.Snapshot{}),
				"TickAll": c.TickAll(0), "Program.Save": c.Save(io.Discard), "Program.Close": c.Close(),
			} {
				if !errors.Is(err, luabind.ErrBusy) {
					t.Errorf("%s in the %s function gave %v", name, word, err)
				}
			}
			return nil
		})
		c.must(errors.Join(update(), a.Halt()))
		c.expect("1: start", "1: tick 1", "1: stop host")
	})
}

func TestAClosedAgentIsInertAndItsSuccessorIsFresh(t *testing.T) {
	crewModes(t, crewWorker, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
		old, ticks, loose := c.idler(), c.Key("ticks"), c.Key("loose")
		old.SetString(loose, "mine")
		var snapshot luabind.Snapshot
		c.must(errors.Join(update(), old.Snapshot(&snapshot)))
		saved, err := old.Save()
		c.must(errors.Join(err, old.Send("late", 1), old.Close()))
		heir := c.idler()
		_, tick := old.Tick(0)
		_, save := old.Save()
		_, restore := old.Restore(saved, luabind.RestoreOptions{})
		for name, err := range map[string]error{
			"Tick": tick, "Save": save, "Restore": restore, "Halt": old.Halt(), "Send": old.Send("x", nil), "Set": old.Set(ticks, 5),
			"Snapshot": old.Snapshot(&luabind.Snapshot{}), "Rollback": old.Rollback(&snapshot, luabind.RestoreOptions{}),
		} {
			if !errors.Is(err, luabind.ErrClosed) {
				t.Errorf("%s gave %v", name, err)
			}
		}
		for _, key := range []luabind.Key{ticks, loose} {
			old.SetBool(key, true)
			old.SetString(key, "x")
			old.SetVec(key, luabind.Vec{X: 1})
			old.SetNumber(key, 50)
			if got := fmt.Sprint(old.Bool(key)) + fmt.Sprint(old.Number(key)) + fmt.Sprint(old.String(key)) +
				fmt.Sprint(old.Vec(key)) + fmt.Sprint(old.Get(key)); strings.Contains(got, "true") {
				t.Errorf("a closed agent has a key: %s", got)
			}
		}
		if old.ID() != 1 || old.Host() != nil || old.Status() != 0 || old.Now() != 0 || old.Requests() != nil || old.Close() != nil {
			t.Error("a closed agent still has state")
		}
		if _, inherited := heir.Get(loose); inherited || heir.Now() != 0 {
			t.Error("the successor has inherited state")
		}
		c.printed = nil
		c.must(update())
		c.expect("2: start", "2: tick 1")
	})
}

func TestClosingAProgramStopsEveryAgentAndEndsItsUse(t *testing.T) {
	c := crewLoad(t, crewWorker, luabind.Options{})
	jammed := errors.New("jammed")
	c.hire(crewOn("stop", func(*luabind.Agent) error { return jammed }))
	last := c.idler()
	c.must(c.TickAll(crewStep))
	c.printed = nil
	if err := c.Close(); !errors.Is(err, jammed) {
		t.Errorf("Close gave %v", err)
	}
	c.must(c.Close())
	c.expect("1: stop host", "2: stop host")
	_, spawn := c.NewAgent(luabind.AgentOptions{})
	_, reload := c.Reload()
	_, tick := last.Tick(0)
	for name, err := range map[string]error{"NewAgent": spawn, "Reload": reload, "Tick": tick, "TickAll": c.TickAll(0), "Save": c.Save(io.Discard)} {
		if !errors.Is(err, luabind.ErrClosed) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestAMillionSpawnsAndClosesLeaveTheHeapFlat(t *testing.T) {
	c := crewLoad(t, `return bt.parallel {
		function(bb, c) bb.id, c.mem.id = c.id, c.id return bt.RUNNING end,
		bt.request { "work" },
		bt.on { "nap", bt.task { function(bb, c) c:wait(1) end } },
		master = 1 }`, luabind.Options{Services: map[string]luabind.Service{"work": {Start: func(*luabind.Request) {}}}})
	var alive [100]*luabind.Agent
	churn := func(cycles int) int64 {
		for i := range cycles {
			slot := &alive[i*7%len(alive)]
			if *slot != nil {
				c.must(errors.Join((*slot).Send("unread", nil), (*slot).Close()))
			}
			if *slot, _ = c.NewAgent(luabind.AgentOptions{}); i%1000 == 0 {
				c.must(errors.Join((*slot).Send("nap", nil), c.TickAll(crewStep)))
			}
		}
		return crewHeap()
	}
	before := churn(10_000)
	if growth := churn(1_000_000) - before; growth > 256<<10 || len(c.Agents()) != len(alive) {
		t.Errorf("the heap grew by %d bytes, and there are %d agents", growth, len(c.Agents()))
	}
}
