package luabind_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

// crewDesk is the service "work", which keeps its requests for the test to finish.
type crewDesk struct {
	requests  []*luabind.Request
	cancelled []string
}

func (d *crewDesk) options() luabind.Options {
	return luabind.Options{Services: map[string]luabind.Service{"work": {
		Start: func(r *luabind.Request) { d.requests = append(d.requests, r) },
		Cancel: func(r *luabind.Request, why engine.Reason) {
			d.cancelled = append(d.cancelled, fmt.Sprint(slices.Index(d.requests, r), " ", why))
		},
	}}}
}

// crewAskers are the two ways to ask "work" and keep its result in bb.answer.
func crewAskers() map[string]string {
	return map[string]string{
		"request": `bt.request { "work", { to = bt.vec(1, 2), tags = { "a" } }, into = "answer" }`,
		"task": `bt.task { function(bb, c)
			local status, answer = c:request("work", { to = bt.vec(1, 2), tags = { "a" } })
			bb.answer = answer
			return status end }`,
	}
}

func TestAResultFromAnotherGoroutineArrivesInTheNextUpdate(t *testing.T) {
	for name, asker := range crewAskers() {
		for _, status := range []engine.Status{engine.Success, engine.Failure, engine.Blocked} {
			var desk crewDesk
			c := crewLoad(t, "return "+asker, desk.options())
			a := c.idler()
			c.tick(a, engine.Running)
			c.tick(a, engine.Running)
			r := desk.requests[0]
			want := map[string]any{"to": luabind.Vec{X: 1, Y: 2}, "tags": []any{"a"}}
			if r.Agent() != a || r.Service() != "work" || !reflect.DeepEqual(r.Arg(), want) || !slices.Equal(a.Requests(), desk.requests) {
				t.Fatalf("%s: %d requests, the first for %v", name, len(desk.requests), r.Arg())
			}
			if r.Finish(engine.Running, nil) == nil || r.Finish(status, func() {}) == nil {
				t.Errorf("%s: a wrong result was accepted", name)
			}
			finished := make(chan error)
			go func() { finished <- r.Finish(status, []int{7}) }()
			c.must(<-finished)
			if err := r.Finish(engine.Success, "again"); !errors.Is(err, luabind.ErrRequestOver) {
				t.Errorf("%s: a second result gave %v", name, err)
			}
			c.tick(a, status)
			if answer, _ := a.Get(c.Key("answer")); !reflect.DeepEqual(answer, []any{7.0}) || a.Close() != nil || desk.cancelled != nil {
				t.Errorf("%s: the answer is %v, and %v were cancelled", name, answer, desk.cancelled)
			}
		}
	}
}

func TestAnInterruptedRequestIsCancelledOnceWithTheReason(t *testing.T) {
	signal := func(c *crew, a *luabind.Agent) error {
		a.SetBool(c.Key("stop"), true)
		return errors.Join(a.Send("go", nil), c.TickAll(crewStep))
	}
	for _, test := range []struct {
		why, tree string
		interrupt func(*crew, *luabind.Agent) error
	}{
		{"lower_priority", `bt.priority { bt.on { "never", bt.idle {} }, bt.when { function(bb) return bb.stop end, bt.idle {} }, %s }`, signal},
		{"self", `bt.selector { bt.when { function(bb) return not bb.stop end, %s }, bt.idle {} }`, signal},
		{"parallel", `bt.parallel { bt.compare { "stop", "~=", true }, %s }`, signal},
		{"time_limit", `bt.time_limit { seconds = 0.1, %s }`, signal},
		{"restart", `bt.on { "go", %s }`, signal},
		{"host", `%s`, func(_ *crew, a *luabind.Agent) error { return a.Halt() }},
		{"host", `%s`, func(_ *crew, a *luabind.Agent) error { return a.Close() }},
		{"host", `%s`, func(c *crew, _ *luabind.Agent) error { return c.Close() }},
		{"reload", `%s`, func(c *crew, _ *luabind.Agent) error { _, err := c.Reload(); return err }},
	} {
		for name, asker := range crewAskers() {
			var desk crewDesk
			c := crewLoad(t, "return "+fmt.Sprintf(test.tree, asker), desk.options())
			a := c.idler()
			c.must(errors.Join(a.Send("go", nil), c.TickAll(crewStep), test.interrupt(c, a)))
			if want := []string{"0 " + test.why}; !slices.Equal(desk.cancelled, want) {
				t.Errorf("%s: cancelled %q, want %q", name, desk.cancelled, want)
			}
			late := desk.requests[0].Finish(engine.Success, "late")
			_, _ = a.Tick(0) // it may be closed
			if answer, ok := a.Get(c.Key("answer")); ok || !errors.Is(late, luabind.ErrRequestOver) || len(desk.cancelled) != 1 {
				t.Errorf("%s, %s: a late result gave %v and the answer %v; cancelled %q", name, test.why, late, answer, desk.cancelled)
			}
		}
	}
}

