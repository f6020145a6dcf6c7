package luabind_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

func TestAMistakeInAChoosingNodeIsALoadErrorWithItsFix(t *testing.T) {
	for text, want := range map[string][]string{
		`bt.sequence { every = 1, bt.idle {} }`:                                                  {"BT207", "add reactive = true"},
		`bt.sequence { reactive = true, resume = true, bt.idle {} }`:                             {"BT207", "cannot resume"},
		`bt.limit { times = "n", bt.idle {} }`:                                                   {"BT207", "a whole number"},
		`bt.sequence { bt.key "hp" }`:                                                            {"BT207", "bt.compare"},
		`bt.set { "a", { to = bt.key "b" } }`:                                                    {"BT207", "whole value"},
		`bt.request { "walk", { path = { bt.key "b" } } }`:                                       {"BT207", "whole value"},
		`bt.tree { blackboard = { a = bt.key "b" }, bt.idle {} }`:                                {"BT207", "copy the key with bt.set"},
		`bt.tree { shared = { a = { bt.key "b" } }, bt.idle {} }`:                                {"BT207", "copy the key with bt.set"},
		`bt.option { bt.curve.linear(1), bt.idle {} }`:                                           {`local curve = require "bt.curve"`},
		`bt.patch.after()`:                                                                       {`require "bt.patch"`},
		`bt.set { "a", bt.key(3) }`:                                                              {"BT207", `bt.key "hp"`},
		`bt.switch { "job", bt.idle {} }`:                                                        {"BT113", "give it a name"},
		`bt.utility { bt.idle {} }`:                                                              {"BT112", "wrap this one in an option"},
		`bt.states { "at", bt.go { to = "a" } }`:                                                 {"BT102", "either a fact or an event"},
		`bt.states { "at", bt.state { name = "a", bt.idle {}, next = "b" } }`:                    {"BT114", `name one of "a"`},
		`bt.tree { inputs = { "at" }, bt.states { "at", bt.state { name = "a", bt.idle {} } } }`: {"BT210", "bb.at is an input"},
	} {
		_, err := luabind.Load(modFiles("main.lua", "\nreturn "+text), "main.lua", luabind.Options{})
		wantText(t, err, append(want, "main.lua:2:")...)
	}
}

func TestABadValueFromTheAgentIsTheNodesErrorAndCountsItsRepeats(t *testing.T) {
	for text, want := range map[string]string{
		`bt.wait { "rest" }`: "its seconds must be a number of seconds, 0 or more, but bb.rest is nil",
		`bt.retry { times = function() return 1.5 end, bt.idle {} }`:                                           "its times must be a whole number, 0 or more, but its function returned 1.5",
		`bt.wait { function(bb) bb.x = 1 end }`:                                                                "cannot write bb.x",
		`bt.utility { bt.option { function() return math.random() end, bt.idle {} } }`:                         "a score cannot draw a random number",
		`bt.utility { bt.option { function() return "high" end, bt.idle {} } }`:                                `its score must be a number, but its function returned "high"`,
		`bt.random_selector { weights = { function() return 1 end, "w" }, bt.idle {}, bt.idle {} }`:            "bb.w is nil",
		`bt.tree { blackboard = { at = "clam" }, bt.states { "at", bt.state { name = "calm", bt.idle {} } } }`: `did you mean "calm"?`,
	} {
		crewModes(t, "\nreturn "+text, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
			a := c.idler()
			for repeats := range 3 {
				if fault := crewFault(t, update(), want); fault.Line != 2 || fault.Repeats != repeats || a.Status() != engine.Failure {
					t.Errorf("got %v, repeated %d times, and %v", fault, fault.Repeats, a.Status())
				}
			}
		})
	}
}

// waitingChooser waits under every node that chooses or has a beat.
const waitingChooser = `
local function hunger(bb) return bb.hunger / 10 end
local function look(bb, c) c.mem.looks = (c.mem.looks or 0) + 1; bb.looks = c.mem.looks end
return bt.tree { blackboard = { hunger = 1, job = "live", rest = 1e6 },
  bt.during { update = look, every = 10, bt.switch { "job", bt.states { "phase", name = "live",
    bt.go { on = "alarm", to = "fed" },
    bt.state { name = "hungry", next = "fed", bt.go { bt.compare { "hunger", ">", bt.key "rest" }, to = "fed" },
      bt.utility { bt.option { hunger, bt.wait { 0.2 } }, bt.option { 0.5, bt.loop { every = 20, bt.wait { "rest" } } } } },
    bt.state { name = "fed", next = "hungry", bt.wait { 0.1 } },
  } } } }`

