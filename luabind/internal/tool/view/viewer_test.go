package view

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/agent"
)

func TestAnEditLeadsToAnInterruptionWithItsCause(t *testing.T) {
	r := watched(t, 1)
	r.expectRunning(root, patrol)
	if n := r.tree.Nodes[gate]; !n.Observer || n.Kind != "when" || n.Line != 7 || !slices.Equal(r.tree.Inputs, []string{"seen"}) {
		t.Errorf("the tree is %+v", r.tree)
	}
	r.do(`{"do": "set", "agent": 1, "name": "seen", "value": "true"}`)
	if f := r.last(); !f.Between || f.Update != 1 || f.key("seen").Value != "true" {
		t.Errorf("the edit's frame is %+v", f)
	}
	r.frame()
	r.expectRunning(root, gate, chase)
	abort, ok := r.last().find("aborted")
	if !ok || *abort.Node != patrol || *abort.Cause != sees || abort.Reason != "lower_priority" || !slices.Equal(r.last().Readings, []int{gate}) {
		t.Errorf("the update's frame is %+v", r.last())
	}
}

func TestAGateInItsGraceReadsFalse(t *testing.T) {
	r := newRig(t, `local bt = require "bt"
		return bt.selector { bt.when { grace = 5, bt.compare { "seen", "==", true }, bt.idle {} }, bt.idle {} }`, 1, Options{})
	r.connect()
	for _, seen := range []bool{true, false, true} {
		r.program.Agents()[0].SetBool(r.program.Key("seen"), seen)
		r.frame()
		if r.expectRunning(root, gate, chase); slices.Contains(r.last().Readings, gate) != seen {
			t.Errorf("with seen = %v the readings are %v", seen, r.last().Readings)
		}
	}
}

func TestAnEventArrivesWithItsPayload(t *testing.T) {
	r := watched(t, 1)
	r.do(`{"do": "send", "agent": 1, "name": "bell", "value": "{ at = bt.vec(1, 2) }"}`)
	r.frame()
	r.expectRunning(root, onBell, answer)
	if got := r.last().key("rung").Value; got != "{ at = bt.vec(1, 2, 0) }" {
		t.Errorf("the payload is %s", got)
	}
}

func TestPauseStepAndSpeedDecideTheUpdatesOfAFrame(t *testing.T) {
	r := watched(t, 1)
	for _, c := range []struct {
		command string
		updates []int
	}{
		{`{"do": "pause"}`, []int{0, 0}},
		{`{"do": "step"}`, []int{1, 0, 0}},
		{`{"do": "speed", "speed": 2.5}`, []int{0}},
		{`{"do": "resume"}`, []int{2, 3}},
		{`{"do": "speed", "speed": 0.25}`, []int{0, 0, 0, 1}},
		{`{"do": "step"}`, []int{1, 0, 0, 0, 0}},
	} {
		r.do(c.command)
		for i, want := range c.updates {
			if got := r.frame(); got != want {
				t.Fatalf("frame %d after %s has %d updates, not %d", i+1, c.command, got, want)
			}
		}
	}
}

func TestABreakpointPausesAfterItsUpdateEvenAtHighSpeed(t *testing.T) {
	for on, node := range map[string]int{onStart: chase, onInterrupt: patrol, onEnd: sees} {
		r := watched(t, 1)
		r.do(fmt.Sprintf(`{"do": "break", "tree": 1, "node": %d, "on": [%q]}`, node, on))
		r.do(`{"do": "speed", "speed": 8}`)
		before := r.frame()
		r.do(`{"do": "set", "agent": 1, "name": "seen", "value": "true"}`)
		if after := r.frame() + r.frame(); before != 8 || after != 1 || !r.state.Paused || *r.state.Hit != (hit{node, on}) {
			t.Errorf("on %s: %d updates, then %d, and %+v", on, before, after, r.state)
		}
	}
}