func TestAResultOnItsWayToAHaltedRequestAnswersNoLaterOne(t *testing.T) {
	for name, asker := range crewAskers() {
		var desk crewDesk
		c := crewLoad(t, "return "+asker, desk.options())
		a := c.idler()
		c.tick(a, engine.Running)
		c.must(errors.Join(desk.requests[0].Finish(engine.Success, "stale"), a.Halt()))
		c.tick(a, engine.Running)
		c.tick(a, engine.Running)
		if len(desk.requests) != 2 || desk.cancelled != nil {
			t.Errorf("%s: %d requests, and %q cancelled", name, len(desk.requests), desk.cancelled)
		}
	}
}

func TestARequestThatRacesAHaltIsFinishedOrCancelledButNeverBoth(t *testing.T) {
	const rounds = 2000
	var endings [rounds]atomic.Int32
	var finishing sync.WaitGroup
	round := 0
	c := crewLoad(t, `return bt.request { "work" }`, luabind.Options{Services: map[string]luabind.Service{"work": {
		Start: func(r *luabind.Request) {
			finishing.Add(1)
			go func(ending *atomic.Int32) {
				defer finishing.Done()
				if r.Finish(engine.Success, nil) == nil {
					ending.Add(1)
				}
			}(&endings[round])
		},
		Cancel: func(*luabind.Request, engine.Reason) { endings[round].Add(1) },
	}}})
	for a := c.idler(); round < rounds; round++ {
		c.tick(a, engine.Running)
		c.must(a.Halt())
	}
	finishing.Wait()
	for i := range endings {
		if n := endings[i].Load(); n != 1 {
			t.Fatalf("request %d ended %d times", i, n)
		}
	}
}

func TestAServiceMayFinishAndDespawnFromInsideStart(t *testing.T) {
	options := luabind.Options{Services: map[string]luabind.Service{
		"echo": {Start: func(r *luabind.Request) { _ = r.Finish(engine.Success, r.Arg()) }},
		"die":  {Start: func(r *luabind.Request) { _ = r.Agent().Close() }},
	}}
	const source = `return bt.task { stop = function(_, _, why) print(why) end,
		function(bb, c) print(c:request("nothing")) print(c:request("echo", "hi")) c:request("die") print("alive") end }`
	crewModes(t, source, options, func(_ *testing.T, c *crew, update func() error) {
		c.idler()
		c.must(update())
		c.expect("1: blocked")
		c.must(errors.Join(update(), update()))
		c.expect("1: success\thi", "1: host")
	})
}

func TestAPanickingServiceFailsItsOwnRequestOnly(t *testing.T) {
	broken := errors.New("broken")
	options := luabind.Options{Services: map[string]luabind.Service{"work": {
		Start: func(r *luabind.Request) {
			if r.Agent().ID() == 1 {
				panic(broken)
			}
		},
		Cancel: func(*luabind.Request, engine.Reason) { panic("no way back") },
	}}}
	crewModes(t, `return bt.request { "work", name = "job" }`, options, func(t *testing.T, c *crew, update func() error) {
		unlucky, other := c.idler(), c.idler()
		if fault := crewFault(t, update(), `main.lua:1: the game's service "work" failed`); fault.Agent != unlucky || fault.Path != "job" || !errors.Is(fault, broken) {
			t.Errorf("the error is %#v", fault)
		}
		if c.must(update()); unlucky.Status() != engine.Failure || other.Status() != engine.Running {
			t.Errorf("the statuses are %v and %v", unlucky.Status(), other.Status())
		}
		if _ = crewFault(t, other.Close(), "no way back"); len(c.Agents()) != 1 {
			t.Error("a panic in Cancel kept the agent open")
		}
	})
}

func TestAServiceWithoutStartIsRefused(t *testing.T) {
	if _, err := luabind.Load(crewFiles("return bt.idle {}"), "main.lua", luabind.Options{Services: map[string]luabind.Service{"work": {}}}); err == nil {
		t.Error("it loaded")
	}
}

const crewListener = `return bt.loop { bt.sequence { bt.wait_for { "0", into = "heard" }, function(bb) print(bb.heard[1]) end } }`

func TestAFullMailboxRefusesNewNamesAndLosesNothing(t *testing.T) {
	crewModes(t, crewListener, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
		a, other := c.idler(), c.idler()
		for i := range 256 {
			c.must(a.Send(strconv.Itoa(i), []string{"first"}))
		}
		if err := a.Send("one more", nil); !errors.Is(err, luabind.ErrMailboxFull) {
			t.Errorf("the 257th name gave %v", err)
		}
		c.must(errors.Join(a.Send("0", []string{"last"}), other.Send("one more", nil), update(), a.Send("one more", nil), update()))
		c.expect("1: last")
	})
}

func TestAPayloadIsCopiedWhenItIsSentAndABadOneIsRefused(t *testing.T) {
	crewModes(t, crewListener, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
		a, payload := c.idler(), []string{"as sent"}
		c.must(a.Send("0", payload))
		if payload[0] = "changed"; a.Send("0", make(chan int)) == nil || a.Send("", nil) == nil {
			t.Error("a channel or an empty name was accepted")
		}
		c.must(update())
		c.expect("1: as sent")
	})
}
