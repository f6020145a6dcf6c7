package agent

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

func agentOf(t *testing.T, text string, options Options) *Agent {
	t.Helper()
	p, err := Load(fstest.MapFS{"main.lua": {Data: []byte(`local bt = require "bt" ` + text)}}, "main.lua", options)
	if err != nil {
		t.Fatal(err)
	}
	a, err := p.NewAgent(AgentOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// The meter counts each instruction of the interpreter, so an update that spent none ran no Lua.
func TestCompositesDecoratorsAndCompareNeverEnterLua(t *testing.T) {
	const tree = `return bt.priority {
	  bt.when { bt.invert { bt.compare { "hp", ">", 2 } }, bt.cooldown { seconds = 1, bt.limit { times = 9, bt.wait { 1, 2 } } } },
	  bt.on { "bell", bt.time_limit { seconds = 1, bt.wait_for { "never" } } },
	  bt.parallel { bt.loop { bt.random_selector { bt.fail {}, bt.chance { 0.5 } } }, bt.retry { bt.force_failure { bt.set { "x", 1 } } },
	    bt.sequence { reactive = true, bt.conditional { bt.compare { "x", "==", 1 }, bt.force_success { leaf } }, bt.idle {} } } }`
	for leaf, entersLua := range map[string]bool{"bt.succeed {}": false, "function() end": true} {
		a, spent := agentOf(t, "local leaf = "+leaf+" "+tree, Options{Interpret: true}), 0
		for update := range 100 {
			if a.SetNamed("hp", value.Number(float64(update%17))); update%20 == 10 {
				_ = a.Send("bell", value.Value{})
			}
			if _, err := a.Tick(time.Second / 4); err != nil {
				t.Fatal(err)
			}
			spent += int(a.program.workers[0].thread.Spent())
		}
		if (spent > 0) != entersLua {
			t.Errorf("with %s, the interpreter ran %d instructions", leaf, spent)
		}
	}
}

func TestAWaitingAgentDoesNoTreeWorkUntilSomethingChanges(t *testing.T) {
	calls := 0
	a := agentOf(t, `return bt.priority {
	  bt.when { function(bb) return bb.alarm end, bt.idle {} },
	  bt.parallel { bt.wait { 100 }, bt.wait_for { "bell" }, bt.request { "errand" }, bt.task { function(_, c) c:wait(100) end } } }`,
		Options{Profile: func(int, time.Duration) { calls++ }, Services: map[string]Service{"errand": {Start: func(*Request) {}}}})
	for name, change := range map[string]func(){
		"an event":       func() { _ = a.Send("other", value.Value{}) },
		"a watched key":  func() { a.SetNamed("alarm", value.Bool(false)) },
		"nothing at all": func() { a.SetNamed("unread", value.Bool(true)) },
	} {
		_ = a.program.TickAll(time.Second)
		calls = 0
		change()
		for range 20 {
			_ = a.program.TickAll(time.Second)
		}
		if woke := calls > 0; calls > 4 || woke == (name == "nothing at all") || a.Status() != engine.Running {
			t.Errorf("after %s, twenty updates called %d leaves", name, calls)
		}
	}
	if a.Now() != 63*time.Second {
		t.Errorf("its clock reads %v", a.Now())
	}
}

func TestLeavesThatNeverRunTogetherShareTheirMemory(t *testing.T) {
	const leaves = `local function leaf(_, c) c.mem.a, c.mem.b = 1, 2 end `
	for tree, want := range map[string]int{
		"bt.sequence { leaf, leaf, leaf }": 2, "bt.parallel { leaf, bt.selector { leaf, leaf } }": 4, "bt.sequence { reactive = true, leaf, leaf }": 4,
	} {
		if got := len(agentOf(t, leaves+"return "+tree, Options{}).self.Slots.Values); got != want {
			t.Errorf("%s takes %d slots, want %d", tree, got, want)
		}
	}
}
