package agent

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// duringHooks calls the functions of a bt.during.
func (m nodeMaker) duringHooks(s *mod.Site) engine.Hooks[*Worker] {
	var hooks engine.Hooks[*Worker]
	if s.Start.Lua != nil {
		hooks.Start = func(_ context, w *Worker) bool {
			ok := w.beginLeaf(s)
			if ok && s.Tick.Lua == nil {
				w.clearFault(s)
			}
			return ok
		}
	}
	if s.Tick.Lua != nil {
		update := func(_ context, w *Worker) bool {
			_, ok := w.call(s, &s.Tick, value.Value{}, false)
			return ok
		}
		if m.profiled {
			update = timed(s, update)
		}
		hooks.Update = func(c context, w *Worker) { update(c, w) }
	}
	hooks.Stop = func(_ context, w *Worker, result engine.Status, why engine.Reason) {
		if result != 0 {
			w.endLeaf(s, result.String())
		} else {
			w.endLeaf(s, why.String())
		}
	}
	return hooks
}
