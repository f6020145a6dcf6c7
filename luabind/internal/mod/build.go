package mod

import (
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
	// Objects returns what leaves see of their agent.
	Objects(compiled bool) Objects
	// Number makes a number that a node takes from the agent.
	Number(o *Operand) engine.Number[B]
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
	for _, part := range s.WithOperands() {
		for _, f := range part.functions() {
			b.compiler.compile(part, f)
		}
	}
	node := b.node(s, children)
	if period := tree.Seconds(s.Source.Option("every")); period > 0 && s.Kind != tree.KindNode {
		node = engine.Every(period, node)
	}
	return b.withOperands(s, node).Named(s.Name)
}

func (b *builder[B]) node(s *Site, children []engine.Node[B]) engine.Node[B] {
	if s.Kind == tree.KindNode {
		return b.hostNode(s, children)
	}
	if node, ok := b.runtime.Node(s, children); ok {
		return node
	}
	if s.Kind == tree.KindOption {
		score := engine.Constant[B](tree.Number(s.Source.Value(0)))
		if len(s.Operands) > 0 {
			score = b.runtime.Number(s.Operands[0])
		}
		return engine.Option(score, children[0])
	}
	if len(children) == 0 {
		return builtinLeaf[B](s)
	}
	return branch(s, children)
}

func builtinLeaf[B any](s *Site) engine.Node[B] {
	n := s.Source
	switch s.Kind {
	case tree.KindWait:
		return wait[B](s)
	case tree.KindChance:
		return engine.Chance[B](tree.Number(n.Value(0)))
	case tree.KindSucceed:
		return engine.Succeed[B]()
	case tree.KindFail:
		return engine.Fail[B]()
	case tree.KindIdle:
		return engine.Idle[B]()
	}
	return engine.Node[B]{}
}

func wait[B any](s *Site) engine.Node[B] {
	least, most := s.Source.Value(0), s.Source.Value(1)
	switch {
	case most.IsNil() || s.OperandFor("most") != nil:
		return engine.Wait[B](tree.Seconds(least))
	case s.OperandFor("seconds") != nil:
		return engine.Wait[B](0).With("most", engine.Constant[B](tree.Number(most)))
	}
	return engine.WaitBetween[B](tree.Seconds(least), tree.Seconds(most))
}

func branch[B any](s *Site, children []engine.Node[B]) engine.Node[B] {
	option, first := s.Source.Option, children[0]
	reactive, seconds := option("reactive") == value.Bool(true), tree.Seconds(option("seconds"))
	switch kind := s.Kind; {
	case kind == tree.KindSequence && reactive:
		return engine.ReactiveSequence(children...)
	case kind == tree.KindSequence && option("resume") == value.Bool(true):
		return engine.ResumingSequence(children...)
	case kind == tree.KindSelector && reactive:
		return engine.ReactiveSelector(children...)
	case kind == tree.KindPriority || tree.Text(option("abort")) == "lower_priority":
		return engine.Priority(children...)
	case kind == tree.KindWhen || tree.Text(option("abort")) == "self":
		return engine.When(first, tree.Seconds(option("grace")), children[1])
	}
	switch s.Kind {
	case tree.KindSequence:
		return engine.Sequence(children...)
	case tree.KindSelector:
		return engine.Selector(children...)
	case tree.KindRandomSequence:
		return engine.RandomSequence(weights(s), children...)
	case tree.KindRandomSelector:
		return engine.RandomSelector(weights(s), children...)
	case tree.KindParallel:
		return engine.Parallel(engine.Policy{
			Success: childCount(option("success"), len(children)), Failure: childCount(option("failure"), len(children)),
			Master: whole(option("master"), 0), Retick: option("retick") == value.Bool(true),
		}, children...)
	case tree.KindKinds:
		return engine.Kinds(children...)
	case tree.KindUtility:
		return engine.Utility(tree.Number(option("inertia")), children...)
	case tree.KindState:
		return engine.MachineState(s.Name, tree.Text(option("next")), children...)
	case tree.KindGo:
		return engine.Transition(first, tree.Text(option("to")))
	case tree.KindConditional:
		return engine.Conditional(first, children[1])
	case tree.KindInvert:
		return engine.Invert(first)
	case tree.KindForceSuccess:
		return engine.ForceSuccess(first)
	case tree.KindForceFailure:
		return engine.ForceFailure(first)
	case tree.KindLoop:
		stopOn, _ := option("stop_on").Status()
		return engine.Loop(whole(option("times"), engine.Forever), stopOn, first)
	case tree.KindRetry:
		return engine.Retry(whole(option("times"), engine.Forever), first)
	case tree.KindLimit:
		return engine.Limit(whole(option("times"), 0), first)
	case tree.KindTimeLimit:
		return engine.TimeLimit(seconds, first)
	case tree.KindCooldown:
		return engine.Cooldown(seconds, tree.Text(option("key")), first)
	}
	return engine.Node[B]{}
}

func whole(v value.Value, otherwise int) int {
	if n, ok := v.Number(); ok {
		return int(n)
	}
	return otherwise
}

func childCount(policy value.Value, children int) int {
	switch tree.Text(policy) {
	case "one":
		return 1
	case "all":
		return children
	}
	return whole(policy, 0)
}

// weights returns nil if there are none, or if any comes from the agent.
func weights(s *Site) []float64 {
	list := s.Source.Option("weights")
	if list.IsNil() || len(s.Operands) > 0 {
		return nil
	}
	numbers := []float64{}
	for _, item := range tree.List(list) {
		numbers = append(numbers, tree.Number(item))
	}
	return numbers
}
