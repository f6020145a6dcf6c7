package agent

import (
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// run is what a running task or request keeps outside the engine. A task waits for its request if
// it has one, else for its event if it has one, else until due.
type run struct {
	coroutine *sandbox.Coroutine
	request   *Request
	event     string
	due       time.Duration
	abandoned bool // the task must start again from its top
}

func (a *Agent) run(s *mod.Site) *run {
	extra := a.extras()
	if extra.runs == nil {
		extra.runs = make([]run, a.program.mod.RunCount)
	}
	return &extra.runs[s.Run]
}

// tickTask resumes a task's coroutine once its wait is over. A task without a coroutine, whether new or
// restored, starts from its top.
func (w *Worker) tickTask(s *mod.Site, c context) engine.Status {
	if s.Start.Lua != nil && c.Entering() && !w.beginLeaf(s) {
		return engine.Failure
	}
	r := w.agent.run(s)
	if r.abandoned {
		w.endRun(r, engine.HaltHost)
	}
	w.site, w.seen = s, w.seen[:0]
	args := [2]lua.LValue{boardObject{}, contextObject{}}
	if r.coroutine == nil {
		r.coroutine = w.vm.NewCoroutine(w.agent.functionOf(s, &s.Tick))
	} else if !w.awaited(r, &args) {
		return r.sleep(c)
	}
	results, done, ok := w.resume(s, r, args[:])
	if ok && !done {
		return r.sleep(c)
	}
	result := first(results)
	w.endRun(r, engine.HaltHost)
	return w.conclude(s, result, ok)
}

func (w *Worker) resume(s *mod.Site, r *run, args []lua.LValue) (results []lua.LValue, done, ok bool) {
	w.vm.BeginCall()
	err := w.probation(s)
	if err == nil {
		results, done, err = w.vm.Resume(r.coroutine, slices.DeleteFunc(args, func(v lua.LValue) bool { return v == nil })...)
	}
	ok = w.account(s, err, false)
	if ok && done {
		w.clearFault(s)
	}
	return results, done, ok
}

// awaited reports whether a task's wait is over, and gives the results of the call that waited.
func (w *Worker) awaited(r *run, results *[2]lua.LValue) bool {
	*results = [2]lua.LValue{}
	switch {
	case r.request != nil:
		if !r.request.delivered {
			return false
		}
		status, result := w.takeAnswer(r)
		*results = [2]lua.LValue{value.Status(status).Lua(), result.Lua()}
	case r.event != "":
		payload, ok := w.takeEvent(r.event)
		if !ok {
			return false
		}
		results[0], r.event = payload, ""
	case w.frame.Now < r.due:
		return false
	}
	r.due = 0
	return true
}

func (r *run) sleep(c context) engine.Status {
	switch {
	case r.abandoned:
	case r.request != nil || r.event != "":
		c.SleepUntil(engine.Never)
	default:
		c.SleepUntil(r.due)
	}
	return engine.Running
}

// haltTask halts a task or a request: it cancels what it waits for, then stops it.
func (w *Worker) haltTask(s *mod.Site, why engine.Reason) {
	w.endRun(w.agent.run(s), why)
	w.endLeaf(s, why.String())
}

func (w *Worker) endRun(r *run, why engine.Reason) {
	ended := *r
	*r = run{}
	if ended.request != nil {
		w.cancel(ended.request, why)
	}
	if ended.coroutine != nil {
		w.vm.Release(ended.coroutine)
	}
}

// takeEvent returns an event of this update, unless the running task has had it.
func (w *Worker) takeEvent(event string) (lua.LValue, bool) {
	payload, ok := w.delivered(event)
	if !ok || slices.Contains(w.seen, event) {
		return nil, false
	}
	w.seen = append(w.seen, event)
	return payload.Lua(), true
}

// waiters are the methods of a task's c. The map is never written.
var waiters = map[string]*lua.LFunction{
	"yield":    waiter("yield", func(*lua.LState, *Worker, *run) (int, bool) { return 0, true }),
	"wait":     waiter("wait", waitSeconds),
	"wait_for": waiter("wait_for", waitForEvent),
	"request":  waiter("request", waitForRequest),
}

func waiter(name string, begin func(L *lua.LState, w *Worker, r *run) (results int, wait bool)) *lua.LFunction {
	return sandbox.Waiter(func(L *lua.LState) (int, bool) {
		if L.Get(1) != (contextObject{}) {
			sandbox.Raisef(L, "write c:%s(...), with a colon", name)
		}
		w := workerOf(L)
		return begin(L, w, w.agent.run(w.site))
	})
}

func waitSeconds(L *lua.LState, w *Worker, r *run) (int, bool) {
	if seconds, ok := L.Get(2).(lua.LNumber); !ok || !(seconds >= 0) {
		sandbox.Raisef(L, "c:wait needs a number of seconds, 0 or more, but got %s", value.Describe(L.Get(2)))
	}
	d, now := tree.Seconds(L.Get(2)), w.frame.Now
	if d == 0 {
		return 0, false
	}
	r.due = now + min(d, engine.Never-now)
	return 0, true
}

func waitForEvent(L *lua.LState, w *Worker, r *run) (int, bool) {
	event := nameArgument(L, "wait_for", "an event")
	if payload, ok := w.takeEvent(event); ok {
		L.Push(payload)
		return 1, false
	}
	r.event = event
	w.trace(Event{Kind: Awaits, Event: engine.Event{Node: w.site.Index}, Text: event})
	return 0, true
}

func waitForRequest(L *lua.LState, w *Worker, r *run) (int, bool) {
	service := nameArgument(L, "request", "a service")
	if _, ok := w.program.options.Services[service]; !ok {
		w.trace(Event{Kind: Unserved, Event: engine.Event{Node: w.site.Index}, Text: service})
		L.Push(value.Status(engine.Blocked).Lua())
		return 1, false
	}
	raiseIf(L, w.startRequest(w.site, r, service, value.FromLua(L.Get(3))))
	return 0, true
}

func nameArgument(L *lua.LState, method, what string) string {
	name := tree.Text(L.Get(2))
	if name == "" {
		sandbox.Raisef(L, "c:%s needs the name of %s, but got %s", method, what, value.Describe(L.Get(2)))
	}
	return name
}
