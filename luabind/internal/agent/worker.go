package agent

import (
	"slices"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// maxWorkers bounds Options.Workers, and how deep updates may nest.
const maxWorkers = 256

// Worker runs one update at a time. It is the engine's blackboard and its thread's hooks.
type Worker struct {
	agent   *Agent    // nil when idle
	site    *mod.Site // whose function runs
	thread  *vm.Thread
	charged int // the bytes of this update that the agent has been charged
	program *Program
	errors  problem.List

	traced     bool
	overran    bool           // this update has used up its instructions or its time
	overfilled bool           // it has used up its memory
	ranAway    bool           // a leaf has hit a limit in it
	overrun    *vm.Error      // of overran
	log        *hostLog       // of this update, if there is a journal
	scratch    *value.Table   // a condition's c.mem
	seen       []string       // the events that the running task has had in this update
	results    [2]value.Value // for the task that is resumed
	deferred   []deferredCall // put off until TickAll ends
	records    []*Record      // likewise
	orders     []order        // put off until the Tick or TickAll ends
	claiming   value.Value    // what the latest bt.claim has read
	replaying  bool

	books      books
	prefetched int       // keeps the compiler from dropping the reads of prefetch
	allowance  allowance // of this TickWithin

	caller *host.Caller
	entry  vm.Entry // of an isolated agent's leaf
}

func newWorker(p *Program) *Worker {
	w := &Worker{program: p, books: books{costs: make([]cost, len(p.mod.accounts))}}
	w.thread = vm.NewThread(p.options.Limits, p.mod.Env, w)
	w.caller = host.NewCaller(p.binding, w.thread)
	w.thread.StopEarly = w.mustStopEarly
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
func (w *Worker) update(a *Agent, dt time.Duration) engine.Status { return w.serve(a, dt, 0) }

func (w *Worker) halt(a *Agent, why engine.Reason) { w.serve(a, 0, why) }

// serve is an update, or a halt if there is a reason for one. It is the hottest function, and so calls few.
func (w *Worker) serve(a *Agent, dt time.Duration, haltFor engine.Reason) (status engine.Status) {
	t := w.thread
	w.agent, w.charged = a, 0
	t.Self, t.Now, t.Dt = &a.self, after(a.tree.Now(), dt), dt
	t.BeginUpdate()
	switch {
	case haltFor != 0:
		w.haltFully(a, haltFor)
	case a.extra == nil && !w.program.observed:
		status, _ = w.program.mod.layout.Tick(a.tree, w, dt)
	default:
		status = w.updateFully(a, dt)
	}
	if t.Dirty {
		t.Dirty = false
		a.tree.Wake()
	}
	w.books.unbooked.steps += t.Spent()
	w.books.unbooked.bytes += int64(t.Allocated())
	w.agent, w.traced, w.overran, w.overfilled, w.ranAway = nil, false, false, false, false
	return status
}

// updateFully is the slow path of update, for an agent that has extra state or is observed.
func (w *Worker) updateFully(a *Agent, dt time.Duration) engine.Status {
	if a.extra != nil && a.extra.pace != (Pace{}) {
		var isTurn bool
		dt, isTurn = a.takeTurn(dt)
		if !isTurn {
			return a.Status()
		}
		w.thread.Now, w.thread.Dt = after(a.tree.Now(), dt), dt
	}
	layout := w.observe(a)
	record := w.beginUpdate(a, dt)
	if a.extra != nil && a.extra.restart {
		w.restartRequests()
	}
	if a.extra != nil {
		w.auditIfDue()
	}
	status, _ := layout.Tick(a.tree, w, dt)
	if a.extra != nil {
		a.extra.events.empty()
	}
	w.endObserving(a)
	if record != nil {
		w.trace(Event{Kind: Updated, Event: engine.Event{Status: status}, Now: w.thread.Now})
		w.endRecord(record)
	}
	return status
}

func (w *Worker) haltFully(a *Agent, why engine.Reason) {
	_ = w.observe(a).Halt(a.tree, w, why) // it only refuses the state of another layout
	w.endObserving(a)
	if w.log != nil {
		w.endRecord(&Record{Kind: RecordHalt, Agent: a.ID(), Reason: why})
	}
}

// observe prepares what only some updates need: an isolated state, a log, a replay, a board or a
// trace. It returns the layout to run.
func (w *Worker) observe(a *Agent) *engine.Layout[*Worker] {
	p := w.program
	if a.extra != nil && a.extra.isolated != nil {
		if a.extra.isolated.overLimit {
			_, _ = a.isolate(p.mod) // if this fails the old state stays, and the next audit tries again
		}
		w.thread.Env = a.extra.isolated.Env
	}
	if p.options.Journal != nil {
		w.log = &hostLog{thread: w.thread}
		w.caller.SetTap(w.log)
		a.extras().log = w.log
	}
	if a.extra != nil && a.extra.replaying {
		w.thread.TripAt(a.extra.trip)
		a.extra.replaying, w.replaying = false, true
	}
	if a.member() != nil {
		w.openBoard(a)
	}
	w.traced = a.isTraced()
	if w.traced {
		return p.mod.traced
	}
	return p.mod.layout
}

// endObserving undoes observe. A replay drops the script's orders, as the recording has what came of them.
func (w *Worker) endObserving(a *Agent) {
	if w.thread.Shared != nil {
		w.closeBoard(a)
	}
	if w.replaying {
		w.orders, w.replaying = nil, false
	}
}

func (w *Worker) takeErrors() problem.List {
	errs := w.errors
	w.errors = nil
	return errs
}

// visitSteps is the price of each node that the engine visits.
const visitSteps = 8

// Visited charges for the engine's walk. Past a limit, the next leaf fails.
func (w *Worker) Visited(nodes int) { w.thread.Fuel -= nodes * visitSteps }

// Print is Lua's print.
func (w *Worker) Print(_ *vm.Thread, line string) {
	w.thread.Volatile = true
	if w.log != nil {
		w.log.addEffect(EffectPrint, "", value.Value{}, value.String(line))
	}
	w.emit(Event{Kind: Printed, Event: engine.Event{Node: w.site.Index}, Text: line})
}

// Random is math.random's source.
func (w *Worker) Random(t *vm.Thread) float64 {
	if w.site.IsCondition {
		t.Raisef("%s cannot draw a random number, as it may be read at any time or not at all; use bt.chance, or draw in an action", w.site.ReaderName())
	}
	return w.agent.tree.Random()
}
