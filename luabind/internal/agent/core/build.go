package core

import (
	"fmt"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/leaf"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// The engine's types for our blackboard.
type (
	node    = engine.Node[*Worker]
	context = engine.Context[*Worker]
)

// builder turns sites into the engine's nodes, and compiles their functions.
type builder struct {
	program  *Program
	compiler *leaf.Compiler // nil if every leaf is interpreted
	compiled map[compilation]function
	problems Errors
}

// compilation is all that the code of a function depends on.
type compilation struct {
	surveyed
	condition bool
	mem       string
}

func newBuilder(p *Program, m *mod, newVec *lua.LFunction) *builder {
	b := &builder{program: p, compiled: map[compilation]function{}}
	if m.frozen && !p.options.Interpret {
		b.compiler = leaf.NewCompiler(m.env, p.binding, func(key string) (leaf.Slot, bool) {
			if s, ok := m.slots[key]; ok {
				return leaf.Slot{Index: s.index, Input: s.input, Watched: s.watched}, true
			}
			return leaf.Slot{}, false
		}, newVec)
	}
	return b
}

func (b *builder) build(s *Site) node {
	children := make([]node, len(s.Children))
	for k, child := range s.Children {
		children[k] = b.build(child)
	}
	for _, f := range s.functions() {
		b.compile(s, f)
	}
	switch {
	case s.Kind == "node":
		return b.hostNode(s, children).Named(s.Name)
	case len(children) == 0:
		return b.leaf(s).Named(s.Name)
	}
	return branch(s, children).Named(s.Name)
}

func (b *builder) compile(s *Site, f *function) {
	refuse := func(reason string) {
		f.refusal = &leaf.Refusal{File: s.Source.File, Line: s.Source.Line, Reason: reason}
	}
	switch {
	case b.compiler == nil:
		refuse("the leaf compiler is off")
	case s.Kind == "task" && f == &s.tick:
		refuse("a task runs as a coroutine; a sequence of actions, waits and requests would be compiled")
	default:
		key := compilation{surveyed{f.lua, s.Source.Option("args")}, s.condition, fmt.Sprint(s.mem == nil, s.mem)}
		done, ok := b.compiled[key]
		if !ok {
			done.compiled, done.refusal = b.compiler.Compile(leaf.Spec{Fn: f.lua, Args: key.args, Condition: s.condition, Mem: s.mem})
			b.compiled[key] = done
		}
		f.compiled, f.refusal = done.compiled, done.refusal
	}
}

func branch(s *Site, children []node) node {
	option, first := s.Source.Option, children[0]
	reactive, seconds := option("reactive") == lua.LTrue, tree.Seconds(option("seconds"))
	switch kind := s.Kind; {
	case kind == "sequence" && reactive:
		return engine.ReactiveSequence(children...)
	case kind == "selector" && reactive:
		return engine.ReactiveSelector(children...)
	case kind == "priority" || tree.Text(option("abort")) == "lower_priority":
		return engine.Priority(children...)
	case kind == "when" || tree.Text(option("abort")) == "self":
		return engine.When(first, tree.Seconds(option("grace")), children[1])
	}
	switch s.Kind {
	case "sequence":
		return engine.Sequence(children...)
	case "selector":
		return engine.Selector(children...)
	case "random_sequence":
		return engine.RandomSequence(weights(option("weights")), children...)
	case "random_selector":
		return engine.RandomSelector(weights(option("weights")), children...)
	case "parallel":
		return engine.Parallel(engine.Policy{
			Success: childCount(option("success"), len(children)), Failure: childCount(option("failure"), len(children)),
			Master: whole(option("master"), 0), Retick: option("retick") == lua.LTrue,
		}, children...)
	case "conditional":
		return engine.Conditional(first, children[1])
	case "on":
		return engine.On("on", s.readEvent, s.acceptEvent, first)
	case "invert":
		return engine.Invert(first)
	case "force_success":
		return engine.ForceSuccess(first)
	case "force_failure":
		return engine.ForceFailure(first)
	case "loop":
		stopOn, _ := value.FromLua(option("stop_on")).Status()
		return engine.Loop(whole(option("times"), engine.Forever), stopOn, first)
	case "retry":
		return engine.Retry(whole(option("times"), engine.Forever), first)
	case "limit":
		return engine.Limit(whole(option("times"), 0), first)
	case "time_limit":
		return engine.TimeLimit(seconds, first)
	case "cooldown":
		return engine.Cooldown(seconds, tree.Text(option("key")), first)
	}
	return node{}
}

func (b *builder) leaf(s *Site) node {
	n := s.Source
	switch s.Kind {
	case "action":
		return b.action(s, s.actionTicker(), s.haltAction)
	case "task":
		return b.action(s, s.tickTask, s.haltTask)
	case "request":
		return b.action(s, s.tickRequest, s.haltTask)
	case "wait_for":
		return b.action(s, s.tickWaitFor, nil)
	case "set":
		return b.action(s, s.setter(), nil)
	case "condition":
		return engine.Every(tree.Seconds(n.Option("every")), b.sensor(s, s.readCondition))
	case "compare":
		return b.sensor(s, s.comparer())
	case "member", tree.Broken: // a broken child is a fact, so that it fits anywhere
		return b.sensor(s, s.memberReader())
	case "wait":
		if n.Value(1) == lua.LNil {
			return engine.Wait[*Worker](tree.Seconds(n.Value(0)))
		}
		return engine.WaitBetween[*Worker](tree.Seconds(n.Value(0)), tree.Seconds(n.Value(1)))
	case "chance":
		return engine.Chance[*Worker](float64(lua.LVAsNumber(n.Value(0))))
	case "succeed":
		return engine.Succeed[*Worker]()
	case "fail":
		return engine.Fail[*Worker]()
	case "idle":
		return engine.Idle[*Worker]()
	}
	return node{}
}

func (b *builder) action(s *Site, tick func(context, *Worker) engine.Status, halt func(context, *Worker, engine.Reason)) node {
	return engine.Action(s.Kind, profiled(b.program, s, tick), halt)
}

func (b *builder) sensor(s *Site, read func(context, *Worker) engine.Reading) node {
	return engine.Sensor(s.Kind, profiled(b.program, s, read))
}

func profiled[R any](p *Program, s *Site, run func(context, *Worker) R) func(context, *Worker) R {
	profile := p.options.Profile
	if profile == nil {
		return run
	}
	return func(c context, w *Worker) R {
		began := time.Now()
		result := run(c, w)
		profile(s.Index, time.Since(began))
		return result
	}
}

func whole(v lua.LValue, otherwise int) int {
	if n, ok := v.(lua.LNumber); ok {
		return int(n)
	}
	return otherwise
}

func childCount(policy lua.LValue, children int) int {
	switch tree.Text(policy) {
	case "one":
		return 1
	case "all":
		return children
	}
	return whole(policy, 0)
}

func weights(list lua.LValue) []float64 {
	if list == lua.LNil {
		return nil
	}
	numbers := []float64{}
	for _, item := range tree.List(list) {
		numbers = append(numbers, float64(lua.LVAsNumber(item)))
	}
	return numbers
}
