package agent

import (
	"slices"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// run is what a running task or request keeps outside the engine. A task waits for its request if
// it has one, else for its event if it has one, else until due. For an event, a due above 0 is the timeout.
type run struct {
	task    vm.Task
	request *Request
	event   string
	due     time.Duration
}

// TypeName and String make a run a value.Object. No script sees one.
func (*run) TypeName() string { return "run" }
func (*run) String() string   { return "run" }

// runSlots returns a slot for each Site.Run. They lie past the end of the agent's slots, so that a
// waiting task needs no extra state.
func (s *state) runSlots() []value.Value {
	slots := s.self.Slots.Values
	return slots[len(slots):cap(slots)]
}

// runIn returns nil for a slot whose run has never been used.
func runIn(slot value.Value) *run { return (*run)(slot.Pointer()) }

func (s *state) run(site *mod.Site) *run { return s.runAt(site.Run) }

func (s *state) runAt(i int) *run {
	slot := &s.runSlots()[i]
	if slot.Pointer() == nil {
		*slot = value.FromObject(new(run))
	}
	return runIn(*slot)
}

// isSavable reports whether r is a task that waits in compiled code. r may be nil.
func (r *run) isSavable() bool { return r != nil && r.task.Waiting() && !r.task.Interpreted() }

func (r *run) copyFrom(from *run, c *stateCopier) {
	r.task.CopyFrom(&from.task, c.copy)
	r.event, r.due = from.event, from.due
}

// tickTask starts a task, or resumes it once its wait is over. One that a restore could not bring
// back starts from its top.
func (w *Worker) tickTask(s *mod.Site, c context) engine.Status {
	if s.Start.Lua != nil && c.Entering() && !w.beginLeaf(s) {
		return engine.Failure
	}
	t, r := w.thread, w.agent.run(s)
	w.begin(s)
	w.seen = w.seen[:0]
	var results []value.Value
	if r.request != nil || r.event != "" {
		results = w.awaited(r)
		if results == nil {
			return r.sleep(c)
		}
	} else if t.Now < r.due {
		return r.sleep(c)
	}
	r.due = 0
	var result value.Value
	var err *vm.Error
	faulty := w.agent.hasFaults()
	if faulty {
		err = w.probation(s)
	}
	if err == nil {
		result, err = t.Resume(&r.task, w.entryOf(s, &s.Tick), results...)
	}
	ok := err == nil && t.Allocated() == w.charged || w.account(s, err, false)
	if ok && result == vm.Suspended() {
		if faulty {
			w.pass(s)
		}
		return r.sleep(c)
	}
	if ok {
		w.clearFault(s)
	}
	w.endRun(r, engine.HaltHost)
	return w.conclude(s, result, ok)
}

// awaited returns the results of a task's wait for a request or an event, or nil if that is not over.
func (w *Worker) awaited(r *run) []value.Value {
	if r.request == nil {
		payload, ok := w.takeEvent(r.event)
		if !ok && (r.due == 0 || w.thread.Now < r.due) {
			return nil
		}
		r.event = ""
		if !ok {
			return append(w.results[:0], value.Value{}, timeout)
		}
		return append(w.results[:0], payload)
	}
	if !r.request.delivered {
		return nil
	}
	status, result := w.takeAnswer(r)
	w.handToTask(result)
	return append(w.results[:0], value.Status(status), result)
}

func (r *run) sleep(c context) engine.Status {
	switch {
	case r.due != 0:
		c.SleepUntil(r.due)
	case r.request != nil || r.event != "":
		c.SleepUntil(engine.Never)
	}
	return engine.Running
}

// haltTask halts a task or a request: it cancels what it waits for, then stops it.
func (w *Worker) haltTask(s *mod.Site, why engine.Reason) {
	w.endRun(w.agent.run(s), why)
	w.endLeaf(s, why.String())
}

func (w *Worker) endRun(r *run, why engine.Reason) {
	request := r.request
	r.request, r.event, r.due = nil, "", 0
	w.thread.Release(&r.task)
	if request != nil {
		w.cancel(request, why)
	}
}

// takeEvent returns an event of this update, unless the running task has had it.
func (w *Worker) takeEvent(event string) (value.Value, bool) {
	e, ok := w.delivered(event)
	if !ok || slices.Contains(w.seen, event) {
		return value.Value{}, false
	}
	w.seen = append(w.seen, event)
	if e.Bytes == 0 {
		w.handToTask(e.Value)
	}
	return e.Value, true
}

// handToTask tells the audit that the running task gets v from the game.
func (w *Worker) handToTask(v value.Value) {
	if takesMemory(v) {
		w.agent.noteGiven(taskPlace(w.site.Run), v)
	}
}

// waiters are the methods of a task's c. The map is never written.
var waiters = map[string]value.Value{
	"yield":    vm.NewBuiltin(&vm.Code{Name: "c.yield", Native: yield, Waits: true}),
	"wait":     vm.NewBuiltin(&vm.Code{Name: "c.wait", Native: waitSeconds, Waits: true}),
	"wait_for": vm.NewBuiltin(&vm.Code{Name: "c.wait_for", Native: waitForEvent, Waits: true}),
	"request":  vm.NewBuiltin(&vm.Code{Name: "c.request", Native: waitForRequest, Waits: true}),
}

// checkColon raises unless a method of c was given c.
func checkColon(t *vm.Thread, args vm.Args, method string) {
	if c := args.Get(1); c != compiledContext && c != interpretedContext {
		t.Raisef("write c:%s(...), with a colon", method)
	}
}

func yield(t *vm.Thread, args vm.Args) value.Value {
	checkColon(t, args, "yield")
	return vm.Suspended()
}

func waitSeconds(t *vm.Thread, args vm.Args) value.Value {
	checkColon(t, args, "wait")
	w, d := workerOf(t), secondsArgument(t, args.Get(2), "wait")
	if !args.Get(3).IsNil() {
		most := secondsArgument(t, args.Get(3), "wait")
		if most < d {
			t.Raisef("c:wait: its longest time is below its shortest; swap them")
		}
		if spread := most - d; spread > 0 {
			d += time.Duration(min(uint64(w.agent.tree.Random()*float64(spread)), uint64(spread)))
		}
	}
	if d == 0 {
		return value.None()
	}
	w.agent.run(w.site).due = t.Now + min(d, engine.Never-t.Now)
	return vm.Suspended()
}

func secondsArgument(t *vm.Thread, v value.Value, method string) time.Duration {
	if seconds, ok := v.Number(); !ok || !(seconds >= 0) {
		t.Raisef("c:%s needs a number of seconds, 0 or more, but got %s", method, value.Describe(v))
	}
	return tree.Seconds(v)
}

// timeout is the second result of a c:wait_for whose time is up.
var timeout = value.String("timeout")

func waitForEvent(t *vm.Thread, args vm.Args) value.Value {
	w, event := workerOf(t), nameArgument(t, args, "wait_for", "an event")
	limit := engine.Never
	if !args.Get(3).IsNil() {
		limit = secondsArgument(t, args.Get(3), "wait_for")
	}
	if payload, ok := w.takeEvent(event); ok {
		return payload
	}
	if limit == 0 {
		return t.Return(value.Value{}, timeout)
	}
	if limit < engine.Never-t.Now {
		w.agent.run(w.site).due = t.Now + limit
	}
	w.agent.run(w.site).event = event
	w.trace(Event{Kind: Awaits, Event: engine.Event{Node: w.site.Index}, Text: event})
	return vm.Suspended()
}

func waitForRequest(t *vm.Thread, args vm.Args) value.Value {
	w, service := workerOf(t), nameArgument(t, args, "request", "a service")
	if _, ok := w.program.options.Services[service]; !ok {
		w.trace(Event{Kind: Unserved, Event: engine.Event{Node: w.site.Index}, Text: service})
		return value.Status(engine.Blocked)
	}
	t.RaiseIf(w.startRequest(w.site, w.agent.run(w.site), service, args.Get(3)))
	return vm.Suspended()
}

func nameArgument(t *vm.Thread, args vm.Args, method, what string) string {
	checkColon(t, args, method)
	t.ChargeText(args.Get(2))
	name := tree.Text(args.Get(2))
	if name == "" {
		t.Raisef("c:%s needs the name of %s, but got %s", method, what, value.Describe(args.Get(2)))
	}
	return name
}
