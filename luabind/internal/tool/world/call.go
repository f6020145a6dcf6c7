package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// A world may keep keptBytes, and agentBytes more for each agent. docs/running.md states that.
const keptBytes, agentBytes = 128 << 20, 2 << 10

// enter begins a call into the world, and returns the function that ends it.
//
// The world has one thread. While workers run in parallel, a lock admits one at a time; a worker's call never leads to
// a second one, so the lock need not be reentrant. Outside that, calls can nest, as when the world's update halts
// an agent whose stop hook calls a method. Only the outermost call gets fresh budgets and is timed.
func (w *World) enter() (leave func()) {
	shared := w.Program != nil && w.Program.Concurrent()
	if shared {
		w.mu.Lock()
	}
	w.depth++
	if w.depth == 1 {
		w.Stopwatch.start()
		w.script.Thread.BeginUpdate()
	}
	return func() {
		w.depth--
		if w.depth == 0 {
			w.checkMemory()
			w.Stopwatch.stop()
		}
		if shared {
			w.mu.Unlock()
		}
	}
}

// call runs a function, unless the world is broken. Hitting a limit breaks it.
func (w *World) call(fn value.Value, args ...value.Value) ([]value.Value, error) {
	if w.broken != nil {
		return nil, errors.New("the world has stopped")
	}
	results, failure := w.script.Thread.Protect(fn, args...)
	if failure == nil {
		return slices.Clone(results), nil
	}
	if failure.Limit != "" {
		w.broken = failure
	}
	return nil, failure
}

// Broken returns the limit that the world has hit, or nil. Nothing in it runs after that.
func (w *World) Broken() error {
	if w.broken == nil {
		return nil
	}
	return w.broken
}

// checkMemory measures what the world keeps, whenever it has allocated half of its limit anew.
func (w *World) checkMemory() {
	limit := keptBytes + agentBytes*min(len(w.agents), 1<<19)
	w.allocated += w.script.Thread.Allocated()
	if w.allocated < limit/2 {
		return
	}
	w.allocated = 0
	sizer := vm.NewSizer(w.script.Env)
	sizer.Add(w.script.Env.Globals.Value())
	sizer.Add(w.root.Value())
	for t := range w.objects {
		sizer.Add(t.Value())
	}
	for a := range w.agents {
		for _, entry := range a.Blackboard() {
			sizer.Add(entry.Value)
		}
	}
	if sizer.Bytes() > limit {
		w.broken = w.withPosition(fmt.Errorf("the world keeps more than %d MB; remove old entries as you add new ones", limit>>20))
	}
}

// withPosition converts err. If it has no position, it gets that of the world's last statement.
func (w *World) withPosition(err error) *problem.Error {
	if raised := (*vm.Error)(nil); errors.As(err, &raised) && raised.File != "" {
		return raised
	}
	return &problem.Error{File: w.returnsAt.File, Line: w.returnsAt.Line, Message: err.Error()}
}

// Call, Hook, Agent, Import and Export make a World a luahost.Host.

func (w *World) Call(fn value.Value, args ...value.Value) ([]value.Value, error) {
	defer w.enter()()
	return w.callWith(fn, nil, args)
}

// callWith calls fn with values of the world, followed by values of an agent.
func (w *World) callWith(fn value.Value, given []value.Value, args []value.Value) ([]value.Value, error) {
	for _, arg := range args {
		exported, err := w.Export(arg)
		if err != nil {
			return nil, err
		}
		given = append(given, exported)
	}
	results, err := w.call(fn, given...)
	if err != nil {
		return nil, err
	}
	return luahost.ImportAll(w, results)
}

func (w *World) Hook(fn value.Value, args ...value.Value) error {
	defer w.enter()()
	_, err := w.call(fn, args...)
	return err
}

func (w *World) Agent(a *agent.Agent) *luahost.Agent {
	if w.agents[a] == nil {
		w.agents[a] = &luahost.Agent{Core: a, Host: w, Methods: w.methods}
	}
	return w.agents[a]
}

func halt(_ *vm.Thread, a *luahost.Agent, _ vm.Args) value.Value {
	_ = a.Core.Halt() // the program's listeners are told of a stop hook's error
	return value.None()
}

func become(t *vm.Thread, a *luahost.Agent, args vm.Args) value.Value {
	err := a.Core.Become(luahost.Name(t, args.Get(2), "the kind"))
	if !errors.As(err, new(problem.List)) { // as in halt
		t.RaiseIf(err)
	}
	return value.None()
}

func join(t *vm.Thread, a *luahost.Agent, args vm.Args) value.Value {
	t.RaiseIf(a.Core.Join(luahost.Name(t, args.Get(2), "the group")))
	return value.None()
}
