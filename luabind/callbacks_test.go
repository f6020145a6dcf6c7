package luabind_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

// meddlerMod reaches every callback of the game: while it loads, runs, stops and is saved.
const meddlerMod = `local bt, game = require "bt", require "game"
print "loading"
local work = bt.parallel {
  bt.claim { "tool", slots = 9, bt.request { "errand", 1 } },
  bt.node { "meddle" },
  bt.task { function(bb, c)
    while true do
      bb.thing, c.shared.latest = game.call(), { c.id }
      c:broadcast "news"
      print "asking"
      c:request("errand", 2)
    end
  end, stop = function() print "stopping"; game.call() end },
}
return bt.kinds { bt.tree { name = "worker", shared = {}, work }, bt.tree { name = "foreman", shared = {}, work } }`

// meddler is a game in which one callback does something to the program, once.
type meddler struct {
	program         *luabind.Program
	agents          [3]*luabind.Agent
	snapshot, whole luabind.Snapshot
	saved           []byte
	stream          bytes.Buffer

	open   map[*luabind.Request]bool
	faults []error

	counts   map[string]int
	callback string
	turn     int // the call of that callback in which it meddles
	panics   bool
	meddle   func(m *meddler, a *luabind.Agent)
}

func (m *meddler) called(callback string, a *luabind.Agent) {
	if m.counts[callback]++; callback != m.callback || m.counts[callback] != m.turn {
		return
	}
	if a == nil {
		a = m.agents[0]
	}
	m.meddle(m, a)
}

func (m *meddler) Write(p []byte) (int, error) { m.called("Record", nil); return len(p), nil }
func (m *meddler) Encode(any) ([]byte, error)  { m.called("Encode", nil); return nil, nil }
func (m *meddler) Decode([]byte) (any, error)  { m.called("Decode", nil); return m, nil }

type meddleNode struct{}

func (*meddleNode) Tick(c luabind.NodeContext) engine.Status {
	c.Agent().Host().(*meddler).called("a node's Tick", c.Agent())
	return engine.Running
}

func (*meddleNode) Halt(c luabind.NodeContext, _ engine.Reason) {
	c.Agent().Host().(*meddler).called("a node's Halt", c.Agent())
}

// meddlerThing is an object that only the codec can save.
type meddlerThing struct{ _ int }

type meddlerStream struct {
	*meddler
	io.Reader
}

func (s meddlerStream) Write(p []byte) (int, error) {
	s.called("a save's writer", nil)
	return len(p), nil
}
func (s meddlerStream) Read(p []byte) (int, error) {
	s.called("a save's reader", nil)
	return s.Reader.Read(p)
}

func (m *meddler) start(r *luabind.Request) {
	if _, known := m.open[r]; known {
		m.faults = append(m.faults, errors.New("a request was started twice"))
	}
	m.open[r] = true
	if m.callback == "Start" && m.counts["Start"]+1 == m.turn && m.panics {
		m.open[r] = false // a panic fails it
	}
	m.called("Start", r.Agent())
}

func (m *meddler) cancel(r *luabind.Request, _ engine.Reason) {
	if !m.open[r] {
		m.faults = append(m.faults, errors.New("a request was cancelled that was not open"))
	}
	m.open[r] = false
	m.called("Cancel", r.Agent())
}

func (m *meddler) finishRequests() {
	for r, open := range m.open {
		if open && r.Finish(engine.Success, nil) == nil {
			m.open[r] = false
		}
	}
}

func (m *meddler) spawn() (*luabind.Agent, error) {
	return m.program.NewAgent(luabind.AgentOptions{Host: m})
}

func (m *meddler) other(a *luabind.Agent) *luabind.Agent {
	return m.agents[(slices.Index(m.agents[:], a)+1)%len(m.agents)]
}

