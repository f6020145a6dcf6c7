package luatest

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/save"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/survey"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
	"github.com/btlua/btlua/luabind/internal/tool/world"
)

// crowd is a program under test, with its agents. t.agent makes one that has a single agent.
type crowd struct {
	*suite
	program *agent.Program
	given   *value.Table // the options, which are the defaults of its agents
	world   *world.World // may be nil
	mover   luahost.Mover
	placing bool // the mover needs the agents to have a position

	members       map[*agent.Agent]*testAgent
	positions     []Position   // by node, if there is a Coverage
	memberChanges []survey.Use // see warnOfLostWrites
	frames        int

	charged  agent.Count // what the case has been charged for
	newSteps int         // traced since then
}

// member also takes in an agent that a restore has made.
func (s *crowd) member(a *agent.Agent) *testAgent {
	if s.members[a] == nil {
		s.members[a] = &testAgent{crowd: s, handle: &luahost.Agent{Core: a, Host: s, Methods: s.agentMethods}, stubs: map[*tree.Node]stubCalls{}}
	}
	return s.members[a]
}

func (s *crowd) observe(e agent.Event) {
	if e.Kind != agent.Step {
		return
	}
	member := s.member(e.Agent)
	member.steps = append(member.steps, e.Event)
	s.newSteps++
	if s.positions != nil {
		s.Coverage.mark(s.positions[e.Node])
	}
}

// String, TypeName and Index make a crowd an object.

func (*crowd) String() string   { return "crowd" }
func (*crowd) TypeName() string { return "crowd" }

func (s *crowd) Index(t *vm.Thread, key value.Value) value.Value {
	methods := map[string]func(*crowd, *vm.Thread, vm.Args) value.Value{
		"agent": (*crowd).addAgent, "agents": (*crowd).listAgents, "tick": (*crowd).tickAll, "run": (*crowd).runAll,
		"shared": (*crowd).shared, "save": (*crowd).saveAll, "restore": (*crowd).restoreAll,
	}
	name := tree.Text(key)
	method, ok := methods[name]
	if !ok {
		t.Raisef("a crowd has no method %s%s", value.Describe(key), suggest.Hint(name, slices.Sorted(maps.Keys(methods))))
	}
	return vm.NewNative("crowd."+name, func(t *vm.Thread, args vm.Args) value.Value {
		self, ok := args.Get(1).Object().(*crowd)
		if !ok {
			t.Raisef("call it with a colon, as in crowd:%s(...)", name)
		}
		return method(self, t, args)
	})
}

func (s *crowd) addAgent(t *vm.Thread, args vm.Args) value.Value {
	own, err := luahost.Record(args.Get(2), "the options of crowd:agent", agentOptions()...)
	t.RaiseIf(err)
	s.charge(t, agentWork, agentBytes)
	a, err := s.spawn(0, own)
	t.RaiseIf(err)
	return a.handle.Value()
}

func (s *crowd) listAgents(t *vm.Thread, _ vm.Args) value.Value {
	count := s.program.Population()
	luahost.Charge(t, count, itemBytes*count)
	list := value.NewTable(count, 0)
	for a := range s.program.EachAgent() {
		list.Append(s.member(a).handle.Value())
	}
	return list.Value()
}

func (s *crowd) shared(t *vm.Thread, args vm.Args) value.Value {
	if args.Get(2).IsNil() {
		return luahost.Shared(s, s.program, "")
	}
	return luahost.Shared(s, s.program, luahost.Name(t, args.Get(2), "the group"))
}

func (s *crowd) beginFrame() error {
	s.frames++
	if s.world == nil {
		return nil
	}
	return s.world.Frame(s.frames)
}

func (s *crowd) updateAll(t *vm.Thread, dt time.Duration) {
	s.charge(t, s.program.Population(), 0)
	s.raiseFirst(t, s.runLeaves(t, func() error {
		if err := s.beginFrame(); err != nil {
			return err
		}
		for a := range s.program.EachAgent() {
			if err := s.member(a).prepare(dt); err != nil {
				return err
			}
		}
		return s.program.TickAll(dt)
	}))
}

func (s *crowd) tickAll(t *vm.Thread, args vm.Args) value.Value {
	s.updateAll(t, s.tickStep(t, args.Get(2)))
	return value.None()
}

func (s *crowd) runAll(t *vm.Thread, args vm.Args) value.Value {
	count, dt := s.runSteps(t, args)
	for range count {
		s.updateAll(t, dt)
	}
	return value.None()
}

// usualStep is the time step of btlua run.
func (s *crowd) usualStep() time.Duration {
	if s.world == nil || s.world.Step == nil {
		return world.DefaultStep
	}
	return *s.world.Step
}

// tickStep reads the argument of tick. Left out, it is 0 unless a world drives the test.
func (s *crowd) tickStep(t *vm.Thread, v value.Value) time.Duration {
	if v.IsNil() && s.world != nil {
		return s.usualStep()
	}
	if seconds, ok := v.Number(); !v.IsNil() && (!ok || !(seconds >= 0)) {
		t.Raise(luahost.Wrong(v, "the time step", "a number of seconds, 0 or more"))
	}
	return tree.Seconds(v)
}

// runSteps reads the arguments of run: the fewest whole steps that cover its time.
func (s *crowd) runSteps(t *vm.Thread, args vm.Args) (count int, dt time.Duration) {
	seconds, ok := args.Get(2).Number()
	if !ok || !(seconds >= 0) {
		t.Raise(luahost.Wrong(args.Get(2), "the time to run", "a number of seconds, 0 or more"))
	}
	given := args.Get(3)
	if given.IsNil() {
		given = value.Number(s.usualStep().Seconds())
	}
	step, ok := given.Number()
	if !ok || !(step > 0) {
		t.Raise(luahost.Wrong(given, "the time step", "a number of seconds above 0"))
	}
	const rounding = 1e-6 // of a step, so that 1.1 / 0.1 is 11
	steps := math.Ceil(seconds/step - rounding)
	if !(steps <= maxSteps) {
		t.Raisef("that is more than %d updates; run for less time, or in longer steps", maxSteps)
	}
	return int(steps), tree.Seconds(given)
}

func (s *crowd) saveAll(t *vm.Thread, _ vm.Args) value.Value {
	var saved bytes.Buffer
	t.RaiseIf(save.Program(s.program, &saved))
	s.charge(t, saved.Len(), saved.Len())
	return value.Bytes(saved.Bytes())
}

func (s *crowd) restoreAll(t *vm.Thread, args vm.Args) value.Value {
	saved, ok := args.Get(2).Text()
	if !ok {
		t.Raise(luahost.Wrong(args.Get(2), "the save", "a string from crowd:save()"))
	}
	s.charge(t, len(saved), len(saved))
	s.raiseFirst(t, s.runLeaves(t, func() error {
		_, err := save.RestoreProgram(s.program, strings.NewReader(saved), save.Options{})
		return err
	}))
	return value.None()
}
