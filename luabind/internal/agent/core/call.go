package core

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// call runs one of a site's functions, in whichever tier it has, and returns its first result.
// If it is not ok, the error has been reported; if quiet, to the trace only.
func (w *Worker) call(s *Site, f *function, why value.Value, quiet bool) (result value.Value, ok bool) {
	w.site = s
	w.vm.BeginCall()
	var err *sandbox.Error
	faulty := w.agent.hasFaults()
	if faulty && f != &s.stop {
		err = w.probation(s)
	}
	switch {
	case err != nil:
	case f.compiled != nil:
		result, err = f.compiled.Run(&w.frame, why)
	default:
		result, err = w.interpret(s, f, why)
	}
	if (err != nil || w.vm.Allocated() != w.charged) && !w.account(s, err, quiet) {
		return value.Value{}, false
	}
	if faulty && f == &s.tick && s.accepts(result) {
		w.recovered(s)
	}
	return result, true
}

// accepts reports whether the site's main function may return result.
func (s *Site) accepts(result value.Value) bool {
	kind := result.Kind()
	return s.Kind != "action" || kind == value.KindStatus || kind == value.KindBool || result.IsNone()
}

func (w *Worker) interpret(s *Site, f *function, why value.Value) (value.Value, *sandbox.Error) {
	var results []lua.LValue
	var err *sandbox.Error
	var c lua.LValue = contextObject{}
	if len(s.mem) > 0 {
		c = w.quickContext
	}
	if fn := w.agent.functionOf(s, f); why.IsNil() {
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
func (w *Worker) account(s *Site, err *sandbox.Error, quiet bool) (ok bool) {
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
