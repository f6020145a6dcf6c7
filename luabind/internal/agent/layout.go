package agent

import (
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// The engine's types for our blackboard.
type (
	node    = engine.Node[*Worker]
	context = engine.Context[*Worker]
)

// loadedMod is a mod with its layouts. It holds nothing of a program, and never changes.
type loadedMod struct {
	mod.Mod
	layout, traced *engine.Layout[*Worker] // nil if the mod is good for checking only
	accounts       []Account

	// For forks: what the files asked of the game, and the names of Options.Mods.
	loadLog    *hostLog
	listedMods []string
}

func newLoadedMod(m *mod.Mod, layout *engine.Layout[*Worker]) *loadedMod {
	loaded := &loadedMod{Mod: *m, layout: layout}
	if layout != nil {
		loaded.traced = layout.Traced((*Worker).traceStep)
	}
	loaded.openAccounts()
	return loaded
}

// nodeMaker is the mod.Runtime of workers. The closures that it makes hold only their site, and
// find the agent and the program through the worker.
type nodeMaker struct {
	kinds              map[string]*NodeKind
	profiled, isolated bool
}

func (m nodeMaker) HostNode(kind string, options map[string]value.Value, children []node) (node, error) {
	return m.kinds[kind].make(options, children)
}

func (m nodeMaker) Node(s *mod.Site, children []node) (node, bool) {
	haltTask := func(_ context, w *Worker, why engine.Reason) { w.haltTask(s, why) }
	readEvent := func(_ context, w *Worker) engine.Reading { return w.readEvent(s) }
	acceptEvent := func(_ context, w *Worker) { w.acceptEvent(s) }
	switch s.Kind {
	case tree.KindAction:
		return m.action(s, m.actionTicker(s), func(_ context, w *Worker, why engine.Reason) { w.endLeaf(s, why.String()) }), true
	case tree.KindTask:
		return m.action(s, func(c context, w *Worker) engine.Status { return w.tickTask(s, c) }, haltTask), true
	case tree.KindRequest:
		return m.action(s, func(c context, w *Worker) engine.Status { return w.tickRequest(s, c) }, haltTask), true
	case tree.KindWaitFor:
		return m.action(s, func(c context, w *Worker) engine.Status { return w.tickWaitFor(s, c) }, nil), true
	case tree.KindSet:
		return m.action(s, setter(s), nil), true
	case tree.KindCondition:
		return m.sensor(s, m.conditionReader(s)), true
	case tree.KindCompare:
		return m.sensor(s, comparer(s)), true
	case tree.KindMember, tree.Broken: // a broken child is a fact, so that it fits anywhere
		return m.sensor(s, memberReader(s)), true
	case tree.KindOn:
		return engine.On("on", readEvent, acceptEvent, children[0]), true
	case tree.KindGo:
		if len(children) == 0 {
			return engine.TransitionOn("go", readEvent, acceptEvent, tree.Text(s.Source.Option("to"))), true
		}
	case tree.KindDuring:
		return engine.During("during", m.duringHooks(s), children[0]), true
	case tree.KindClaim:
		return m.claim(s, children[0]), true
	case tree.KindSwitch:
		return engine.Switch("switch", m.caseReader(s), children...), true
	case tree.KindStates:
		return newMachine(s).node(children), true
	}
	return node{}, false
}

func (m nodeMaker) action(s *mod.Site, tick func(context, *Worker) engine.Status, halt func(context, *Worker, engine.Reason)) node {
	if m.profiled {
		tick = timed(s, tick)
	}
	return engine.Action(string(s.Kind), tick, halt)
}

func (m nodeMaker) sensor(s *mod.Site, read func(context, *Worker) engine.Reading) node {
	if m.profiled {
		read = timed(s, read)
	}
	return engine.Sensor(string(s.Kind), read)
}

// timed tells Options.Profile how long each call of run takes.
func timed[R any](s *mod.Site, run func(context, *Worker) R) func(context, *Worker) R {
	return func(c context, w *Worker) R {
		began := time.Now()
		result := run(c, w)
		w.program.options.Profile(s.Index, time.Since(began))
		return result
	}
}

// timedPair is timed for a function that gives a value and a reading.
func timedPair[V any](s *mod.Site, read func(context, *Worker) (V, engine.Reading)) func(context, *Worker) (V, engine.Reading) {
	return func(c context, w *Worker) (V, engine.Reading) {
		began := time.Now()
		v, reading := read(c, w)
		w.program.options.Profile(s.Index, time.Since(began))
		return v, reading
	}
}
