package agent

import (
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/leaf"
)

// maxWorkers bounds Options.Workers, and how deep updates may nest.
const maxWorkers = 256

// Worker runs one update at a time. It is the engine's blackboard and its VM's hooks.
type Worker struct {
	agent   *Agent    // nil when idle
	site    *mod.Site // whose function runs
	vm      *sandbox.VM
	charged int // the bytes of this update that the agent has been charged
	program *Program
	errors  problem.List

	traced   bool
	log      *hostLog       // of this update, if there is a journal
	scratch  *lua.LTable    // a condition's c.mem
	seen     []string       // the events that the running task has had in this update
	deferred []deferredCall // put off until TickAll ends
	records  []*Record      // likewise

	quickContext *lua.LTable
	frame        leaf.Frame
}

func newWorker(p *Program) *Worker {
	w := &Worker{program: p, quickContext: newQuickContext()}
	w.vm = sandbox.NewVM(p.options.Limits, w)
	w.frame.VM, w.frame.Caller, w.frame.Runtime = w.vm, host.NewCaller(p.binding), w
	w.frame.Caller.VM = w.vm
	w.vm.Hurry = w.mustStopEarly
	if detour := p.options.Detour; detour != nil {
		w.frame.Detour = func(file string, line int) { detour(w.site.Index, file, line) }
	}
	w.vm.Use(p.mod.Env)
	return w
}

// idleWorker returns nil if there are too many already.
func (p *Program) idleWorker() *Worker {
	if i := slices.IndexFunc(p.workers, func(w *Worker) bool { return w.agent == nil }); i >= 0 {
		return p.workers[i]
	}
	if len(p.workers) >= maxWorkers {
		return nil
	}
	p.workers = append(p.workers, newWorker(p))
	return p.workers[len(p.workers)-1]
}

// update runs one update of an agent that is awake and has collected its mail.
func (w *Worker) update(a *Agent, dt time.Duration) engine.Status {
	w.enter(a, dt)
	var status engine.Status
	if a.extra == nil && !w.program.observed {
		status, _ = w.program.mod.layout.Tick(a.tree, w, dt)
	} else {
		status = w.updateFully(a, dt)
	}
	w.leave(a)
	return status
}

// updateFully is the slow path of update, for an agent that has extra state or is observed.
func (w *Worker) updateFully(a *Agent, dt time.Duration) engine.Status {
	layout := w.observe(a)
	record := w.beginUpdate(a, dt)
	if a.extra != nil && a.extra.restart {
		w.restartRequests()
	}
	status, _ := layout.Tick(a.tree, w, dt)
	if a.extra != nil {
		clear(a.extra.events)
		a.extra.events = a.extra.events[:0]
	}
	if record != nil {
		w.trace(Event{Kind: Updated, Event: engine.Event{Status: status}, Now: w.frame.Now})
		w.endRecord(record)
	}
	return status
}

func (w *Worker) halt(a *Agent, why engine.Reason) {
	w.enter(a, 0)
	_ = w.observe(a).Halt(a.tree, w, why) // it only refuses the state of another layout
	if w.log != nil {
		w.endRecord(&Record{Kind: RecordHalt, Agent: a.ID(), Reason: why})
	}
	w.leave(a)
}

func (w *Worker) enter(a *Agent, dt time.Duration) {
	now := a.tree.Now()
	w.agent, w.charged = a, 0
	w.frame.Self, w.frame.Now, w.frame.Dt = &a.self, now+min(dt, engine.Never-1-now), dt
	w.vm.BeginUpdate()
}

// observe prepares what only some updates need: an isolated state, a log, a replay or a trace. It
// returns the layout to run.
func (w *Worker) observe(a *Agent) *engine.Layout[*Worker] {
	p := w.program
	if a.extra != nil && a.extra.isolated != nil {
		if a.extra.isolated.overLimit {
			_, _ = a.isolate(p.mod) // if this fails the old state stays, and the next audit tries again
		}
		w.vm.Use(a.extra.isolated.Env)
	}
	w.log = p.newHostLog(w.frame.Caller)
	if w.log != nil {
		a.extras().log = w.log
	}
	if a.extra != nil && a.extra.replaying {
		w.vm.TripAt(a.extra.trip)
		a.extra.replaying = false
	}
	w.traced = a.isTraced()
	if w.traced {
		return p.mod.traced
	}
	return p.mod.layout
}

func (w *Worker) leave(a *Agent) {
	if w.frame.Dirty {
		w.frame.Dirty = false
		a.tree.Wake()
	}
	w.agent, w.traced = nil, false
}

func (w *Worker) takeErrors() problem.List {
	errs := w.errors
	w.errors = nil
	return errs
}

// Caller is how host objects find the worker.
func (w *Worker) Caller() *host.Caller { return w.frame.Caller }

// Print is Lua's print.
func (w *Worker) Print(_ *lua.LState, line string) {
	w.frame.Volatile = true
	if w.log != nil { // boxing the line allocates
		w.log.addEffect(EffectPrint, "", value.Value{}, value.String(line))
	}
	w.emit(Event{Kind: Printed, Event: engine.Event{Node: w.site.Index}, Text: line})
}

// Random is math.random's source.
func (w *Worker) Random(L *lua.LState) float64 {
	f, err := w.Draw()
	raiseIf(L, err)
	return f
}

func raiseIf(L *lua.LState, err error) {
	if err != nil {
		sandbox.Raise(L, err)
	}
}