func TestAnAgentThatWaitsUnderTheChoosingNodesSleepsUntilABeatOrAChange(t *testing.T) {
	var scores int
	p := modProgram(t, waitingChooser, luabind.Options{Trace: func(_ *luabind.Agent, e engine.Event) {
		if e.Type == engine.Scored {
			scores++
		}
	}})
	a := modAgent(t, p)
	scoresIn := func(updates int) int {
		scores = 0
		for range updates {
			must(a.Tick(crewStep))(t)
		}
		return scores
	}
	scoresIn(3)
	if got := scoresIn(90); got != 0 {
		t.Errorf("%d scores between two beats", got)
	}
	a.SetNumber(p.Key("hunger"), 2)
	if got := scoresIn(5); got != 2 {
		t.Errorf("%d scores after one change, want one for each option", got)
	}
}

func TestTheChoosingNodesAllocateNothing(t *testing.T) {
	p := modProgram(t, waitingChooser, luabind.Options{})
	a, hunger, update := modAgent(t, p), p.Key("hunger"), 0
	phases := map[any]bool{}
	step := func() {
		update++
		a.SetNumber(hunger, float64(update/4%10))
		must(a.Tick(crewStep))(t)
	}
	for range 100 {
		step()
		phase, _ := a.Get(p.Key("phase"))
		phases[phase] = true
	}
	if len(phases) != 2 {
		t.Fatalf("it was only in the phases %v", phases)
	}
	if allocations := testing.AllocsPerRun(5, func() {
		for range 100 {
			step()
		}
	}); allocations != 0 {
		t.Errorf("%v allocations in 100 updates", allocations)
	}
}

func TestAReloadKeepsThePhaseButNotThePlaceOfASequence(t *testing.T) {
	c := crewLoad(t, `return bt.states { "phase",
		bt.state { name = "first", function() print "first" end, next = "second" },
		bt.state { name = "second", bt.sequence { resume = true, function() print "second" end, bt.idle {} } } }`, luabind.Options{})
	a := c.idler()
	c.tick(a, engine.Running)
	must(c.Reload())(t)
	c.tick(a, engine.Running)
	c.expect("1: first", "1: second", "1: second")
}

// BenchmarkUtility compares a utility of eight options with one leaf that computes the same scores, by
// calling the same functions or with their bodies written out.
func BenchmarkUtility(b *testing.B) {
	const keepBest = " if score > most then best, most = %d, score end\n"
	for _, score := range []struct{ name, body string }{
		{"product", "bb.need * 0.%d"},
		{"formula", "math.min(1, bb.need / 2%d) * bb.zeal + (bb.tired and 0.1 or 0.2)"},
		{"curve", "curve.smooth(bb.need, %d, 20) * bb.zeal"},
	} {
		var scores, options, calls, inline strings.Builder
		for i := range 8 {
			fmt.Fprintf(&scores, "local function score%d(bb) return "+score.body+" end\n", i, i)
			fmt.Fprintf(&options, "bt.option { score%d, bt.idle {} },\n", i)
			fmt.Fprintf(&calls, "score = score%d(bb)"+keepBest, i, i)
			fmt.Fprintf(&inline, "score = "+score.body+keepBest, i, i)
		}
		header := `local curve = require "bt.curve" ` + scores.String() + "return bt.tree { blackboard = { zeal = 0.9 }, "
		b.Run(score.name+"/utility", func(b *testing.B) { benchmarkNeeds(b, header+"bt.utility { "+options.String()+"} }") })
		leaf := func(body string) string {
			return header + "function(bb) local best, most, score = nil, 0 " + body + "bb.best = best return bt.RUNNING end }"
		}
		b.Run(score.name+"/calls", func(b *testing.B) { benchmarkNeeds(b, leaf(calls.String())) })
		b.Run(score.name+"/inline", func(b *testing.B) { benchmarkNeeds(b, leaf(inline.String())) })
	}
}

// benchmarkNeeds changes a key that every score reads before each update.
func benchmarkNeeds(b *testing.B, source string) {
	p := modProgram(b, source, luabind.Options{})
	a, need := modAgent(b, p), p.Key("need")
	b.ReportAllocs()
	b.ResetTimer()
	for i := range b.N {
		a.SetNumber(need, float64(8+i%8))
		if _, err := a.Tick(time.Millisecond); err != nil {
			b.Fatal(err)
		}
	}
}
