package agent

import (
	"slices"
	"strconv"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod"
)

const (
	// maxUpdateErrors is how many errors one agent's update reports.
	maxUpdateErrors = 16
	// maxMessageBytes bounds what a mod can put in a log, and what an agent remembers of an error.
	maxMessageBytes = 2000
	// errorSteps is the price of an error that leaves a leaf.
	errorSteps = 4000
)

// fault is a node's series of errors for one agent. It ends when the node's function returns without
// one.
type fault struct {
	last    *vm.Error
	repeats int
	strikes int    // calls in a row that hit a limit, or were skipped for it
	passes  int    // steps in a row that its task has taken since
	runaway uint32 // 1 more than the serial of the runaways among which it was last counted
	byClock bool   // only the wall clock is known to stop it
}

func (a *Agent) hasFaults() bool { return a.extra != nil && len(a.extra.faults) > 0 }

func (s *state) setFault(node int, f fault) {
	if s.extras().faults == nil {
		s.extra.faults = map[int]fault{}
	}
	s.extra.faults[node] = f
}

// locate gives an error without a position that of the site's function, and cuts a long message.
func locate(s *mod.Site, err vm.Error) *vm.Error {
	if err.File == "" {
		err.File, err.Line = s.Position()
	}
	err.Message = words.Cut(err.Message, maxMessageBytes)
	return &err
}

// fail reports an error of site s. A quiet one goes to the trace alone: it comes from a fact that was
// read before the tree needed it.
func (w *Worker) fail(s *mod.Site, err *vm.Error, quiet bool) {
	w.thread.Fuel -= errorSteps
	endsUpdate := err.Limit == "UpdateInstructions" || err.Limit == wallClock
	fillsUpdate := err.Limit == "UpdateBytes"
	isBystander := endsUpdate && w.overran || fillsUpdate && w.overfilled // another leaf has used up the update
	if isBystander && endsUpdate && w.hasReportedEnough() {
		return
	}
	err = locate(s, *err)
	f := w.agent.extras().faults[s.Index]
	defer func() { w.agent.setFault(s.Index, f) }()
	isFirstOverrun := endsUpdate && !w.overran && !f.skips()
	if isFirstOverrun {
		w.overran, w.overrun = true, &vm.Error{Limit: err.Limit, Message: err.Message}
	}
	w.overfilled = w.overfilled || fillsUpdate && !f.skips()
	if !isBystander {
		w.judge(s, &f, err)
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
	switch {
	case quiet && err.Limit == "":
		f.last = nil // so that the first error that the game gets is not marked as a repeat
		fallthrough
	case quiet:
		if w.traced {
			w.emit(Event{Kind: Ignored, Event: engine.Event{Node: s.Index}, Err: w.describe(s, *err, f.repeats)})
		}
	case isFirstOverrun || !w.hasReportedEnough():
		w.report(s, w.describe(s, *err, f.repeats))
	}
}

// describe adds to an error where and to whom it happened.
func (w *Worker) describe(s *mod.Site, e vm.Error, repeats int) *problem.Error {
	e.Code, e.Path, e.Node, e.Agent, e.Repeats = "", s.Path(), s.Index, w.agent, repeats
	s.BlameUser(&e)
	e.Mod = w.program.mod.ModAtFault(s, e.File)
	return &e
}

func (w *Worker) hasReportedEnough() bool {
	count := len(w.errors)
	return count >= maxUpdateErrors && w.errors[count-maxUpdateErrors].Agent == w.agent
}

func (w *Worker) report(s *mod.Site, e *problem.Error) {
	w.errors = append(w.errors, e)
	w.books.costs[s.Account].errors++
	if w.log != nil {
		w.log.addEffect(EffectError, e.File+":"+strconv.Itoa(e.Line), value.Value{})
	}
	w.emit(Event{Kind: Failed, Event: engine.Event{Node: s.Index}, Err: e})
}

// overrunError returns the error of every call after the update's budget is used up, and else nil.
func (w *Worker) overrunError() *vm.Error {
	if w.overran {
		return w.overrun
	}
	return nil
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
