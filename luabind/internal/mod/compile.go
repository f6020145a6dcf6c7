package mod

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/mod/leaf"
)

// compiler compiles the functions of sites, once for all the sites that can share the code.
type compiler struct {
	leaves *leaf.Compiler // nil if every leaf is interpreted
	done   map[compilation]Function
}

// compilation is all that the compiled code of a function depends on.
type compilation struct {
	surveyed
	condition bool
	mem       string
}

func newCompiler(m *Mod, newVec *value.Function) *compiler {
	c := &compiler{done: map[compilation]Function{}}
	if m.Frozen && !m.config.Interpret {
		c.leaves = leaf.NewCompiler(m.Env, m.config.Binding, func(key string) (leaf.Slot, bool) {
			if s, ok := m.Slots[key]; ok {
				return leaf.Slot{Index: s.Index, Input: s.Input, Watched: s.Watched}, true
			}
			return leaf.Slot{}, false
		}, newVec)
	}
	return c
}

func (c *compiler) compile(s *Site, f *Function) {
	refuse := func(reason string) {
		f.refusal = &leaf.Refusal{File: s.Source.File, Line: s.Source.Line, Reason: reason}
	}
	switch {
	case c.leaves == nil:
		refuse("the leaf compiler is off")
	case s.Kind == "task" && f == &s.Tick:
		refuse("a task runs as a coroutine; a sequence of actions, waits and requests would be compiled")
	default:
		key := compilation{surveyed{f.Lua, s.Source.Option("args")}, s.IsCondition, fmt.Sprint(s.Mem == nil, s.Mem)}
		done, ok := c.done[key]
		if !ok {
			done.Compiled, done.refusal = c.leaves.Compile(leaf.Spec{Fn: f.Lua, Args: key.args, Condition: s.IsCondition, Mem: s.Mem})
			c.done[key] = done
		}
		f.Compiled, f.refusal = done.Compiled, done.refusal
	}
}
