package agent

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

func (w *Worker) tickAction(s *mod.Site, c context) engine.Status {
	if s.Start.Lua != nil && c.Entering() && !w.beginLeaf(s) {
		return engine.Failure
	}
	result, ok := w.call(s, &s.Tick, value.Value{}, false)
	if ok && isRunning(result) {
		return engine.Running
	}
	return w.conclude(s, result, ok)
}

// actionTicker returns the site's tick function: tickAction, with a fast path for a shared leaf that
// has had no error. Go does not inline calls in a closure whose maker was inlined, hence the directive.
//
//go:noinline
func (m nodeMaker) actionTicker(s *mod.Site) func(context, *Worker) engine.Status {
	entry := s.Tick.Entry
	if m.isolated || s.Start.Lua != nil {
		return func(c context, w *Worker) engine.Status { return w.tickAction(s, c) }
	}
	return func(c context, w *Worker) engine.Status {
		if !w.isRoutine(s) {
			return w.tickAction(s, c)
		}
		t := w.thread
		w.beginInAccount(s)
		result, err := t.Run(entry, value.Value{})
		if err == nil && isRunning(result) && t.Allocated() == w.charged {
			return engine.Running
		}
		ok := w.account(s, err, false)
		if ok && isRunning(result) {
			return engine.Running
		}
		return w.conclude(s, result, ok)
	}
}

func isRunning(v value.Value) bool { return v == value.Status(engine.Running) }

// beginLeaf runs the start hook. If that fails, the run is over.
func (w *Worker) beginLeaf(s *mod.Site) bool {
	_, ok := w.call(s, &s.Start, value.Value{}, false)
	if !ok {
		w.endLeaf(s, "error")
	}
	return ok
}

// conclude ends a run with what its function returned, or with its error if it was not ok.
func (w *Worker) conclude(s *mod.Site, result value.Value, ok bool) engine.Status {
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
		w.fail(s, resultError(s, result), false)
	}
	if !ok {
		w.endLeaf(s, "error")
		return engine.Failure
	}
	w.endLeaf(s, status.String())
	return status
}

// endLeaf runs the stop hook and forgets c.mem.
func (w *Worker) endLeaf(s *mod.Site, why string) {
	if s.Stop.Lua != nil {
		w.thread.Reserve()
		w.call(s, &s.Stop, stopReasons[why], false)
	}
	slots := w.agent.self.Slots.Values
	for i := s.MemFrom; i < s.MemTo; i++ {
		slots[i] = value.Value{}
	}
}

// stopReasons holds each reason that a stop hook can get, as a Lua value. It is never written.
var stopReasons = func() map[string]value.Value {
	reasons := map[string]value.Value{"error": value.String("error")}
	for _, status := range []engine.Status{engine.Success, engine.Failure, engine.Blocked} {
		reasons[status.String()] = value.String(status.String())
	}
	for why := engine.HaltLowerPriority; why <= engine.HaltBecome; why++ {
		reasons[why.String()] = value.String(why.String())
	}
	return reasons
}()

// setter is bt.set. A table is copied each time, so that agents share none.
func setter(s *mod.Site) func(context, *Worker) engine.Status {
	constant := s.Source.Value(1)
	return func(_ context, w *Worker) engine.Status {
		v, ok := constant, true
		if s.From != nil {
			v = w.agent.peek(s.From.Index)
		} else if constant.Mutable() {
			v, ok = w.literal(s, w.agent.nodeOf(s).Value(1))
		}
		if !ok || v.IsLongText() && s.Into.Watched && !w.payForText(s, v, false) {
			return engine.Failure
		}
		w.storeInto(s, v)
		return engine.Success
	}
}

// literal copies a value that is written in the tree, and charges the agent for it.
func (w *Worker) literal(s *mod.Site, written value.Value) (value.Value, bool) {
	w.thread.BeginCall()
	v, err := w.meteredCopy(written)
	return v, w.account(s, err, false)
}

// meteredCopy charges for the work of a copy even if its memory is refused, and makes none once
// the update's instructions are spent.
func (w *Worker) meteredCopy(v value.Value) (copied value.Value, err *vm.Error) {
	if err := w.spend(vm.StepsPerInstruction); err != nil {
		return value.Value{}, err
	}
	copied, bytes := vm.Copy(v)
	err = w.spend(bytes / vm.BytesPerStep)
	if !w.thread.TryAllocate(bytes) {
		err = w.thread.Try(func() { w.thread.Allocate(bytes) })
	}
	return copied, err
}