func TestTheGameIsLeftAloneWhenTheLastBrowserGoes(t *testing.T) {
	r := watched(t, 1)
	r.do(`{"do": "break", "tree": 1, "node": 3, "on": ["start"]}`)
	r.do(`{"do": "pause"}`)
	r.feed.leave(r.reader)
	r.program.Agents()[0].SetBool(r.program.Key("seen"), true)
	frames := len(r.frames)
	if updates := r.frame() + r.frame(); updates != 2 || len(r.frames) != frames {
		t.Errorf("%d updates gave %d frames", updates, len(r.frames)-frames)
	}
	r.reader = nil
	if allocations := testing.AllocsPerRun(100, func() { r.frame() }); allocations != 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
	r.connect()
	r.frame()
	r.expectRunning(root, gate, chase)
	if r.frames[0].Seq != 1 || len(r.state.Breakpoints) != 1 || r.state.Paused {
		t.Errorf("the next browser starts at frame %d with %+v", r.frames[0].Seq, r.state)
	}
}

func TestWaitHoldsTheGameUntilABrowserComesOrTheViewerCloses(t *testing.T) {
	r := newRig(t, sentry, 1, Options{Wait: true})
	got := []int{r.frame()}
	r.connect()
	got = append(got, r.frame())
	r.do(`{"do": "pause"}`)
	r.Close()
	if got = append(got, r.frame()); !slices.Equal(got, []int{0, 1, 1}) {
		t.Errorf("the frames had %v updates", got)
	}
}

func TestAHoldIsAPauseThatOutlastsTheBrowsers(t *testing.T) {
	r := watched(t, 1)
	expect := func(updates int, paused bool, hold string) {
		t.Helper()
		if got := r.frame(); got != updates || r.Paused() != paused || r.state.Paused != paused || r.state.Hold != hold {
			t.Fatalf("%d updates, Paused is %v, and the state is %+v", got, r.Paused(), r.state)
		}
	}
	r.Hold("in a menu")
	expect(0, true, "in a menu")
	r.do(`{"do": "step"}`)
	expect(1, true, "in a menu")
	r.feed.leave(r.reader)
	expect(0, true, "in a menu")
	r.connect()
	r.do(`{"do": "resume"}`)
	expect(1, false, "")
	r.do(`{"do": "pause"}`)
	expect(0, true, "")
	r.Hold("")
	expect(1, false, "")
	r.Hold("in a menu")
	if r.Close(); r.frame() != 1 {
		t.Error("a closed viewer holds the game")
	}
}

func TestASwitchKeepsTheBrowsersControls(t *testing.T) {
	r := watched(t, 2)
	for _, c := range []string{`"break", "tree": 1, "node": 6, "on": ["end"]`, `"pick", "agent": 2`, `"speed", "speed": 2`, `"pause"`} {
		r.do(`{"do": ` + c + `}`)
	}
	r.Hold("it broke")
	r.Report(errors.New("why it broke"))
	r.program = newRig(t, strings.NewReplacer("    patrol,", "bt.fail {}, patrol,", "amount = 1", "amount = {}").Replace(sentry), 2, Options{}).program
	r.Switch((*agent.Program)(r.program))
	r.frame()
	if s := r.state; !s.Paused || s.Hold != "" || s.Speed != 2 || s.Breakpoints[0].Node != patrol+1 || len(r.problems) != 0 {
		t.Errorf("the state is %+v, with %+v", s, r.problems)
	}
	r.do(`{"do": "step"}`)
	if r.frame(); r.last().Agent != 2 || r.last().Update != 1 || r.state.Hit == nil || len(r.problems) != 1 {
		t.Errorf("the first update gave %+v, %+v and %+v", r.last(), r.state, r.problems)
	}
}

func TestTheViewMovesOnFromAClosedAgent(t *testing.T) {
	r := watched(t, 3)
	r.do(`{"do": "pick", "agent": 2}`)
	agents := r.program.Agents()
	for _, c := range [][2]int{{2, 3}, {3, 1}} {
		r.frames = nil
		agents[c[0]-1].Close()
		r.frame()
		halt, _ := r.frames[0].find("halted")
		if _, closed := r.frames[0].find("closed"); !closed || halt.Reason != "host" || r.frames[0].Agent != c[0] || r.last().Agent != c[1] {
			t.Fatalf("closing agent %d gave %+v", c[0], r.frames)
		}
	}
	r.program.Close()
	if r.frame(); r.state.Agents != 0 {
		t.Errorf("the state is %+v", r.state)
	}
}

