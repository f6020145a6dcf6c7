package luabind_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/agent/record"
)

// orderlyMod leaves the order of all updates and halts on the board.
const orderlyMod = `
local function note(bb, c) c.shared.trail = ((c.shared.trail or 0) * 5 + c.id) % 1000003; bb.trail = c.shared.trail end
local function work() return bt.claim { "work", slots = 2, bt.action {
  function(bb, c) note(bb, c); c.agent:call "tick"; note(bb, c); return bt.RUNNING end,
  stop = function(bb, c) note(bb, c); c.agent:call "stop"; note(bb, c); c:broadcast "bye" end } } end
return bt.kinds {
  bt.tree { name = "first", shared = {}, bt.parallel { work(), bt.request { "service" } } },
  bt.tree { name = "second", shared = {}, work() },
}`

func TestAGroupReplaysWhateverTheGameDoesToItFromACallback(t *testing.T) {
	calls := map[string]func(other *luabind.Agent) error{
		"become": func(other *luabind.Agent) error { return other.Become("second") },
		"join":   func(other *luabind.Agent) error { return other.Join("red") },
		"halt":   (*luabind.Agent).Halt,
		"close":  (*luabind.Agent).Close,
		"tick":   func(other *luabind.Agent) error { _, err := other.Tick(crewStep); return err },
		"detach": func(other *luabind.Agent) error { _, err := other.Detach(); return err },
	}
	for name, call := range calls {
		for _, callback := range []string{"tick", "stop", "start", "cancel"} {
			t.Run(name+" in "+callback, func(t *testing.T) {
				var recording bytes.Buffer
				var agents []*luabind.Agent
				made := 0
				on := crewOn(callback, func(self *luabind.Agent) error {
					made++
					if made > 4 {
						return nil
					}
					err := call(agents[self.ID()%len(agents)])
					if err != nil && !errors.Is(err, luabind.ErrBusy) && !errors.Is(err, luabind.ErrClosed) {
						t.Error(err)
					}
					return nil
				})
				c := crewLoad(t, orderlyMod, luabind.Options{Record: &recording, Services: map[string]luabind.Service{"service": {
					Start:  func(r *luabind.Request) { _ = on(r.Agent(), "start") },
					Cancel: func(r *luabind.Request, _ engine.Reason) { _ = on(r.Agent(), "cancel") },
				}}})
				agents = []*luabind.Agent{c.hire(on), c.hire(on), c.hire(on)}
				c.must(errors.Join(c.tickEach(), c.TickAll(crewStep)))
				must(c.Reload())(t)
				c.must(errors.Join(c.TickAll(crewStep), c.tickEach(), c.Close()))
				_, _, err := replay(recording.Bytes(), record.Options{})
				c.must(err)
			})
		}
	}
}

func TestDetachingLeavesTheBoardsOfOtherGroupsAlone(t *testing.T) {
	c := crewLoad(t, `return bt.tree { shared = {}, bt.idle {} }`, luabind.Options{})
	c.must(c.Group("").Set("order", "go"))
	must(c.squad("red", 1)[0].Detach())(t)
	wantShared(t, c.Group(""), "order", "go")
}

func TestAnErrorInABecomeIsCountedAsSeen(t *testing.T) {
	c := crewLoad(t, `return bt.tree { name = "only", bt.action { function() return bt.RUNNING end, stop = function() error "oops" end } }`, luabind.Options{})
	agents := c.squad("", 2)
	c.must(c.TickAll(crewStep))
	for i, a := range agents {
		if fault := crewFault(t, a.Become("only"), "oops"); fault.Seen != i {
			t.Errorf("the error of agent %d was seen %d times before, want %d", a.ID(), fault.Seen, i)
		}
	}
}

// An agent reads a fact, and then has the game close the leader, whose halt changes that fact.
func TestAMemberThatIsClosedInAnothersUpdateWakesThatOne(t *testing.T) {
	for name, gate := range map[string]string{"board": `bt.when { function(_, c) return c.shared.fallen end,`, "claim": `bt.claim { "lead",`} {
		t.Run(name, func(t *testing.T) {
			c := crewLoad(t, `return bt.kinds {
				bt.tree { name = "second", shared = {}, bt.priority {
					`+gate+` bt.sequence { function() print "leads" end, bt.idle {} } },
					bt.sequence { function(_, c) c.agent:call "close" end, bt.idle {} } } },
				bt.tree { name = "leader", shared = {}, bt.claim { "lead",
					bt.during { stop = function(_, c) c.shared.fallen = true end, bt.idle {} } } } }`, luabind.Options{})
			leader := c.spawn(luabind.AgentOptions{Kind: "leader"})
			c.hire(func(*luabind.Agent, string) error { return leader.Close() })
			c.must(errors.Join(c.tickEach(), c.tickEach()))
			c.expect("2: leads")
		})
	}
}

func TestARollbackLetsMembersSleepOnSoThatABudgetGoesAsFar(t *testing.T) {
	c := crewLoad(t, `return bt.tree { shared = {}, bt.priority {
		bt.when { function(_, c) for _ = 1, 100 do end return c.shared.alarm end, bt.sequence { function() print "alarmed" end, bt.idle {} } },
		bt.claim { "lead", bt.sequence { function() print "leads" end, bt.idle {} } },
		bt.idle {} } }`, luabind.Options{})
	agents := c.squad("red", 2)
	c.must(errors.Join(c.TickAll(crewStep), c.TickAll(crewStep)))
	c.expect("1: leads")
	var asleep luabind.Snapshot
	c.must(c.Snapshot(&asleep))
	rollBack := func() {
		c.must(c.Rollback(&asleep, luabind.RestoreOptions{}))
		if !must(c.TickWithin(crewStep, luabind.Budget{Instructions: 1}))(t) {
			t.Error("the rollback has woken the members")
		}
	}
	rollBack()
	c.must(errors.Join(c.Group("red").Set("alarm", true), c.TickAll(crewStep)))
	c.expect("1: alarmed", "2: alarmed")
	rollBack()
	c.must(errors.Join(agents[0].Close(), c.TickAll(crewStep)))
	c.expect("2: leads")
	rollBack()
	c.must(errors.Join(c.Group("red").Set("alarm", true), c.TickAll(crewStep)))
	c.expect("1: alarmed", "2: alarmed")
}

func TestComparingALongStringWithAWatchedKeyIsMeteredOnEitherBoard(t *testing.T) {
	for _, board := range []string{"bb", "c.shared"} {
		source := `return bt.tree { shared = {}, bt.priority {
			bt.when { function(bb, c) return ` + board + `.text == 1 end, bt.idle {} },
			function(bb, c)
				local one, other = ("x"):rep(50000) .. "a", ("x"):rep(50000) .. "b"
				for _ = 1, 2000 do ` + board + `.text = one; ` + board + `.text = other end
			end } }`
		crewModes(t, source, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
			c.squad("", 1)
			_ = crewFault(t, update(), "Instructions")
		})
	}
}
