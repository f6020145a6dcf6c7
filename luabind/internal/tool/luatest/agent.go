package luatest

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/save"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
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
	of := func(method func(*testAgent, *lua.LState) int) luahost.Method {
		return func(L *lua.LState, a *luahost.Agent) int { return method(a.Host.(*testAgent), L) }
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
func (s *testAgent) tick(L *lua.LState) int {
	seconds, ok := L.Get(2).(lua.LNumber)
	if L.Get(2) != lua.LNil && (!ok || !(seconds >= 0)) {
		sandbox.Raise(L, luahost.Wrong(L.Get(2), "the time step", "a number of seconds, 0 or more"))
	}
	var status engine.Status
	faults := s.runLeaves(L, func(a *agent.Agent) (err error) {
		s.updates++
		s.mover.Advance(a, tree.Seconds(seconds))
		status, err = a.Tick(tree.Seconds(seconds))
		return err
	})
	pushStatus(L, status)
	return 1 + pushFaults(L, faults)
}

func (s *testAgent) halt(L *lua.LState) int {
	return pushFaults(L, s.runLeaves(L, (*agent.Agent).Halt))
}

// runLeaves runs the agent's leaves, and returns their errors. A failed check among them is raised.
func (s *testAgent) runLeaves(L *lua.LState, run func(*agent.Agent) error) (faults problem.List) {
	var err error
	s.nested(L, func() {
		s.steps, s.active = s.steps[:0], append(s.active, s)
		err = run(s.handle.Core)
		s.active = s.active[:len(s.active)-1]
	})
	work, bytes := s.handle.Core.Program().LastCost()
	s.charge(L, work+stepWork*len(s.steps), bytes)
	if !errors.As(err, &faults) {
		luahost.Must(L, err)
	}
	for _, fault := range faults {
		s.leafError = fault
		if check := assertion(""); errors.As(fault, &check) || fault.Limit == caseLimit {
			raised := &sandbox.Error{File: fault.File, Line: fault.Line, Message: fault.Message, Limit: fault.Limit, Cause: fault.Cause}
			errors.As(fault.Cause, &raised) // a service's error has its own line
			sandbox.Raise(L, raised)
		}
	}
	return faults
}

func pushFaults(L *lua.LState, faults problem.List) int {
	if faults == nil {
		return 0
	}
	text := faults.Error()
	luahost.Charge(L, 0, len(text))
	L.Push(lua.LString(text))
	return 1
}

func (s *testAgent) save(L *lua.LState) int {
	saved, err := save.Agent(s.handle.Core)
	luahost.Must(L, err)
	s.charge(L, len(saved), len(saved))
	L.Push(lua.LString(saved))
	return 1
}

func (s *testAgent) restore(L *lua.LState) int {
	saved, ok := L.Get(2).(lua.LString)
	if !ok {
		sandbox.Raise(L, luahost.Wrong(L.Get(2), "the save", "a string from agent:save()"))
	}
	s.charge(L, len(saved), len(saved))
	var err error
	s.nested(L, func() { _, err = save.Restore(s.handle.Core, []byte(saved), save.Options{}) })
	luahost.Must(L, err)
	return 0
}

func (s *testAgent) running(L *lua.LState) int {
	var names []string
	sites := s.handle.Core.Program().Sites()
	for _, site := range sites {
		if running, _ := s.handle.Core.Inspect(site.Index); running && site.Name != "" {
			names = append(names, site.Name)
		}
	}
	luahost.Charge(L, len(sites), 0)
	return pushList(L, names)
}

func (s *testAgent) trace(L *lua.LState) int {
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
	luahost.Charge(L, len(s.steps), 0)
	return pushList(L, lines)
}

func pushList(L *lua.LState, items []string) int {
	luahost.Charge(L, 0, 4*itemBytes)
	list := sandbox.NewTable(len(items), 0)
	for i, item := range items {
		luahost.Charge(L, 0, itemBytes+len(item))
		sandbox.Set(list, lua.LNumber(i+1), lua.LString(item))
	}
	L.Push(list)
	return 1
}
