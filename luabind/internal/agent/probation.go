package agent

import (
	"cmp"
	"fmt"
	"math/bits"
	"sync"
	"sync/atomic"
	"time"

	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// A leaf that keeps running into a limit is put on probation, so that it cannot use up every frame. Each
// call in a row that hits a limit is a strike. With more strikes the leaf gets a smaller budget, and
// then most of its calls are skipped. One call that ends within the limits clears them, and so do
// skipAfter steps of a task. A busy machine is not the script's fault, so a leaf that only the wall clock
// has stopped gets its full budget again at each doubling of its strikes. docs/sandbox.md states these rules.
const (
	firstShare = 2   // after one strike, the budget is CallInstructions divided by this
	laterShare = 256 // after more, it is divided by this
	skipAfter  = 16  // past this many strikes, only one call in this many runs
	firstRetry = 256 // at this many strikes, and at each doubling, one call has the full budget
)

const wallClock = "WallClock"

// Probation is by agent, so a runaway leaf in a large crowd could still cost a whole budget for each
// agent in one frame. Once runaways have wasted crowdBackstops times Limits.WallClock in it, their
// leaves are stopped in any update that has spent more than earlyStopInstructions.
const crowdBackstops, earlyStopInstructions = 32, 2000

// isRetry reports whether the next call has the full budget.
func (f *fault) isRetry() bool {
	return f.strikes == 0 || (f.byClock || f.strikes >= firstRetry) && bits.OnesCount(uint(f.strikes)) == 1
}

// skips reports whether the next call is skipped.
func (f *fault) skips() bool { return f.strikes > skipAfter && f.strikes%skipAfter != 0 }

// share returns by what the budget of the next call is divided.
func (f *fault) share() int {
	switch {
	case f.isRetry():
		return 1
	case f.strikes == 1:
		return firstShare
	}
	return laterShare
}

// probation shortens the call that is about to start, or returns the error to give in its place.
func (w *Worker) probation(s *mod.Site) *vm.Error {
	if w.overran {
		return w.overrun
	}
	f := w.agent.extra.faults[s.Index]
	if f.skips() {
		last := cmp.Or(f.last, &vm.Error{Limit: "CallInstructions"})
		return &vm.Error{File: last.File, Line: last.Line, Limit: last.Limit, Message: fmt.Sprintf(
			"this leaf keeps hitting the limit %s, so it is on probation and only tried once in %d calls; mend the loop or the growth in it", last.Limit, skipAfter)}
	}
	if share := f.share(); share > 1 {
		w.thread.ShortenCall(w.program.options.Limits.CallInstructions / share)
	}
	return nil
}

// judge counts an error's strike, and has the error say if probation had shortened its call.
func (w *Worker) judge(s *mod.Site, f *fault, err *vm.Error) {
	if err.Limit == "" || err.Limit == mod.RetainedLimit {
		f.strikes, f.passes, f.byClock = 0, 0, false
		return
	}
	switch {
	case f.isRetry():
		f.byClock = err.Limit == wallClock
	case !f.skips() && err.Limit == "CallInstructions":
		err.Message += fmt.Sprintf("; the leaf is on probation for hitting a limit before, and had only 1/%d of that budget", f.share())
	}
	f.strikes, f.passes = f.strikes+1, 0
	w.noteRunaway(s, f)
}

// pass counts a step that a task has taken within the limits.
func (w *Worker) pass(s *mod.Site) {
	switch f := w.agent.extra.faults[s.Index]; {
	case f.strikes == 0:
	case f.passes+1 >= skipAfter:
		w.clearFault(s)
	default:
		f.passes++
		w.agent.setFault(s.Index, f)
	}
}

// runaways is what has hit a limit, on any worker, in the current TickAll, Reload or Close.
//
// A game that calls Agent.Tick in a loop does not say where its frame ends. There the count starts
// afresh when a leaf runs away again for an agent that it has counted already, or after a pause.
type runaways struct {
	inFrame bool
	serial  uint32       // numbers the counts
	latest  time.Time    // when one was counted outside a frame
	wasted  atomic.Int64 // nanoseconds
	sites   sync.Map     // a set of *mod.Site
}

func (r *runaways) begin() {
	r.restart()
	r.inFrame = true
}

func (r *runaways) end() {
	r.restart()
	r.inFrame = false
}

func (r *runaways) restart() {
	if r.wasted.Load() != 0 {
		r.wasted.Store(0)
		r.sites.Clear()
		r.serial++
	}
}

// findFrame restarts the count if a fault of the running agent shows that the game is in another frame.
func (w *Worker) findFrame(f *fault) {
	r := &w.program.runaways
	if r.inFrame || w.ranAway || r.wasted.Load() == 0 {
		return
	}
	if f.runaway == r.serial+1 || time.Since(r.latest)/crowdBackstops > w.program.options.Limits.WallClock {
		r.restart()
	}
}

func (w *Worker) noteRunaway(s *mod.Site, f *fault) {
	r, lap := &w.program.runaways, w.thread.Lap()
	if lap == 0 || w.program.options.Limits.WallClock < 0 {
		return
	}
	w.findFrame(f)
	r.wasted.Add(int64(lap))
	r.sites.Store(s, nil)
	f.runaway, w.ranAway = r.serial+1, true
	if !r.inFrame {
		r.latest = time.Now()
	}
}

// mustStopEarly reports whether the running leaf is to be stopped by the rule of crowdBackstops.
func (w *Worker) mustStopEarly() bool {
	r := &w.program.runaways
	if time.Duration(r.wasted.Load())/crowdBackstops < w.program.options.Limits.WallClock || w.thread.Spent() <= earlyStopInstructions*vm.StepsPerInstruction {
		return false
	}
	var f fault
	if w.agent.hasFaults() {
		f = w.agent.extra.faults[w.site.Index]
	}
	w.findFrame(&f)
	_, ranAway := r.sites.Load(w.site)
	return ranAway
}
