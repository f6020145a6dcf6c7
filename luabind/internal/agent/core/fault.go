package core

import (
	"slices"
	"strconv"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

const (
	// maxErrors is how many errors one load or one TickAll reports.
	maxErrors = 100
	// maxUpdateErrors is how many one agent's update reports.
	maxUpdateErrors = 16
	// maxMessageBytes bounds what a mod can put in a log, and what an agent remembers of an error.
	maxMessageBytes = 2000
)

// fault is a node's run of errors for one agent. It ends when the node's function returns well.
type fault struct {
	last    *sandbox.Error
	repeats int
	strikes int // calls in a row that hit a limit, or were skipped for it
}

func (a *Agent) hasFaults() bool { return a.more != nil && len(a.more.faults) > 0 }

func (more *extras) fault(node int) *fault {
	if more.faults == nil {
		more.faults = map[int]*fault{}
	}
	if more.faults[node] == nil {
		more.faults[node] = &fault{}
	}
	return more.faults[node]
}

// complete gives an error without a position that of the site's function, and cuts a long message.
func (s *Site) complete(err sandbox.Error) *sandbox.Error {
	if err.File == "" {
		err.File, err.Line = s.position()
	}
	err.Message = words.Cut(err.Message, maxMessageBytes)
	return &err
}

// fail reports an error of site s.
func (w *Worker) fail(s *Site, err *sandbox.Error, quiet bool) {
	err = s.complete(*err)
	f := w.agent.extras().fault(s.Index)
	if f.strikes++; err.Limit == "" || err.Limit == retainedLimit {
		f.strikes = 0
	} else {
		w.noteRunaway(s)
	}
	same := f.last != nil && f.last.Line == err.Line && (f.last.Message == err.Message || err.Limit != "" && f.last.Limit != "")
	if same && w.reported(s) {
		return
	}
	if f.repeats++; !same {
		f.repeats = 0
	}
	f.last = err
	e := fromSandbox(err)
	e.Path, e.Node, e.Agent, e.Repeats = s.Path(), s.Index, w.agent, f.repeats
	s.blameUser(e)
	if quiet {
		f.last = nil // its first error that counts is no repeat
		if err.Limit != "" {
			f.last = err
		}
		w.trace(Event{Kind: Ignored, Event: engine.Event{Node: s.Index}, Err: e})
		return
	}
	if count := len(w.errors); count < maxUpdateErrors || w.errors[count-maxUpdateErrors].Agent != w.agent {
		w.errors = append(w.errors, e)
		if w.tape != nil {
			w.tape.did(DeedError, e.File+":"+strconv.Itoa(e.Line), value.Value{})
		}
		w.emit(Event{Kind: Failed, Event: engine.Event{Node: s.Index}, Err: e})
	}
}

// reported says whether this update has an error of s already: a fact may be read twice in one.
func (w *Worker) reported(s *Site) bool {
	recent := w.errors[max(0, len(w.errors)-maxUpdateErrors):]
	return slices.ContainsFunc(recent, func(e *Error) bool { return e.Agent == w.agent && e.Node == s.Index })
}

func (s *Site) position() (file string, line int) {
	if fn := s.tick.lua; fn != nil && !fn.IsG {
		return fn.Proto.SourceName, fn.Proto.LineDefined
	}
	return s.Source.File, s.Source.Line
}

func (w *Worker) recovered(s *Site) {
	if w.agent.more != nil {
		delete(w.agent.more.faults, s.Index)
	}
}
