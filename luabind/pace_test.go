package luabind_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/agent/record"
)

// timekeeperMod counts its updates and their time, keeps the last "ping", and spins bb.work times.
const timekeeperMod = `return bt.tree { blackboard = { updates = 0, time = 0, work = 200 }, bt.sequence {
	bt.force_success { bt.on { "ping", into = "ping", bt.succeed {} } },
	function(bb, c)
		bb.updates, bb.time = bb.updates + 1, bb.time + c.dt
		for i = 1, bb.work do bb.spin = i end
	end,
} }`

func spawnMany(t testing.TB, p *luabind.Program, count int) []*luabind.Agent {
	for range count {
		modAgent(t, p)
	}
	return p.Agents()
}

func numberIn(p *luabind.Program, a *luabind.Agent, key string) float64 {
	n, _ := a.Number(p.Key(key))
	return n
}

func sumOf(p *luabind.Program, key string) (sum float64) {
	for _, a := range p.Agents() {
		sum += numberIn(p, a, key)
	}
	return sum
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAgentsOfOneIntervalAreSpreadOverTheFramesAndLoseNoTime(t *testing.T) {
	p := modProgram(t, timekeeperMod, luabind.Options{Workers: 3})
	for _, a := range spawnMany(t, p, 800) {
		a.SetInterval(time.Second)
	}
	check(t, p.TickAll(3*time.Second)) // a long frame must not bring them into step
	for range 16 {
		before := sumOf(p, "updates")
		check(t, p.TickAll(time.Second/8))
		if updated := sumOf(p, "updates") - before; updated < 95 || updated > 105 {
			t.Fatalf("a frame updated %v of 800 agents", updated)
		}
	}
	for _, a := range p.Agents() {
		if updates := numberIn(p, a, "updates"); updates != 3 || a.Now() != 5*time.Second || a.Interval() != time.Second {
			t.Fatalf("agent %d had %v updates, and its clock shows %v", a.ID(), updates, a.Now())
		}
		a.SetInterval(0)
	}
	check(t, p.TickAll(0))
	if got := sumOf(p, "time"); got != 800*5 {
		t.Errorf("the agents were given %v seconds", got)
	}
}

func TestAnIntervalHoldsBackEventsAndAnswersInTickToo(t *testing.T) {
	var request *luabind.Request
	services := map[string]luabind.Service{"path": {Start: func(r *luabind.Request) { request = r }}}
	p := modProgram(t, `return bt.sequence { bt.request { "path", into = "path" }, bt.wait_for { "ping", into = "ping" }, bt.idle {} }`, luabind.Options{Services: services})
	a := modAgent(t, p)
	must(a.Tick(0))(t)
	a.SetInterval(time.Hour)
	check(t, request.Finish(engine.Success, 7))
	for ping := range 300 {
		check(t, a.Send("ping", ping))
		if status := must(a.Tick(time.Millisecond))(t); status != engine.Running || a.Keys() != nil {
			t.Fatalf("got %v, with the keys %v", status, a.Keys())
		}
	}
	twin := modAgent(t, p)
	must(twin.Restore(must(a.Save())(t), luabind.RestoreOptions{}))(t)
	for _, a := range []*luabind.Agent{a, twin} {
		must(a.Tick(time.Hour))(t)
		if numberIn(p, a, "path") != 7 || numberIn(p, a, "ping") != 299 || a.Interval() != time.Hour || a.Now() != time.Hour+300*time.Millisecond {
			t.Errorf("agent %d has %v at %v", a.ID(), a.Keys(), a.Now())
		}
	}
}

func TestTickWithinStopsAtItsBudgetAndStarvesNobody(t *testing.T) {
	p := modProgram(t, timekeeperMod, luabind.Options{Workers: 4})
	agents := spawnMany(t, p, 300)
	check(t, p.TickAll(0))
	each := int(p.Counts().Total.Instructions) / len(agents)
	check(t, agents[299].Send("ping", 1))
	for frame := range 12 {
		before := p.Counts().Total.Instructions
		done := must(p.TickWithin(time.Second, luabind.Budget{Instructions: 40 * each}))(t)
		if spent := int(p.Counts().Total.Instructions - before); done || spent < 40*each-1 || spent > 41*each+1 {
			t.Fatalf("frame %d spent %d of %d, and was done: %v", frame, spent, 40*each, done)
		}
	}
	for _, a := range agents {
		if updates := numberIn(p, a, "updates"); updates != 2 && updates != 3 || a.Now() != 12*time.Second {
			t.Fatalf("agent %d had %v updates, and its clock shows %v", a.ID(), updates, a.Now())
		}
	}
	if done := must(p.TickWithin(0, luabind.Budget{}))(t); !done || sumOf(p, "time") != 300*12 || sumOf(p, "ping") != 1 {
		t.Errorf("done: %v, with %v seconds and %v pings", done, sumOf(p, "time"), sumOf(p, "ping"))
	}
	_, err := p.TickWithin(0, luabind.Budget{Time: -1})
	wantText(t, err, "cannot be negative")
}

func TestTheShortestTimeStillLetsEveryAgentHaveItsTurn(t *testing.T) {
	for _, workers := range []int{1, 3} {
		p := modProgram(t, timekeeperMod, luabind.Options{Workers: workers})
		agents := spawnMany(t, p, 400)
		for range 400 {
			if must(p.TickWithin(time.Second, luabind.Budget{Time: 1}))(t) {
				t.Fatal("all had their turn in a nanosecond")
			}
		}
		if i := slices.IndexFunc(agents, func(a *luabind.Agent) bool { return numberIn(p, a, "updates") == 0 }); i >= 0 {
			t.Errorf("with %d workers, agent %d has starved", workers, agents[i].ID())
		}
		check(t, p.TickAll(0))
		if got := sumOf(p, "time"); got != 400*400 {
			t.Errorf("with %d workers, the agents were given %v seconds", workers, got)
		}
	}
}

const sleeperMod = `return bt.priority {
	bt.on { "ping", into = "ping", function(bb, c) bb.pings = (bb.pings or 0) + bb.ping + c.dt end },
	bt.sequence { function(bb, c) for i = 1, c.id % 50 do bb.sum = (bb.sum or 0) + c.dt + c.now end end, bt.wait { 0.3 } },
}`

// pacedGame plays random frames with intervals, budgets, events and despawns, and returns its save.
// between may replace the program after each frame.
func pacedGame(t *testing.T, source string, seed uint64, options luabind.Options, between func(*luabind.Program) *luabind.Program) []byte {
	p, random := modProgram(t, source, options), rand.New(rand.NewPCG(seed, 0))
	spawnMany(t, p, 150)
	for range 40 {
		agents := p.Agents()
		for range 10 {
			switch a := agents[random.IntN(len(agents))]; random.IntN(8) {
			case 0:
				check(t, a.Close())
				modAgent(t, p)
			case 1, 2:
				a.SetInterval(time.Duration(random.IntN(3)) * 170 * time.Millisecond)
			default:
				_ = a.Send("ping", random.IntN(100)) // it may be closed
			}
		}
		must(p.TickWithin(time.Duration(random.IntN(100))*time.Millisecond, luabind.Budget{Instructions: random.IntN(4) * 100}))(t)
		p = between(p)
	}
	var saved bytes.Buffer
	check(t, p.Save(&saved))
	return saved.Bytes()
}

func TestAPacedGameIsTheSameWithWorkersTracedRecordedAndRestored(t *testing.T) {
	same := func(p *luabind.Program) *luabind.Program { return p }
	restored := func(p *luabind.Program) *luabind.Program {
		var saved bytes.Buffer
		check(t, p.Save(&saved))
		fork := must(p.Fork(luabind.ForkOptions{}))(t)
		must(fork.Restore(&saved, luabind.RestoreOptions{}))(t)
		return fork
	}
	for seed := range uint64(3) {
		var recording bytes.Buffer
		want := pacedGame(t, sleeperMod, seed, luabind.Options{}, same)
		for name, got := range map[string][]byte{
			"workers":  pacedGame(t, sleeperMod, seed, luabind.Options{Workers: 4}, same),
			"traced":   pacedGame(t, sleeperMod, seed, luabind.Options{Trace: func(*luabind.Agent, engine.Event) {}}, same),
			"recorded": pacedGame(t, sleeperMod, seed, luabind.Options{Record: &recording}, same),
		} {
			if !bytes.Equal(got, want) {
				t.Errorf("seed %d ended differently: %s", seed, name)
			}
		}
		// A restore wakes every agent, and that takes instructions. So this tree never sleeps.
		if !bytes.Equal(pacedGame(t, timekeeperMod, seed, luabind.Options{}, restored), pacedGame(t, timekeeperMod, seed, luabind.Options{}, same)) {
			t.Errorf("seed %d ended differently when it was restored", seed)
		}
		if _, _, err := replay(recording.Bytes(), record.Options{}); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestARollbackKeepsTheIntervalAndTheTimeOwed(t *testing.T) {
	p := modProgram(t, timekeeperMod, luabind.Options{})
	a := modAgent(t, p)
	a.SetInterval(time.Second)
	play := func() (log string) {
		for range 9 {
			check(t, p.TickAll(time.Second/4))
			log += fmt.Sprint(numberIn(p, a, "time"), " ")
		}
		return log
	}
	play()
	var snapshot luabind.Snapshot
	check(t, a.Snapshot(&snapshot))
	want := play()
	a.SetInterval(0)
	check(t, a.Rollback(&snapshot, luabind.RestoreOptions{}))
	if got := play(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTickWithinCountsTheStopHooksOfABecome(t *testing.T) {
	const mod = `return bt.tree { name = "k", shared = {}, bt.action {
		function(bb, c) bb.saw = c.shared.stops; c:become "k"; return bt.RUNNING end,
		stop = function(bb, c, why)
			for i = 1, 5000 do end
			if why == "become" then c.shared.stops = (c.shared.stops or 0) + 1 end
		end,
	} }`
	var recording bytes.Buffer
	p := modProgram(t, mod, luabind.Options{Record: &recording})
	spawnMany(t, p, 50)
	done := must(p.TickWithin(0, luabind.Budget{Instructions: 1 << 30}))(t)
	if !done || sumOf(p, "saw") != 0 {
		t.Errorf("with plenty of budget a hook ran before the last update, or it was not done: %v", done)
	}
	before := p.Counts().Total.Instructions
	each := before / 50
	done = must(p.TickWithin(0, luabind.Budget{Instructions: int(each*9 + each/2)}))(t)
	stops, _ := p.Group("").Get("stops")
	if spent := p.Counts().Total.Instructions - before; done || spent > 11*each || stops != 60.0 {
		t.Errorf("it spent %d at %d an agent, with %v stops in all; done: %v", spent, each, stops, done)
	}
	if _, _, err := replay(recording.Bytes(), record.Options{}); err != nil {
		t.Error(err)
	}
}

func TestATimeBudgetCountsTheDeliveryOfMessages(t *testing.T) {
	p := modProgram(t, `return function(bb, c) bb.sent = 1; for i = 1, 20 do c:broadcast "news" end end`, luabind.Options{})
	spawnMany(t, p, 1000)
	must(p.TickWithin(0, luabind.Budget{Time: 20 * time.Millisecond}))(t)
	// The calls are quick, but each agent leaves 20,000 deliveries for the end of the frame.
	if senders := sumOf(p, "sent"); senders < 1 || senders > 5 {
		t.Errorf("%v agents had their turn", senders)
	}
}