// newMeddler leaves the first agent waiting, the second with its answers on their way, and the third new.
func newMeddler(t *testing.T) *meddler {
	var options luabind.Options
	m := &meddler{open: map[*luabind.Request]bool{}, counts: map[string]int{}}
	options.Services = map[string]luabind.Service{"errand": {Start: m.start, Cancel: m.cancel}}
	options.Modules = map[string]luabind.Module{"game": {"call": func() *meddlerThing { m.called("a function", nil); return &meddlerThing{} }}}
	options.Nodes = []luabind.NodeKind{luabind.Leaf("meddle", meddleNode{})}
	options.Print = func(a *luabind.Agent, _ string) { m.called("Print", a) }
	options.Trace = func(a *luabind.Agent, _ engine.Event) { m.called("Trace", a) }
	options.Codec, options.Record = m, m
	m.program = modFrom(t, modFiles("main.lua", meddlerMod), options)
	for i := range m.agents {
		m.agents[i] = must(m.spawn())(t)
	}
	must(m.agents[1].Tick(time.Second))(t)
	m.finishRequests()
	must(m.agents[0].Tick(time.Second))(t)
	m.saved = must(m.agents[0].Save())(t)
	if err := errors.Join(m.agents[0].Snapshot(&m.snapshot), m.program.Snapshot(&m.whole), m.program.Save(&m.stream)); err != nil {
		t.Fatal(err)
	}
	must(m.spawn())(t) // the stream lacks it
	clear(m.counts)
	return m
}

// meddlings are all that a game can do to a program. Many are refused in many callbacks, which is fine.
var meddlings = map[string]func(m *meddler, a *luabind.Agent){
	"Tick":      func(_ *meddler, a *luabind.Agent) { _, _ = a.Tick(time.Second) },
	"Halt":      func(_ *meddler, a *luabind.Agent) { _ = a.Halt() },
	"Close":     func(_ *meddler, a *luabind.Agent) { _ = a.Close() },
	"Save":      func(_ *meddler, a *luabind.Agent) { _, _ = a.Save() },
	"Restore":   func(m *meddler, a *luabind.Agent) { _, _ = a.Restore(m.saved, luabind.RestoreOptions{}) },
	"Snapshot":  func(m *meddler, a *luabind.Agent) { _ = a.Snapshot(&m.snapshot) },
	"Rollback":  func(m *meddler, a *luabind.Agent) { _ = a.Rollback(&m.snapshot, luabind.RestoreOptions{}) },
	"Set":       func(m *meddler, a *luabind.Agent) { _, _ = a.Set(m.program.Key("new"), []int{1}), a.Send("news", 1) },
	"Finish":    func(m *meddler, _ *luabind.Agent) { m.finishRequests() },
	"NewAgent":  func(m *meddler, _ *luabind.Agent) { _, _ = m.spawn() },
	"TickAll":   func(m *meddler, _ *luabind.Agent) { _ = m.program.TickAll(time.Second) },
	"Reload":    func(m *meddler, _ *luabind.Agent) { _, _ = m.program.Reload() },
	"Become":    func(_ *meddler, a *luabind.Agent) { _ = a.Become("foreman") },
	"Join":      func(_ *meddler, a *luabind.Agent) { _ = a.Join("others") },
	"Detach":    func(_ *meddler, a *luabind.Agent) { _, _ = a.Detach() },
	"Group.Set": func(m *meddler, a *luabind.Agent) { _ = m.program.Group(a.Group()).Set("new", []int{1}) },
	"TickWithin": func(m *meddler, _ *luabind.Agent) {
		_, _ = m.program.TickWithin(time.Second, luabind.Budget{Instructions: 1})
	},

	"Program.Snapshot": func(m *meddler, _ *luabind.Agent) { _ = m.program.Snapshot(&m.whole) },
	"Program.Rollback": func(m *meddler, _ *luabind.Agent) { _ = m.program.Rollback(&m.whole, luabind.RestoreOptions{}) },
	"Program.Close":    func(m *meddler, _ *luabind.Agent) { _ = m.program.Close() },
	"Program.Save":     func(m *meddler, _ *luabind.Agent) { _ = m.program.Save(meddlerStream{meddler: m}) },
	"Program.Restore": func(m *meddler, _ *luabind.Agent) {
		_, _ = m.program.Restore(meddlerStream{m, bytes.NewReader(m.stream.Bytes())}, luabind.RestoreOptions{})
	},
}

var errMeddled = errors.New("the game's own panic")

// survives runs call, and returns any panic other than the game's own.
func survives(call func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil && cause != errMeddled { //nolint:errorlint // a panic's value is not wrapped
			err = fmt.Errorf("it panics: %v", cause)
		}
	}()
	call()
	return nil
}

