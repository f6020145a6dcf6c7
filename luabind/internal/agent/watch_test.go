package agent

import (
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

func TestMembersThatWaitOnTheBoardOrAClaimSleepUntilThatChanges(t *testing.T) {
	const source = `local bt = require "bt"
	return bt.tree { shared = {}, bt.kinds {
		bt.priority { name = "busy",
			bt.when { function(_, c) return c.shared.count == -1 end, bt.idle {} },
			bt.loop { bt.claim { "other", function(_, c) c.shared.count = c.now end } } },
		bt.priority { name = "guard",
			bt.when { function(_, c) return c.shared.alarm end, bt.idle {} },
			bt.claim { "post", bt.idle {} },
			bt.idle {} },
	} }`
	p, err := Load(fstest.MapFS{"main.lua": {Data: []byte(source)}}, "main.lua", Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range []string{"guard", "guard", "guard", "busy"} {
		if _, err := p.NewAgent(AgentOptions{Kind: kind}); err != nil {
			t.Fatal(err)
		}
	}
	settle := func() {
		for range 3 {
			if err := p.TickAll(time.Second); err != nil {
				t.Fatal(err)
			}
		}
	}
	wantAsleep := func(when string, want ...int) {
		t.Helper()
		var asleep []int
		for a := range p.EachAgent() {
			if p.sleeps[a.index].due > p.clock {
				asleep = append(asleep, a.ID())
			}
		}
		if !slices.Equal(asleep, want) {
			t.Errorf("%s the agents %v sleep, want %v", when, asleep, want)
		}
	}
	settle()
	wantAsleep("while another key and another claim change", 1, 2, 3)
	_ = p.Agent(1).Close()
	wantAsleep("once the post is free")
	settle()
	wantAsleep("once it is taken again", 2, 3)
	_ = p.Group("").Set("alarm", value.Bool(true))
	wantAsleep("after the alarm")
}
