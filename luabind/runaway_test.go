package luabind_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/agent/record"
)

func TestARunawayGetsLessAndLessOfTheFrameAndCanRecover(t *testing.T) {
	inBothTiers(t, func(t *testing.T, options luabind.Options) {
		options.Limits.CallInstructions = 100_000
		for _, kind := range []string{"action", "task"} {
			p := modProgram(t, `return bt.tree { blackboard = { turns = 0, spin = true },
				bt.`+kind+` { function(bb) while bb.spin do bb.turns = bb.turns + 1 end end } }`, options)
			a := modAgent(t, p)
			turns := func(updates int) float64 {
				a.SetNumber(p.Key("turns"), 0)
				for range updates {
					var fault *luabind.Error
					if _, err := a.Tick(0); !errors.As(err, &fault) || fault.Limit != "CallInstructions" || fault.Line != 2 {
						t.Fatalf("got %v", err)
					}
				}
				n, _ := a.Number(p.Key("turns"))
				return n
			}
			one := turns(1)
			if more := turns(1023); more < 2*one || more > 3*one {
				t.Errorf("%s: one update took %v turns, and those with the first two retries %v", kind, one, more)
			}
			if retry, more := turns(1), turns(1023); retry != one || more > one/2 {
				t.Errorf("%s: the third retry took %v turns of %v, and the updates until the fourth %v", kind, retry, one, more)
			}
			a.SetBool(p.Key("spin"), false)
			for range 16 {
				_, _ = a.Tick(0)
			}
			if status, err := a.Tick(0); status != engine.Success {
				t.Errorf("%s: after the runaway: %v", kind, err)
			}
		}
	})
}

// crowdMod counts bb.n up for ever, or to 800 in another leaf for an agent that is honest.
const crowdMod = `return bt.selector {
	bt.conditional { bt.compare { "honest", "==", true }, function(bb) for i = 1, 800 do bb.n = i end end },
	function(bb) bb.n = 0; while true do bb.n = bb.n + 1 end end,
}`

func crowdOf(t testing.TB, size int, options luabind.Options) (*luabind.Program, []*luabind.Agent) {
	p := must(luabind.Load(modFiles("main.lua", crowdMod), "main.lua", options))(t)
	for range size {
		modAgent(t, p)
	}
	return p, p.Agents()
}

func countOf(p *luabind.Program, a *luabind.Agent) float64 {
	n, _ := a.Number(p.Key("n"))
	return n
}

func TestACrowdThatRunsAwayDoesNotCostABudgetForEachAgent(t *testing.T) {
	for _, options := range []luabind.Options{{}, {Workers: 4, Interpret: true}} {
		if testing.Short() && !options.Interpret {
			continue // see skipLongRunaways
		}
		var recording bytes.Buffer
		options.Record, options.Limits.CallInstructions = &recording, 1<<30
		p, agents := crowdOf(t, 400, options)
		honest := agents[len(agents)-1]
		honest.SetBool(p.Key("honest"), true)

		wantText(t, p.TickAll(0), "main.lua:3", "WallClock", "many agents")
		far := slices.DeleteFunc(slices.Clone(agents), func(a *luabind.Agent) bool { return countOf(p, a) <= 100_000 })
		if len(far) > 40 || countOf(p, honest) != 800 {
			t.Errorf("%d runaways got far, and the honest agent to %v", len(far), countOf(p, honest))
		}
		if player, _, err := replay(recording.Bytes(), record.Options{}); err != nil || player.Updates != len(agents) {
			t.Errorf("the replay: %v", err)
		}

		for _, a := range agents {
			_ = a.Close()
		}
		modAgent(t, p)
		wantText(t, p.TickAll(0), "its time budget for one update")
	}
}

func skipLongRunaways(t *testing.T) {
	if testing.Short() {
		t.Skip("compiled code is timed only past the default budget, which takes long under the race detector")
	}
}

func TestStopHooksThatRunAwayForACrowdAreStoppedEarly(t *testing.T) {
	skipLongRunaways(t)
	for name, stopAll := range map[string]func(*luabind.Program) error{
		"Close":  (*luabind.Program).Close,
		"Reload": func(p *luabind.Program) error { return must(p.Reload())(t).StopErrors },
		"TickAll": func(p *luabind.Program) error {
			p.Agents()[0].SetBool(p.Key("doom"), true)
			return p.TickAll(0)
		},
	} {
		var p *luabind.Program
		files := modFiles("main.lua", `local game = require "game"
			return bt.action { function(bb) if bb.doom then game.close_all() end return bt.RUNNING end, stop = function() while true do end end }`)
		p = must(luabind.Load(files, "main.lua", luabind.Options{
			Limits: luabind.Limits{WallClock: 10 * time.Millisecond, CallInstructions: 1 << 30},
			Modules: map[string]luabind.Module{"game": {"close_all": func() {
				for _, a := range p.Agents() {
					_ = a.Close()
				}
			}}},
		}))(t)
		for range 90 {
			must(modAgent(t, p).Tick(0))(t)
		}
		t.Run(name, func(t *testing.T) { wantText(t, stopAll(p), "many agents") })
	}
}

func TestWithoutTheBackstopEachOfACrowdHasItsWholeBudget(t *testing.T) {
	p, agents := crowdOf(t, 600, luabind.Options{Workers: 4, Limits: luabind.Limits{WallClock: -1, CallInstructions: 5000}})
	wantText(t, p.TickAll(0), "CallInstructions")
	for _, a := range agents {
		if got, want := countOf(p, a), countOf(p, agents[0]); got != want || got <= 200 {
			t.Fatalf("agent %d got to %v, and the first to %v", a.ID(), got, want)
		}
	}
}

// BenchmarkRunawayCrowd times the first frame of 10,000 agents that all loop for ever, and those long after.
func BenchmarkRunawayCrowd(b *testing.B) {
	var first, later time.Duration
	for range b.N {
		p, _ := crowdOf(b, 10_000, luabind.Options{})
		frames := func(count int) time.Duration {
			began := time.Now()
			for range count {
				_ = p.TickAll(time.Millisecond)
			}
			return time.Since(began) / time.Duration(count)
		}
		first += frames(1)
		frames(31)
		later += frames(128)
	}
	b.ReportMetric(first.Seconds()*1000/float64(b.N), "ms/first-frame")
	b.ReportMetric(later.Seconds()*1000/float64(b.N), "ms/later-frame")
}

func TestACrowdThatIsTickedOneByOneDoesNotCostABudgetForEachAgent(t *testing.T) {
	skipLongRunaways(t)
	p, agents := crowdOf(t, 300, luabind.Options{Limits: luabind.Limits{WallClock: 10 * time.Millisecond, CallInstructions: 1 << 30}})
	early := 0
	for _, a := range agents {
		if _, err := a.Tick(0); strings.Contains(err.Error(), "many agents") {
			early++
		}
	}
	if early < 260 {
		t.Errorf("only %d of 300 were stopped early", early)
	}
	for range 2 { // the same agent again begins another frame
		_, err := p.Agents()[0].Tick(0)
		wantText(t, err, "its time budget for one update")
	}
}
