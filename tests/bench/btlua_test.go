package bench

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

const step = 16 * time.Millisecond

// stride is a guard's leaf in Go. It succeeds after Ticks ticks, or never if that is 0.
type stride struct{ X, Score, Ticks int16 }

func (s *stride) Tick(_ engine.Context[*guard], g *guard) engine.Status {
	g.X, g.Score = g.X+int32(s.X), g.Score+int32(s.Score)
	if s.Ticks == 1 {
		return engine.Success
	}
	s.Ticks = max(s.Ticks-1, 0)
	return engine.Running
}

// goLeaves is the guard on the engine alone, with each agent's buffers inline.
func goLeaves(tb testing.TB, agents int) game {
	leaf := func(x, score, ticks int16) engine.Node[*guard] {
		return engine.Leaf[*guard]("stride", stride{x, score, ticks})
	}
	layout, err := engine.Compile(engine.Priority(
		engine.When(engine.Condition("near", func(g *guard) bool { return g.Near }), 0, leaf(0, 7, 0)),
		engine.When(engine.Condition("sees", func(g *guard) bool { return g.Sees }), 0, leaf(2, 0, 0)),
		engine.When(engine.Condition("hears", func(g *guard) bool { return g.Hears }), 0, engine.Sequence(leaf(1, 0, 6), leaf(0, 1, 0))),
		engine.Sequence(leaf(-1, 0, 10), leaf(0, 3, 5)),
	))
	if err != nil {
		tb.Fatal(err)
	}
	guards, brains := make([]guard, agents), make([]struct {
		data     [12]uint64
		statuses [16]engine.Status
	}, agents)
	state := func(i int) engine.State {
		return engine.State{Statuses: brains[i].statuses[:], Data: brains[i].data[:]}
	}
	for i := range guards {
		if err := layout.Init(state(i), 0); err != nil {
			tb.Fatal(err)
		}
	}
	return guardGame(guards, func(t int) {
		for i := range guards {
			g := &guards[i]
			g.Hears, g.Sees, g.Near = inputs(t, i)
			if _, err := layout.Tick(state(i), g, step); err != nil {
				tb.Fatal(err)
			}
		}
	})
}

// crowd is agents of one Lua tree.
type crowd struct {
	tb                testing.TB
	program           *luabind.Program
	agents            []*luabind.Agent
	hears, sees, near luabind.Key
}