func TestARestoreShowsAtOnceDuringAPause(t *testing.T) {
	r := watched(t, 1)
	agent := r.program.Agents()[0]
	saved, _ := agent.Save()
	r.frame()
	r.do(`{"do": "pause"}`)
	if _, err := agent.Restore(saved, luabind.RestoreOptions{}); err != nil {
		t.Fatal(err)
	}
	r.frame()
	if _, restored := r.last().find("restored"); !restored || r.last().key("total").Value != "1" || r.last().Now != 1 {
		t.Errorf("the frame is %+v", r.last())
	}
}

func TestAReloadMovesBreakpointsAndAFailedOneIsShown(t *testing.T) {
	r := watched(t, 1)
	r.do(`{"do": "break", "tree": 1, "node": 6, "on": ["interrupt"]}`)
	reload := func(old, replacement string) {
		r.files["main.lua"].Data = []byte(strings.Replace(sentry, old, replacement, 1))
		if _, err := r.program.Reload(); err != nil {
			r.Report(err)
		}
		r.frame()
	}
	reload("bt.idle", "bt.idel")
	if len(r.problems) != 1 || r.problems[0].File != "main.lua" || r.problems[0].Line != 7 || r.tree.Version != 1 {
		t.Fatalf("a failed reload gave %+v", r.problems)
	}
	reload("    patrol,", "bt.fail {}, patrol,")
	r.expectRunning(root, patrol+1)
	if r.tree.Version != 2 || len(r.problems) != 0 || r.state.Breakpoints[0].Node != patrol+1 || r.state.Paused {
		t.Errorf("a reload gave %+v and %+v", r.problems, r.state)
	}
	if status, _ := r.request("POST", "command", `{"do": "break", "tree": 1, "node": 1}`); status != 400 {
		t.Errorf("a breakpoint in the old tree gave %d", status)
	}
}

func TestReportedErrorsWaitForABrowserAndAreReplaced(t *testing.T) {
	r := newRig(t, sentry, 0, Options{})
	r.Report(errors.Join(errors.New("one"), errors.New("two")))
	r.connect()
	if r.frame(); len(r.problems) != 2 || r.problems[1].Message != "two" {
		t.Errorf("the problems are %+v", r.problems)
	}
	r.Report(nil)
	if r.frame(); len(r.problems) != 0 {
		t.Errorf("the problems are %+v", r.problems)
	}
}

func TestOneErrorOfManyAgentsIsOneProblem(t *testing.T) {
	r := watched(t, 300)
	for _, agent := range r.program.Agents()[1:] {
		agent.SetBool(r.program.Key("amount"), true)
	}
	r.frame()
	if len(r.problems) != 1 || r.problems[0].Line != 3 || r.problems[0].Count != 299 || *r.problems[0].Node != patrol {
		t.Errorf("the problems are %+v", r.problems)
	}
}

func TestAgentsComeInPagesAndCanBeFilteredByNode(t *testing.T) {
	r := watched(t, maxScanned+10)
	r.program.Agents()[maxScanned+4].SetBool(r.program.Key("seen"), true)
	r.frame()
	page := func(query string) agentPage {
		_, reply := r.request("GET", "agents?"+query, "")
		return decode[agentPage](t, reply)
	}
	if p := page("from=7"); len(p.Agents) != agentsPerPage || p.Agents[0].ID != 7 || *p.Agents[0].Active != patrol || p.Next != 7+agentsPerPage {
		t.Errorf("a page is %+v", p)
	}
	first := page("running=1")
	second := page(fmt.Sprint("running=1&from=", first.Next))
	if len(first.Agents) != 0 || len(second.Agents) != 1 || *second.Agents[0].Active != chase || second.Next != 0 {
		t.Errorf("the pages are %+v and %+v", first, second)
	}
}

