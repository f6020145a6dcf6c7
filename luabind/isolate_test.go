package luabind_test

import (
	"errors"
	"os"
	"testing"

	"github.com/btlua/btlua/luabind"
)

const crewHoarder = `print("loading")
	local count, hoard = 0, {}
	total = 0
	return bt.action { function(bb, c)
		print(count, #hoard, total, rawget(_G, "mark"), rawget(string, "mark"), rawget(math, "mark"))
		count, total = count + 1, total + 1
		hoard[count], mark, string.mark, math.mark = true, c.id, c.id, c.id
	end }`

func TestAnIsolatedAgentHasItsOwnVariablesAndLeavesNothingOver(t *testing.T) {
	const fresh = "0\t0\t0\tnil\tnil\tnil"
	c := crewLoad(t, crewHoarder, luabind.Options{Isolate: true})
	first, _ := c.idler(), c.idler()
	c.must(errors.Join(c.TickAll(crewStep), c.TickAll(crewStep), first.Close()))
	c.expect("loading", "1: "+fresh, "2: "+fresh, "1: 1\t1\t1\t1\t1\t1", "2: 1\t1\t1\t2\t2\t2")
	c.idler()
	c.must(c.tickEach())
	c.expect("2: 2\t2\t2\t2\t2\t2", "3: "+fresh)
	_, err := c.Reload()
	c.must(errors.Join(err, c.TickAll(crewStep)))
	c.expect("loading", "2: "+fresh, "3: "+fresh)
}

func TestWithoutIsolateAModuleVariableCannotCarryState(t *testing.T) {
	c := crewLoad(t, "local count = 0\nreturn bt.action { function() print(count) count = count + 1 end }", luabind.Options{})
	c.idler()
	c.idler()
	_ = crewFault(t, c.TickAll(crewStep), "c.mem")
	c.expect("1: 0", "2: 0")
}

func TestTablesInDefaultsBelongToOneAgent(t *testing.T) {
	const source = `return bt.tree { blackboard = { bag = { items = {} } }, function(bb, c)
		table.insert(bb.bag.items, c.id) print(#bb.bag.items) end }`
	crewModes(t, source, luabind.Options{}, func(_ *testing.T, c *crew, update func() error) {
		first, _ := c.idler(), c.idler()
		c.must(errors.Join(update(), first.Close()))
		c.idler()
		c.must(update())
		c.expect("1: 1", "2: 1", "2: 2", "3: 1")
	})
}

func TestAnIsolatedAgentWhoseFileFailsIsNotMade(t *testing.T) {
	mood := "fine"
	c := crewLoad(t, `local mood = require("game").mood()
		assert(mood ~= "broken", "not now")
		return mood == "fine" and bt.idle {} or bt.loop { bt.idle {} }`,
		luabind.Options{Isolate: true, Modules: map[string]luabind.Module{"game": {"mood": func() string { return mood }}}})
	for next, want := range map[string]string{"broken": "not now", "odd": "another tree"} {
		mood = next
		_, err := c.NewAgent(luabind.AgentOptions{})
		_ = crewFault(t, err, want)
	}
	if mood = "fine"; c.idler().ID() != 1 || len(c.Agents()) != 1 {
		t.Error("a failed spawn left an agent behind")
	}
}

func TestClosedIsolatedAgentsGiveTheirMemoryBack(t *testing.T) {
	c := crewLoad(t, `local hoard = string.rep("x", 50000)
		return bt.task { function(bb, c) bb.hoard = hoard c:wait(1) end }`, luabind.Options{Isolate: true})
	var kept []*luabind.Agent // as a game may
	churn := func(cycles int) int64 {
		for range cycles {
			kept = append(kept, c.idler())
			c.must(errors.Join(c.TickAll(crewStep), kept[len(kept)-1].Close()))
		}
		return crewHeap()
	}
	before := churn(10)
	if growth := churn(500) - before; growth > 1<<20 || len(c.Agents()) != 0 {
		t.Errorf("%d closed agents hold %d bytes", len(kept), growth)
	}
}

func TestAnIsolatedAgentDoesNotKeepTheStackThatLoadedIt(t *testing.T) {
	c := crewLoad(t, crewHoarder, luabind.Options{Isolate: true, Limits: luabind.Limits{CallDepth: 5000}})
	before := crewHeap()
	for range 50 {
		c.idler()
	}
	if each := (crewHeap() - before) / int64(len(c.Agents())); each > 100<<10 {
		t.Errorf("an agent holds %d bytes", each)
	}
}

// BenchmarkIsolation gives the costs in docs/embedding.md.
func BenchmarkIsolation(b *testing.B) {
	for _, mode := range []string{"shared", "isolated"} {
		program, err := luabind.Load(os.DirFS("testdata"), "guard.lua", luabind.Options{Isolate: mode == "isolated"})
		c := &crew{Program: program, t: b}
		c.must(err)
		const count = 2000
		before := crewHeap()
		for range count {
			c.spawn(luabind.AgentOptions{})
		}
		c.must(c.TickAll(crewStep))
		heap := float64(crewHeap()-before) / count
		b.Run(mode+"/spawn", func(b *testing.B) {
			for range b.N {
				if a, err := c.NewAgent(luabind.AgentOptions{}); err != nil || a.Close() != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(heap, "heap-B/agent")
		})
		b.Run(mode+"/update", func(b *testing.B) {
			for range b.N {
				c.must(c.TickAll(crewStep))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/agent")
		})
	}
}
