package luatest

import (
	"errors"
	"fmt"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/save"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// testAgent is an agent under test.
type testAgent struct {
	*suite
	handle    *luahost.Agent
	mover     luahost.Mover
	moves     bool
	stubs     map[*tree.Node]stubCalls
	positions []Position // by node, if there is a Coverage
	updates   int
	steps     []engine.Event // of the last update or halt
}

func methods() map[string]luahost.Method {
	of := func(method func(*testAgent, *vm.Thread, vm.Args) value.Value) luahost.Method {
		return func(t *vm.Thread, a *luahost.Agent, args vm.Args) value.Value {
			return method(a.Host.(*testAgent), t, args)
		}
	}
	return map[string]luahost.Method{
		"tick": of((*testAgent).tick), "halt": of((*testAgent).halt),
		"save": of((*testAgent).save), "restore": of((*testAgent).restore),
		"running": of((*testAgent).running), "trace": of((*testAgent).trace),
	}
}

func (s *testAgent) observe(e agent.Event) {
	if e.Kind != agent.Step {
		return
	}
	s.steps = append(s.steps, e.Event)
	if s.positions != nil {
		s.Coverage.mark(s.positions[e.Node])
	}
}

// tick takes a left-out dt as 0.
func (s *testAgent) tick(t *vm.Thread, args vm.Args) value.Value {
	seconds, ok := args.Get(2).Number()
	if !args.Get(2).IsNil() && (!ok || !(seconds >= 0)) {
		t.Raise(luahost.Wrong(args.Get(2), "the time step", "a number of seconds, 0 or more"))
	}
	var status engine.Status
	faults := s.runLeaves(t, func(a *agent.Agent) (err error) {
		s.updates++
		s.mover.Advance(a, tree.Seconds(args.Get(2)))
		status, err = a.Tick(tree.Seconds(args.Get(2)))
		return err
	})
	if faults == nil {
		return value.Status(status)
	}
	return t.Return(value.Status(status), faultText(t, faults))
}

func (s *testAgent) halt(t *vm.Thread, args vm.Args) value.Value {
	return faultText(t, s.runLeaves(t, (*agent.Agent).Halt))
}

// runLeaves runs the agent's leaves, and returns their errors. A failed check among them is raised.
func (s *testAgent) runLeaves(t *vm.Thread, run func(*agent.Agent) error) (faults problem.List) {
	var err error
	s.nested(t, func() {
		s.steps, s.active = s.steps[:0], append(s.active, s)
		err = run(s.handle.Core)
		s.active = s.active[:len(s.active)-1]
	})
	work, bytes := s.handle.Core.Program().LastCost()
	s.charge(t, work+stepWork*len(s.steps), bytes)
	if !errors.As(err, &faults) {
		t.RaiseIf(err)
	}
	for _, fault := range faults {
		s.leafError = fault
		if check := assertion(""); errors.As(fault, &check) || fault.Limit == caseLimit {
			raised := &vm.Error{File: fault.File, Line: fault.Line, Message: fault.Message, Limit: fault.Limit, Cause: fault.Cause}
			errors.As(fault.Cause, &raised) // a service's error has its own line
			t.Raise(raised)
		}
	}
	return faults
}

func faultText(t *vm.Thread, faults problem.List) value.Value {
	if faults == nil {
		return value.None()
	}
	text := faults.Error()
	t.Allocate(len(text))
	return value.String(text)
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