func TestSourceComesFromTheLoadedTextWhateverItsLineEnds(t *testing.T) {
	for _, text := range []string{sentry, "\uFEFF" + strings.ReplaceAll(sentry, "\n", "\r\n")} {
		r := newRig(t, text, 0, Options{})
		r.connect()
		r.frame()
		_, reply := r.request("GET", "source?file=main.lua&line=2", "")
		if e := decode[excerpt](t, reply); e.First != 1 || !slices.Equal(e.Lines, strings.Split(sentry, "\n")[:2+linesAfter]) {
			t.Errorf("the excerpt is %+v", e)
		}
	}
}

func TestPollServesCommandsAndStepsButRunsNoFrame(t *testing.T) {
	r := watched(t, 1)
	polled := []bool{r.Poll()}
	r.do(`{"do": "step"}`)
	if polled = append(polled, r.Poll(), r.Poll()); !slices.Equal(polled, []bool{false, true, false}) || r.frame() != 0 {
		t.Errorf("Poll gave %v", polled)
	}
}

func TestAPickByTheGameWaitsForABrowser(t *testing.T) {
	r := newRig(t, sentry, 3, Options{})
	r.Pick(2)
	r.connect()
	r.frame()
	first := r.last().Agent
	r.Pick(3)
	r.Pick(9)
	if r.frame(); first != 2 || r.last().Agent != 3 {
		t.Errorf("the view showed agent %d, then %d", first, r.last().Agent)
	}
}

func TestAWaitingTaskIsShownWhetherItsAgentIsUpdatedAloneOrWithAll(t *testing.T) {
	r := newRig(t, `return require("bt").task { function(bb, c)
		for lap = 1, 9 do c:yield(); bb.lap = lap end
	end }`, 1, Options{})
	r.connect()
	r.frame()
	for r.Next() {
		_, _ = r.program.Agents()[0].Tick(time.Second) // it raises nothing
	}
	r.catchUp()
	for lap, f := range r.frames[1:] {
		if len(f.Waits) != 1 || f.Waits[0].Line != 2 || (frame{Board: f.Waits[0].Locals}).key("lap").Value != fmt.Sprint(lap+1) {
			t.Errorf("update %d waits at %+v", f.Update, f.Waits)
		}
	}
}

func TestEveryKindOfRestoreEndsABreakpointsHit(t *testing.T) {
	for name, prepare := range map[string]func(*luabind.Program) func() error{
		"a save": func(p *luabind.Program) func() error {
			var saved bytes.Buffer
			_ = p.Save(&saved) // the restore would fail
			return func() error { _, err := p.Restore(&saved, luabind.RestoreOptions{}); return err }
		},
		"a snapshot": func(p *luabind.Program) func() error {
			var snapshot luabind.Snapshot
			_ = p.Snapshot(&snapshot)
			return func() error { return p.Rollback(&snapshot, luabind.RestoreOptions{}) }
		},
	} {
		r := watched(t, 1)
		restore := prepare(r.program)
		r.do(`{"do": "break", "tree": 1, "node": 3, "on": ["start"]}`)
		r.do(`{"do": "set", "agent": 1, "name": "seen", "value": "true"}`)
		r.frame()
		reached, err := r.state.Hit != nil, restore()
		if r.frame(); !reached || err != nil || r.state.Hit != nil || !r.state.Paused {
			t.Errorf("%s gave %v and %+v", name, err, r.state)
		}
		r.expectRunning(root, patrol)
	}
}

func BenchmarkFrame(b *testing.B) {
	tick := func(r *rig) { _ = r.program.TickAll(time.Second) }
	b.Run("only Next", func(b *testing.B) {
		r := newRig(b, sentry, 1, Options{})
		b.ResetTimer()
		for range b.N {
			for r.Next() {
				continue
			}
		}
	})
	b.Run("one agent watched", func(b *testing.B) {
		r := watched(b, 1)
		b.ReportAllocs()
		b.ResetTimer()
		for range b.N {
			for r.Next() {
				tick(r)
			}
		}
	})
}
