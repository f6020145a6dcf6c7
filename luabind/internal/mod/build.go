package mod

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Runtime makes the nodes that need an agent to run. B is the engine's blackboard. A layout is
// shared as its Mod is, so the nodes must hold nothing that belongs to one program.
type Runtime[B any] interface {
	// Node makes the node of a site. It is not ok for a kind that the engine runs by itself.
	Node(s *Site, children []engine.Node[B]) (node engine.Node[B], ok bool)
	// HostNode makes a node of one of Config.Kinds, or refuses the value of an option.
	HostNode(kind string, options map[string]value.Value, children []engine.Node[B]) (engine.Node[B], error)
}

// builder turns sites into the engine's nodes.
type builder[B any] struct {
	mod      *Mod
	runtime  Runtime[B]
	compiler *compiler
	problems problem.List
}

func (b *builder[B]) build(s *Site) engine.Node[B] {
	children := make([]engine.Node[B], len(s.Children))
	for k, child := range s.Children {
		children[k] = b.build(child)
	}
	for _, f := range s.functions() {
		b.compiler.compile(s, f)
	}
	return b.node(s, children).Named(s.Name)
}

func (b *builder[B]) node(s *Site, children []engine.Node[B]) engine.Node[B] {
	if s.Kind == "node" {
		return b.hostNode(s, children)
	}
	if node, ok := b.runtime.Node(s, children); ok {
		return node
	}
	if len(children) == 0 {
		return builtinLeaf[B](s)
	}
	return branch(s, children)
}

func builtinLeaf[B any](s *Site) engine.Node[B] {
	n := s.Source
	switch s.Kind {
	case "wait":
		if n.Value(1) == lua.LNil {
			return engine.Wait[B](tree.Seconds(n.Value(0)))
		}
		return engine.WaitBetween[B](tree.Seconds(n.Value(0)), tree.Seconds(n.Value(1)))
	case "chance":
		return engine.Chance[B](float64(lua.LVAsNumber(n.Value(0))))
	case "succeed":
		return engine.Succeed[B]()
	case "fail":
		return engine.Fail[B]()
	case "idle":
		return engine.Idle[B]()
	}
	return engine.Node[B]{}
}

func branch[B any](s *Site, children []engine.Node[B]) engine.Node[B] {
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
	return engine.Node[B]{}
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
