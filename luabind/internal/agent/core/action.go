package core

import (
	"cmp"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

func (s *Site) tickAction(c context, w *Worker) engine.Status {
	if s.start.lua != nil && c.Entering() && !s.begin(w) {
		return engine.Failure
	}
	result, ok := w.call(s, &s.tick, value.Value{}, false)
	if ok && isRunning(result) {
		return engine.Running
	}
	return s.conclude(w, result, ok)
}

// actionTicker is tickAction, with a short way for a compiled leaf that has had no error.
// If it were inlined, the calls in its closure would not be.
//
//go:noinline
func (s *Site) actionTicker() func(context, *Worker) engine.Status {
	compiled := s.tick.compiled
	if compiled == nil || s.start.lua != nil {
		return s.tickAction
	}
	return func(c context, w *Worker) engine.Status {
		if w.agent.hasFaults() {
			return s.tickAction(c, w)
		}
		w.site = s
		w.vm.BeginCall()
		result, err := compiled.Run(&w.frame, value.Value{})
		ok := err == nil && w.vm.Allocated() == w.charged || w.account(s, err, false)
		if ok && isRunning(result) {
			return engine.Running
		}
		return s.conclude(w, result, ok)
	}
}

func isRunning(v value.Value) bool {
	status, ok := v.Status()
	return ok && status == engine.Running
}

// begin runs the start hook. If that fails, the run is over.
func (s *Site) begin(w *Worker) bool {
	_, ok := w.call(s, &s.start, value.Value{}, false)
	if !ok {
		s.end(w, "error")
	}
	return ok
}

// conclude ends a run with what its function returned, or with its error if it was not ok.
func (s *Site) conclude(w *Worker, result value.Value, ok bool) engine.Status {
	status, isStatus := result.Status()
	truth, isBool := result.Bool()
	switch {
	case !ok:
	case isStatus && status != engine.Running:
	case truth || result.IsNone():
		status = engine.Success
	case isBool:
		status = engine.Failure
	default:
		ok = false
		w.fail(s, s.resultError(result), false)
	}
	if !ok {
		s.end(w, "error")
		return engine.Failure
	}
	s.end(w, status.String())
	return status
}

func (s *Site) haltAction(_ context, w *Worker, why engine.Reason) { s.end(w, why.String()) }

// end runs the stop hook and forgets c.mem.
func (s *Site) end(w *Worker, why string) {
	if s.stop.lua != nil {
		w.vm.Reserve()
		w.call(s, &s.stop, stopReasons[why], false)
	}
	cells := w.agent.self.Slots.Cells
	for i := s.memFrom; i < s.memTo; i++ {
		cells[i] = value.Cell{}
	}
}

// stopReasons holds each why as a value, made once. It is never written.
var stopReasons = func() map[string]value.Value {
	reasons := map[string]value.Value{"error": value.String("error")}
	for _, status := range []engine.Status{engine.Success, engine.Failure, engine.Blocked} {
		reasons[status.String()] = value.String(status.String())
	}
	for why := engine.HaltLowerPriority; why <= engine.HaltReload; why++ {
		reasons[why.String()] = value.String(why.String())
	}
	return reasons
}()

// setter is bt.set. A table is copied each time, so that agents share none.
func (s *Site) setter() func(context, *Worker) engine.Status {
	constant := value.FromLua(s.Source.Value(1))
	return func(_ context, w *Worker) engine.Status {
		v, ok := constant, true
		if constant.Kind() >= value.KindTable {
			v, ok = w.literal(s, w.agent.nodeOf(s).Value(1))
		}
		if !ok {
			return engine.Failure
		}
		s.storeInto(w, v)
		return engine.Success
	}
}

// literal copies a value that is written in the tree, and charges the agent for it.
func (w *Worker) literal(s *Site, written lua.LValue) (value.Value, bool) {
	w.vm.BeginCall()
	v, err := w.meteredCopy(value.FromLua(written))
	return v, w.account(s, err, false)
}

// meteredCopy charges for the work of a copy even if its memory is refused, and makes none once
// the update's instructions are spent.
func (w *Worker) meteredCopy(v value.Value) (value.Value, *sandbox.Error) {
	const bytesPerInstruction = 64
	if err := w.vm.Spend(1); err != nil {
		return value.Value{}, err
	}
	copied, bytes := value.Copy(v)
	return copied, cmp.Or(w.vm.Allocate(bytes), w.vm.Spend(bytes/bytesPerInstruction))
}
