package mod

import (
	"fmt"

	"github.com/btlua/btlua/luabind/internal/lua/compile"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Objects are what a leaf sees of its agent. They hold nothing, and find the agent through the thread.
type Objects struct {
	// Board, Context and Memory are bb, c, and the c.mem of a leaf that has slots for it.
	Board, Context, Memory value.Value
	// Shared is c.shared.
	Shared value.Value
	// Method finds a method of c, as compile.Config asks.
	Method func(name string) (method value.Value, onlyInTask bool)
}

// compiler gives the functions of sites their entries, one for all the sites that can share the code.
type compiler struct {
	objects Objects
	leaves  *compile.Compiler // nil if every leaf is interpreted
	done    map[compilation]*vm.Entry
}

// compilation is all that the compiled code of a function depends on.
type compilation struct {
	surveyed
	condition, task bool
	mem             string
}

func newCompiler(m *Mod, envs []*vm.Env) *compiler {
	c := &compiler{objects: m.Objects, done: map[compilation]*vm.Entry{}}
	if m.Compiled {
		config := compile.Config{
			Board: m.Objects.Board, Context: m.Objects.Context, Memory: m.Objects.Memory, Method: m.Objects.Method,
			Slot: m.compiledSlot, Members: m.config.Binding.Members,
		}
		if m.HasShared() {
			config.Shared, config.SharedSlot = m.Objects.Shared, m.compiledSharedSlot
		}
		c.leaves = compile.New(config, envs[0], envs[1:]...)
	}
	return c
}

func (m *Mod) compiledSlot(key string) (compile.Slot, bool) {
	s := m.Resolve(key)
	return compile.Slot{Index: s.Index, Input: s.Input, Watched: s.Watched}, s.Index != NoSlot
}

func (m *Mod) compiledSharedSlot(key string) (compile.Slot, bool) {
	if s, ok := m.SharedSlots[key]; ok {
		return compile.Slot{Index: s.Index, Watched: s.Watched}, true
	}
	return compile.Slot{}, false
}

func (c *compiler) compile(s *Site, f *Function) {
	if c.leaves == nil {
		f.Entry = &vm.Entry{Function: f.Lua.Value(), Board: c.objects.Board, Context: c.objects.Context}
		return
	}
	leaf := compile.Leaf{Function: f.Lua.Value(), Args: s.Source.Option("args"), Condition: s.IsCondition, Task: s.IsTask(), Mem: s.Mem}
	key := compilation{surveyed{f.Lua, leaf.Args}, leaf.Condition, leaf.Task, fmt.Sprint(s.Mem == nil, s.Mem)}
	if c.done[key] == nil {
		c.done[key] = c.leaves.Leaf(leaf)
	}
	f.Entry = c.done[key]
}

func (c *compiler) finish() {
	if c.leaves != nil {
		c.leaves.Finish()
	}
}