func guardSource(tb testing.TB) string {
	text, err := os.ReadFile("../../luabind/testdata/guard.lua")
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func newCrowd(tb testing.TB, source string, agents int, options luabind.Options) *crowd {
	p, err := luabind.Load(fstest.MapFS{"main.lua": {Data: []byte(source)}}, "main.lua", options)
	if err != nil {
		tb.Fatal(err)
	}
	c := &crowd{tb, p, make([]*luabind.Agent, agents), p.Key("hears"), p.Key("sees"), p.Key("near")}
	for i := range c.agents {
		if c.agents[i], err = p.NewAgent(luabind.AgentOptions{Seed: uint64(i)}); err != nil {
			tb.Fatal(err)
		}
	}
	return c
}

func (c *crowd) sense(t, i int, a *luabind.Agent) {
	hears, sees, near := inputs(t, i)
	a.SetBool(c.hears, hears)
	a.SetBool(c.sees, sees)
	a.SetBool(c.near, near)
}

func (c *crowd) senseAll(t int) {
	for i, a := range c.agents {
		c.sense(t, i, a)
	}
}

func (c *crowd) tickAll(int) {
	if err := c.program.TickAll(step); err != nil {
		c.tb.Fatal(err)
	}
}

// oneByOne sets each agent's inputs and ticks it, as the other contestants do.
func (c *crowd) oneByOne() game {
	return c.game(func(t int) {
		for i, a := range c.agents {
			c.sense(t, i, a)
			if _, err := a.Tick(step); err != nil {
				c.tb.Fatal(err)
			}
		}
	})
}

func (c *crowd) game(update func(t int)) game {
	return game{agents: len(c.agents), update: update, sums: func() (xs, scores float64) {
		for _, a := range c.agents {
			x, _ := a.Number(c.program.Key("x"))
			score, _ := a.Number(c.program.Key("score"))
			xs, scores = xs+x, scores+score
		}
		return xs, scores
	}}
}

func luaLeaves(tb testing.TB, agents int) game {
	return newCrowd(tb, guardSource(tb), agents, luabind.Options{}).oneByOne()
}

func interpreted(tb testing.TB, agents int) game {
	return newCrowd(tb, guardSource(tb), agents, luabind.Options{Interpret: true}).oneByOne()
}

// onWorkers times TickAll alone: setting the inputs is the host's work, on one goroutine.
func onWorkers(workers int) contestant {
	return func(tb testing.TB, agents int) game {
		c := newCrowd(tb, guardSource(tb), agents, luabind.Options{Workers: workers})
		g := c.game(c.tickAll)
		g.untimed = c.senseAll
		return g
	}
}

// apart is the control for onWorkers: two programs that share nothing, one after the other or at once.
func apart(atOnce bool) contestant {
	return func(tb testing.TB, agents int) game {
		one, other := onWorkers(1)(tb, agents/2), onWorkers(1)(tb, agents/2)
		return game{agents: agents, untimed: func(t int) { one.untimed(t); other.untimed(t) }, update: func(t int) {
			var done sync.WaitGroup
			if atOnce {
				done.Go(func() { one.update(t) })
			} else {
				one.update(t)
			}
			other.update(t)
			done.Wait()
		}}
	}
}

// padded is the guard with nodes that never run, half of them in a branch that gets interrupted.
func padded(nodes int) contestant {
	const guardNodes = 15
	return func(tb testing.TB, agents int) game {
		filler := func(nodes int) string {
			return strings.Repeat("bt.sequence { walk, bt.wait { 1 }, rest }, ", nodes/4) + strings.Repeat("walk, ", nodes%4)
		}
		half := (nodes - guardNodes) / 2
		source := strings.NewReplacer(
			"approach, look }", fmt.Sprintf("approach, look, %s}", filler(half)),
			"bt.sequence { walk, rest },", "bt.sequence { walk, rest }, "+filler(nodes-guardNodes-half),
		).Replace(guardSource(tb))
		c := newCrowd(tb, source, agents, luabind.Options{})
		if c.program.Node(nodes-1).Kind == "" || c.program.Node(nodes).Kind != "" {
			tb.Fatalf("the tree does not have %d nodes", nodes)
		}
		return c.oneByOne()
	}
}

// waiting agents watch three facts, and wake at least once in ten seconds.
func waiting(tb testing.TB, agents int) game {
	c := newCrowd(tb, strings.Replace(guardSource(tb), "bt.sequence { walk, rest }", "bt.loop { bt.wait { 0, 10 } }", 1), agents, luabind.Options{})
	return c.game(c.tickAll)
}

// rollingBack takes a snapshot of each guard and rolls back to it.
func rollingBack(tb testing.TB, agents int) game {
	c, snapshots := newCrowd(tb, guardSource(tb), agents, luabind.Options{}), make([]luabind.Snapshot, agents)
	g := c.game(func(int) {
		for i, a := range c.agents {
			if a.Snapshot(&snapshots[i]) != nil || a.Rollback(&snapshots[i], luabind.RestoreOptions{}) != nil {
				tb.Fatal("refused")
			}
		}
	})
	g.untimed = c.oneByOne().update
	return g
}

// skirmishing plays testdata/skirmish.lua, from the start again after each whole game.
func skirmishing(interpret bool) contestant {
	return func(tb testing.TB, agents int) game {
		var s *skirmish
		return game{agents: agents, untimed: func(t int) {
			if t%skirmishUpdates == 0 {
				s = newSkirmish(tb, agents, interpret)
			}
		}, update: func(int) {
			if err := s.program.TickAll(50 * time.Millisecond); err != nil {
				tb.Fatal(err)
			}
		}}
	}
}
