package agent

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// call runs one of a site's functions, compiled or interpreted, and returns its first result. If it is
// not ok, it has reported the error: to the trace alone if quiet is set.
func (w *Worker) call(s *mod.Site, f *mod.Function, why value.Value, quiet bool) (result value.Value, ok bool) {
	w.site = s
	w.vm.BeginCall()
	var err *sandbox.Error
	faulty := w.agent.hasFaults()
	if faulty && f != &s.Stop {
		err = w.probation(s)
	}
	switch {
	case err != nil:
	case f.Compiled != nil:
		result, err = f.Compiled.Run(&w.frame, why)
	default:
		result, err = w.interpret(s, f, why)
	}
	if (err != nil || w.vm.Allocated() != w.charged) && !w.account(s, err, quiet) {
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
		return s.Kind == "condition"
	}
	kind := result.Kind()
	return s.Kind != "action" || kind == value.KindStatus || kind == value.KindBool || result.IsNone()
}

func (w *Worker) interpret(s *mod.Site, f *mod.Function, why value.Value) (value.Value, *sandbox.Error) {
	var results []lua.LValue
	var err *sandbox.Error
	var c lua.LValue = contextObject{}
	if len(s.Mem) > 0 {
		c = w.quickContext
	}
	fn := w.agent.functionOf(s, f)
	if why.IsNil() {
		results, err = w.vm.Call(fn, boardObject{}, c)
	} else {
		results, err = w.vm.Call(fn, boardObject{}, c, why.Lua())
	}
	return first(results), err
}

func first(results []lua.LValue) value.Value {
	if len(results) == 0 {
		return value.None()
	}
	return value.FromLua(results[0])
}

// account charges the agent for what a call allocated, and reports err or a failed audit.
func (w *Worker) account(s *mod.Site, err *sandbox.Error, quiet bool) (ok bool) {
	if allocated := w.vm.Allocated() - w.charged; allocated > 0 {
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
func resultError(s *mod.Site, result value.Value) *sandbox.Error {
	message, fix := s.WrongResult(result)
	return &sandbox.Error{Message: message + "; " + fix}
}
