package agent

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// call runs one of a site's functions and returns its first result, which may be borrowed. If it is
// not ok, it has reported the error: to the trace alone if quiet is set.
func (w *Worker) call(s *mod.Site, f *mod.Function, why value.Value, quiet bool) (result value.Value, ok bool) {
	w.begin(s)
	var err *vm.Error
	faulty := w.agent.hasFaults()
	if faulty && f != &s.Stop {
		err = w.probation(s)
	}
	if err == nil {
		result, err = w.thread.Run(w.entryOf(s, f), why)
	}
	if (err != nil || w.thread.Allocated() != w.charged) && !w.account(s, err, quiet) {
		return value.Value{}, false
	}
	if faulty && f == &s.Tick && endsFault(s, result) {
		w.clearFault(s)
	}
	return result, true
}

// endsFault reports whether this result of the site's main function ends its run of errors. The
// reader of an operand decides that for itself.
func endsFault(s *mod.Site, result value.Value) bool {
	if s.IsCondition {
		return s.Kind == tree.KindCondition
	}
	kind := result.Kind()
	return s.Kind != tree.KindAction || kind == value.KindStatus || kind == value.KindBool || result.IsNone()
}

// account charges the agent for what a call allocated, and reports err or a failed audit.
func (w *Worker) account(s *mod.Site, err *vm.Error, quiet bool) (ok bool) {
	if allocated := w.thread.Allocated() - w.charged; allocated > 0 {
		w.charged += allocated
		if overLimit := w.charge(allocated); overLimit != nil {
			err, quiet = overLimit, false
		}
	}
	if err != nil {
		w.fail(s, err, quiet)
	}
	return err == nil
}

// spend charges steps outside any call of Lua, and returns the error of a limit.
func (w *Worker) spend(steps int) *vm.Error {
	w.thread.Fuel -= steps
	if w.thread.Fuel < 0 {
		return w.thread.Check()
	}
	return nil
}

// payForText charges a node that is about to compare or hash a long string. It reports a limit.
func (w *Worker) payForText(s *mod.Site, v value.Value, quiet bool) (ok bool) {
	w.begin(s)
	err := w.overrunError()
	if err == nil {
		err = w.thread.Try(func() { w.thread.ChargeText(v) })
	}
	return w.account(s, err, quiet)
}

func resultError(s *mod.Site, result value.Value) *vm.Error {
	message, fix := s.WrongResult(result)
	return &vm.Error{Message: message + "; " + fix}
}
