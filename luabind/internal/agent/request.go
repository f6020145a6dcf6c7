package agent

import (
	"fmt"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// Request is one call of a Service. It ends once: finished by the host, or cancelled by the tree.
//
// In TickAll the service hears of it only after the update, so the tree may have withdrawn it by then.
// The answer may come from any goroutine. It waits in the mailroom, and is delivered at the start of the
// agent's next update.
type Request struct {
	agent   *Agent
	site    *mod.Site
	service string
	arg     value.Value // a copy that nothing changes

	started   bool // the service has heard of it
	withdrawn bool // it was cancelled before that
	delivered bool // an update has brought the answer

	// The mailroom's lock guards these.
	over   bool
	status engine.Status // 0 unless it was finished
	result value.Value
}

// Agent returns who asked.
func (r *Request) Agent() *Agent { return r.agent }

// Service returns the name of the service.
func (r *Request) Service() string { return r.service }

// Node returns the index of the node that asked. An agent has one request a node at most.
func (r *Request) Node() int { return r.site.Index }

// Arg returns the argument, which the caller must not change. host.Export accepts it.
func (r *Request) Arg() value.Value { return r.arg }

// Finish queues the answer for the agent's next update. A table becomes the agent's own. It is
// safe from any goroutine.
func (r *Request) Finish(status engine.Status, result value.Value) error {
	if status != engine.Success && status != engine.Failure && status != engine.Blocked {
		return fmt.Errorf("a request ends with success, failure or blocked, not %s", status)
	}
	m := &r.agent.program.mail
	m.mu.Lock()
	defer m.mu.Unlock()
	if r.over || r.agent.flags.Load()&(closed|sealed) != 0 {
		return ErrRequestOver
	}
	r.over, r.status, r.result = true, status, result
	box := m.box(r.agent)
	box.answers = append(box.answers, r)
	return nil
}

// close ends a request without an answer, and reports whether it was still open.
func (r *Request) close() bool {
	m := &r.agent.program.mail
	m.mu.Lock()
	defer m.mu.Unlock()
	open := !r.over
	r.over = true
	return open
}

// Requests returns the requests that the agent is waiting for.
func (a *Agent) Requests() []*Request {
	var requests []*Request
	for _, slot := range a.runSlots() {
		if r := runIn(slot); r != nil && r.request != nil {
			requests = append(requests, r.request)
		}
	}
	return requests
}

func (w *Worker) tickRequest(s *mod.Site, c context) engine.Status {
	r := w.agent.run(s)
	if r.request == nil {
		if _, ok := w.program.options.Services[s.Subject()]; !ok {
			return engine.Blocked
		}
		if !w.ask(s, r) {
			return engine.Failure
		}
	}
	if !r.request.delivered {
		return r.sleep(c)
	}
	status, result := w.takeAnswer(r)
	w.receive(s, result)
	return status
}

func (w *Worker) ask(s *mod.Site, r *run) bool {
	arg, ok := w.agent.nodeOf(s).Value(1), true
	if s.From != nil {
		arg = w.agent.self.Slots.Get(s.From.Index)
	}
	if s.Tick.Lua != nil {
		arg, ok = w.call(s, &s.Tick, value.Value{}, false)
		arg = arg.Keep()
		if arg.IsNone() {
			arg = value.Value{}
		}
		w.endLeaf(s, "")
	}
	if !ok {
		return false
	}
	w.thread.BeginCall()
	var failure *vm.Error
	if err := w.startRequest(s, r, s.Subject(), arg); err != nil {
		failure = asScriptError(err)
	}
	ok = w.account(s, failure, false)
	if !ok {
		w.endRun(r, engine.HaltHost)
	}
	return ok
}

func (w *Worker) startRequest(s *mod.Site, r *run, service string, arg value.Value) error {
	if arg.Mutable() {
		copied, failure := w.meteredCopy(arg)
		if failure != nil {
			return failure
		}
		if _, err := host.Export(arg); err != nil {
			return fmt.Errorf("the argument for the service %q: %w", service, err)
		}
		arg = copied
	}
	r.request = &Request{agent: w.agent, site: s, service: service, arg: arg.Keep()}
	w.log.addEffect(EffectRequest, service, value.Value{}, arg)
	w.start(r.request)
	return nil
}

// start hands a request to its service. If that panics, the request fails.
func (w *Worker) start(r *Request) {
	w.trace(Event{Kind: Requested, Event: engine.Event{Node: r.Node()}, Text: r.service, Value: r.arg})
	w.later(r.start)
	w.log.add(LogEntry{Kind: LogService})
}

func (r *Request) start() *problem.Error {
	if r.withdrawn || r.started {
		return nil
	}
	r.started = true
	err := r.agent.program.callService(r, func(s Service) { s.Start(r) })
	if err != nil {
		_ = r.Finish(engine.Failure, value.Value{}) // unless it got that far itself
	}
	return err
}

// cancel tells the service, unless it has finished the request or never heard of it.
func (w *Worker) cancel(r *Request, why engine.Reason) {
	if !r.delivered {
		defer w.log.add(LogEntry{Kind: LogService}) // a replay does not know of an answer on its way
	}
	if !r.close() {
		return
	}
	w.trace(Event{Kind: Cancelled, Event: engine.Event{Node: r.Node(), Reason: why}, Text: r.service})
	w.later(func() *problem.Error {
		r.withdrawn = !r.started
		if r.withdrawn {
			return nil
		}
		return w.program.callService(r, cancelling(r, why))
	})
}

func cancelling(r *Request, why engine.Reason) func(Service) {
	return func(s Service) {
		if s.Cancel != nil {
			s.Cancel(r, why)
		}
	}
}

func (p *Program) callService(r *Request, call func(Service)) (failure *problem.Error) {
	defer func() {
		if cause := panicError(recover()); cause != nil {
			failure = r.site.Problem("", "the game's service %q failed: %v", r.service, cause)
			failure.Agent, failure.Cause = r.agent, cause
			p.announce(Event{Kind: Failed, Event: engine.Event{Node: r.Node()}, Agent: r.agent, Err: failure})
		}
	}()
	call(p.options.Services[r.service])
	return nil
}

func (w *Worker) takeAnswer(r *run) (engine.Status, value.Value) {
	request := r.request
	r.request = nil
	w.trace(Event{Kind: Answered, Event: engine.Event{Node: request.Node(), Status: request.status}, Text: request.service, Value: request.result})
	return request.status, request.result
}

// restartRequests starts those that were pending in a save of version 1.
func (w *Worker) restartRequests() {
	w.agent.extra.restart = false
	for _, r := range w.agent.Requests() {
		if !r.started && !r.delivered {
			w.start(r)
		}
	}
}
