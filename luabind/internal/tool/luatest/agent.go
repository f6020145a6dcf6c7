package luatest

import (
	"fmt"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent/save"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// testAgent is an agent under test.
type testAgent struct {
	*crowd
	handle  *luahost.Agent
	stubs   map[*tree.Node]stubCalls
	updates int
	steps   []engine.Event // of the last update or halt
}

func agentMethods() map[string]luahost.Method {
	of := func(method func(*testAgent, *vm.Thread, vm.Args) value.Value) luahost.Method {
		return func(t *vm.Thread, a *luahost.Agent, args vm.Args) value.Value {
			return method(a.Host.(*crowd).member(a.Core), t, args)
		}
	}
	return map[string]luahost.Method{
		"tick": of((*testAgent).tick), "run": of((*testAgent).run), "halt": of((*testAgent).halt),
		"become": of((*testAgent).become), "join": of((*testAgent).join),
		"save": of((*testAgent).save), "restore": of((*testAgent).restore),
		"running": of((*testAgent).running), "trace": of((*testAgent).trace),
	}
}

// prepare does the game's part of the agent's next update.
func (s *testAgent) prepare(dt time.Duration) error {
	s.steps = s.steps[:0]
	s.updates++
	s.mover.Advance(s.handle.Core, dt)
	if s.world == nil || !s.world.HasUpdate() {
		return nil
	}
	return s.world.Update(s.handle.Core, s.frames)
}

func (s *testAgent) update(t *vm.Thread, dt time.Duration) (status engine.Status, faults problem.List) {
	faults = s.runLeaves(t, func() (err error) {
		if err := s.beginFrame(); err != nil {
			return err
		}
		if err := s.prepare(dt); err != nil {
			return err
		}
		status, err = s.handle.Core.Tick(dt)
		return err
	})
	return status, faults
}

func (s *testAgent) tick(t *vm.Thread, args vm.Args) value.Value {
	status, faults := s.update(t, s.tickStep(t, args.Get(2)))
	if faults == nil {
		return value.Status(status)
	}
	return t.Return(value.Status(status), s.returned(t, faults))
}

func (s *testAgent) run(t *vm.Thread, args vm.Args) value.Value {
	count, dt := s.runSteps(t, args)
	for range count {
		_, faults := s.update(t, dt)
		s.raiseFirst(t, faults)
	}
	if s.handle.Core.Status() == 0 {
		return value.None()
	}
	return value.Status(s.handle.Core.Status())
}

func (s *testAgent) halt(t *vm.Thread, _ vm.Args) value.Value {
	s.steps = s.steps[:0]
	return s.returned(t, s.runLeaves(t, s.handle.Core.Halt))
}

func (s *testAgent) become(t *vm.Thread, args vm.Args) value.Value {
	kind := luahost.Name(t, args.Get(2), "the kind")
	s.steps = s.steps[:0]
	s.raiseFirst(t, s.runLeaves(t, func() error { return s.handle.Core.Become(kind) }))
	return value.None()
}

func (s *testAgent) join(t *vm.Thread, args vm.Args) value.Value {
	t.RaiseIf(s.handle.Core.Join(luahost.Name(t, args.Get(2), "the group")))
	return value.None()
}

func (s *testAgent) save(t *vm.Thread, args vm.Args) value.Value {
	saved, err := save.Agent(s.handle.Core)
	t.RaiseIf(err)
	s.charge(t, len(saved), len(saved))
	return value.Bytes(saved)
}

func (s *testAgent) restore(t *vm.Thread, args vm.Args) value.Value {
	saved, ok := args.Get(2).Text()
	if !ok {
		t.Raise(luahost.Wrong(args.Get(2), "the save", "a string from agent:save()"))
	}
	s.charge(t, len(saved), len(saved))
	var err error
	s.nested(t, func() { _, err = save.Restore(s.handle.Core, []byte(saved), save.Options{}) })
	t.RaiseIf(err)
	return value.None()
}

func (s *testAgent) running(t *vm.Thread, args vm.Args) value.Value {
	var names []string
	sites := s.handle.Core.Program().Sites()
	for _, site := range sites {
		if running, _ := s.handle.Core.Inspect(site.Index); running && site.Name != "" {
			names = append(names, site.Name)
		}
	}
	luahost.Charge(t, len(sites), 0)
	return listOf(t, names)
}

func (s *testAgent) trace(t *vm.Thread, args vm.Args) value.Value {
	var lines []string
	sites := s.handle.Core.Program().Sites()
	for _, e := range s.steps {
		name := sites[e.Node].Name
		switch {
		case name == "":
		case e.Type == engine.Started:
			lines = append(lines, "start "+name)
		case e.Type == engine.Finished || e.Type == engine.Read:
			lines = append(lines, fmt.Sprint(e.Status, " ", name))
		case e.Type == engine.Halted:
			lines = append(lines, fmt.Sprint("halt ", name, " ", e.Reason))
		case e.Type == engine.Refused:
			lines = append(lines, "refuse "+name)
		}
	}
	luahost.Charge(t, len(s.steps), 0)
	return listOf(t, lines)
}

func listOf(t *vm.Thread, items []string) value.Value {
	t.Allocate(4 * itemBytes)
	list := value.NewTable(len(items), 0)
	for _, item := range items {
		t.Allocate(itemBytes + len(item))
		list.Append(value.String(item))
	}
	return list.Value()
}
