package agent

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod"
)

const (
	// maxUpdateErrors is how many errors one agent's update reports.
	maxUpdateErrors = 16
	// maxMessageBytes bounds what a mod can put in a log, and what an agent remembers of an error.
	maxMessageBytes = 2000
)

// fault is a node's series of errors for one agent. It ends when the node's function returns without
// one.
type fault struct {
	last    *sandbox.Error
	repeats int
	strikes int // calls in a row that hit a limit, or were skipped for it
}

func (a *Agent) hasFaults() bool { return a.extra != nil && len(a.extra.faults) > 0 }

func (extra *extraState) fault(node int) *fault {
	if extra.faults == nil {
		extra.faults = map[int]*fault{}
	}
	if extra.faults[node] == nil {
		extra.faults[node] = &fault{}
	}
	return extra.faults[node]
}

// locate gives an error without a position that of the site's function, and cuts a long message.
func locate(s *mod.Site, err sandbox.Error) *sandbox.Error {
	if err.File == "" {
		err.File, err.Line = s.Position()
	}
	err.Message = words.Cut(err.Message, maxMessageBytes)
	return &err
}

// fail reports an error of site s. A quiet one goes to the trace alone: it comes from a fact that was
// read before the tree needed it.
func (w *Worker) fail(s *mod.Site, err *sandbox.Error, quiet bool) {
	err = locate(s, *err)
	f := w.agent.extras().fault(s.Index)
	if err.Limit == "" || err.Limit == mod.RetainedLimit {
		f.strikes = 0
	} else {
		f.strikes++
		w.noteRunaway(s)
	}
	same := f.last != nil && f.last.Line == err.Line && (f.last.Message == err.Message || err.Limit != "" && f.last.Limit != "")
	if same && w.reported(s) {
		return
	}
	if same {
		f.repeats++
	} else {
		f.repeats = 0
	}
	f.last = err
	e := mod.Raised(err)
	e.Path, e.Node, e.Agent, e.Repeats = s.Path(), s.Index, w.agent, f.repeats
	s.BlameUser(e)
	e.Mod = w.program.mod.ModAtFault(s, e.File)
	if quiet {
		f.last = nil // so that the first error that the game gets is not marked as a repeat
		if err.Limit != "" {
			f.last = err
		}
		w.trace(Event{Kind: Ignored, Event: engine.Event{Node: s.Index}, Err: e})
		return
	}
	if count := len(w.errors); count < maxUpdateErrors || w.errors[count-maxUpdateErrors].Agent != w.agent {
		w.errors = append(w.errors, e)
		if w.log != nil {
			w.log.addEffect(EffectError, e.File+":"+strconv.Itoa(e.Line), value.Value{})
		}
		w.emit(Event{Kind: Failed, Event: engine.Event{Node: s.Index}, Err: e})
	}
}

// reported says whether this update has an error of s already: a fact may be read twice in one.
func (w *Worker) reported(s *mod.Site) bool {
	recent := w.errors[max(0, len(w.errors)-maxUpdateErrors):]
	return slices.ContainsFunc(recent, func(e *problem.Error) bool { return e.Agent == w.agent && e.Node == s.Index })
}

func (w *Worker) clearFault(s *mod.Site) {
	if w.agent.extra != nil {
		delete(w.agent.extra.faults, s.Index)
	}
}

// A leaf that keeps running into a limit is put on probation, so that it cannot use up every frame. Each
// call in a row that hits a limit is a strike. With more strikes the leaf gets a smaller budget, and
// then most of its calls are skipped. One call that ends within the limits clears them. docs/sandbox.md
// states these rules.
const (
	firstShare = 16  // after one strike, the budget is CallInstructions divided by this
	laterShare = 256 // after more, it is divided by this
	skipAfter  = 16  // past this many strikes, only one call in this many runs
	firstRetry = 256 // at this many strikes, and at each doubling, one call has the full budget
)

// Probation is by agent, so a runaway leaf in a large crowd could still cost a whole budget for each
// agent in one TickAll. Once runaways have wasted crowdBackstops times Limits.WallClock in it, their
// leaves are stopped in any update that has spent more than earlyStopInstructions.
const crowdBackstops, earlyStopInstructions = 32, 2000

// probation shortens the call that is about to start, or returns the error to give in its place.
func (w *Worker) probation(s *mod.Site) *sandbox.Error {
	f := w.agent.extra.faults[s.Index]
	switch {
	case f == nil || f.strikes == 0:
	case f.strikes >= firstRetry && bits.OnesCount(uint(f.strikes)) == 1:
	case f.strikes > skipAfter && f.strikes%skipAfter != 0:
		last := cmp.Or(f.last, &sandbox.Error{Limit: "CallInstructions"})
		return &sandbox.Error{File: last.File, Line: last.Line, Limit: last.Limit, Message: fmt.Sprintf(
			"this leaf keeps hitting the limit %s, so it is only tried once in %d calls; mend the loop or the growth in it", last.Limit, skipAfter)}
	case f.strikes == 1:
		w.vm.ShortenCall(w.program.options.Limits.CallInstructions / firstShare)
	default:
		w.vm.ShortenCall(w.program.options.Limits.CallInstructions / laterShare)
	}
	return nil
}

// runaways is what has hit a limit, on any worker, in the current TickAll, Reload or Close.
type runaways struct {
	counting bool
	wasted   atomic.Int64 // nanoseconds
	sites    sync.Map     // a set of *mod.Site
}

func (r *runaways) begin() { r.counting = true }

func (r *runaways) end() {
	r.counting = false
	if r.wasted.Swap(0) != 0 {
		r.sites.Clear()
	}
}

func (w *Worker) noteRunaway(s *mod.Site) {
	r, lap := &w.program.runaways, w.vm.Lap()
	if r.counting && lap > 0 {
		r.wasted.Add(int64(lap))
		r.sites.Store(s, nil)
	}
}

// mustStopEarly reports whether the running leaf is to be stopped by the rule of crowdBackstops.
func (w *Worker) mustStopEarly() bool {
	r := &w.program.runaways
	if time.Duration(r.wasted.Load())/crowdBackstops < w.program.options.Limits.WallClock || w.vm.Spent() <= earlyStopInstructions {
		return false
	}
	_, ranAway := r.sites.Load(w.site)
	return ranAway
}