// health checks that the program still works, and that closing it leaves no request open.
func (m *meddler) health() error {
	expected := func(err error) bool {
		return m.callback == "Record" && strings.Contains(fmt.Sprint(err), "the recording stopped")
	}
	m.turn = 0
	if err := m.program.TickAll(time.Second); !errors.Is(err, luabind.ErrClosed) {
		m.finishRequests()
		var stream bytes.Buffer
		m.faults = append(m.faults, err, m.program.TickAll(time.Second), m.program.Save(&stream))
		_, err = m.program.Restore(&stream, luabind.RestoreOptions{})
		m.faults = append(m.faults, err)
		for _, a := range m.program.Agents() {
			status, err := a.Tick(time.Second)
			if m.faults = append(m.faults, err); status != engine.Running || len(a.Requests()) == 0 {
				m.faults = append(m.faults, fmt.Errorf("agent %d is %v, with %d requests", a.ID(), status, len(a.Requests())))
			}
		}
	}
	m.faults = slices.DeleteFunc(append(m.faults, m.program.Close()), expected)
	if len(m.program.Agents()) > 0 || slices.Contains(slices.Collect(maps.Values(m.open)), true) {
		m.faults = append(m.faults, errors.New("an agent or a request has outlived the program"))
	}
	return errors.Join(m.faults...)
}

// deeds are the meddlings, some of them for another agent, and a panic.
func deeds() map[string]func(*meddler, *luabind.Agent) {
	all := maps.Clone(meddlings)
	all["panic"] = func(*meddler, *luabind.Agent) { panic(errMeddled) }
	for _, name := range []string{"Tick", "Halt", "Close", "Restore", "Rollback", "Become", "Detach"} {
		all[name+" of another"] = func(m *meddler, a *luabind.Agent) { meddlings[name](m, m.other(a)) }
	}
	return all
}

// begin makes the call from outside in which a callback then meddles.
func (m *meddler) begin(outer string) {
	a := m.agents[0]
	if outer == "Tick" {
		a = m.agents[1]
	}
	meddlings[outer](m, a)
}

// Each callback does each deed in its first and its last call. Without -soak, one case in eight runs.
func TestASoakOfMeddlingCallbacksWrecksNoProgram(t *testing.T) {
	seen, deeds, cases := map[string]bool{}, deeds(), 0
	for _, outer := range slices.Sorted(maps.Keys(meddlings)) {
		rehearsal := newMeddler(t)
		rehearsal.begin(outer)
		for _, callback := range slices.Sorted(maps.Keys(rehearsal.counts)) {
			seen[callback] = true
			for _, turn := range slices.Compact([]int{1, rehearsal.counts[callback]}) {
				for _, name := range slices.Sorted(maps.Keys(deeds)) {
					if cases++; name != "panic" && (callback == "Record" || !*fullSoak && cases%8 != 0) {
						continue
					}
					m := newMeddler(t)
					m.callback, m.turn, m.meddle, m.panics = callback, turn, deeds[name], name == "panic"
					err := survives(func() { m.begin(outer) })
					if err == nil {
						err = m.health()
					}
					if err != nil {
						t.Errorf("in %s, call %d of %s does %s: %v", outer, turn, callback, name, err)
					}
				}
			}
		}
	}
	if len(seen) != 12 {
		t.Errorf("only these callbacks were reached: %v", seen)
	}
}

type failingWriter struct{ full bool }

func (w *failingWriter) Write(p []byte) (int, error) {
	if w.full {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestAFailedWriteShowsAtOnceAndEndsOnlyTheRecording(t *testing.T) {
	for name, update := range map[string]func(*luabind.Program) error{
		"Tick":    func(p *luabind.Program) error { _, err := p.Agents()[0].Tick(frame); return err },
		"TickAll": func(p *luabind.Program) error { return p.TickAll(frame) },
	} {
		disk := &failingWriter{}
		p := modProgram(t, `return function() end`, luabind.Options{Record: disk})
		modAgent(t, p)
		disk.full = true
		if first, second := update(p), update(p); !errors.Is(first, io.ErrShortWrite) || second != nil {
			t.Errorf("%s gave %v, and then %v", name, first, second)
		}
		if err := p.Close(); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("Close gave %v", err)
		}
	}
}

func TestATracersPanicReachesTheCallerAfterTheUpdate(t *testing.T) {
	p := modProgram(t, `return function(bb) bb.done = true end`, luabind.Options{})
	a := modAgent(t, p)
	a.Trace(func(engine.Event) { panic("the tracer") })
	err := survives(func() { _, _ = a.Tick(frame) })
	if done, _ := a.Bool(p.Key("done")); !done || err == nil || err.Error() != "it panics: the tracer" {
		t.Errorf("done is %v, and the update gave %v", done, err)
	}
}
