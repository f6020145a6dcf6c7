package luahost

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Host is Lua code that stands in for the game.
type Host interface {
	// Call runs one of its functions with values of the agents, and returns such values.
	Call(fn lua.LValue, args ...value.Value) ([]value.Value, error)
	// Hook runs one of its functions with values of its own.
	Hook(fn lua.LValue, args ...lua.LValue) error
	// Import makes one of its values fit for an agent, and Export does the reverse.
	Import(v lua.LValue) (value.Value, error)
	Export(v value.Value) (lua.LValue, error)
	// Agent returns its handle on an agent.
	Agent(a *agent.Agent) *Agent
}

// Record checks that v is nil or a table whose keys are all among names. Nil gives an empty table.
func Record(v lua.LValue, what string, names ...string) (*lua.LTable, error) {
	fields, err := Named(v, what)
	t := sandbox.NewTable(0, len(fields))
	for _, field := range fields {
		if !slices.Contains(names, field.Name) {
			hint := suggest.Hint(field.Name, names)
			if hint == "" {
				hint = "; it may have " + words.List(names)
			}
			return nil, fmt.Errorf("%s cannot have the field %q%s", what, field.Name, hint)
		}
		sandbox.Set(t, lua.LString(field.Name), field.Value)
	}
	return t, err
}

// Named returns the entries of v, which must be nil or a table of name = value.
func Named(v lua.LValue, what string) (fields []tree.Option, err error) {
	t, ok := v.(*lua.LTable)
	if !ok {
		return nil, wrongUnlessNil(v, what, "a table")
	}
	for key, item := sandbox.Next(t, lua.LNil); key != lua.LNil; key, item = sandbox.Next(t, key) {
		name, ok := key.(lua.LString)
		if !ok {
			return nil, fmt.Errorf("%s must be a table of name = value, but has the key %s", what, value.Describe(key))
		}
		fields = append(fields, tree.Option{Name: string(name), Value: item})
	}
	return fields, nil
}

// Field returns a field of a table, without metamethods.
func Field(t *lua.LTable, name string) lua.LValue { return sandbox.Get(t, lua.LString(name)) }

// Function checks that v is a function or nil.
func Function(v lua.LValue, what string) error {
	if v.Type() == lua.LTFunction {
		return nil
	}
	return wrongUnlessNil(v, what, "a function")
}

func wrongUnlessNil(v lua.LValue, what, wanted string) error {
	if v == lua.LNil {
		return nil
	}
	return Wrong(v, what, wanted)
}

// Wrong is the error for a value of the wrong kind.
func Wrong(v lua.LValue, what, wanted string) error {
	return fmt.Errorf("%s must be %s, but is %s", what, wanted, value.Describe(v))
}

// Must raises err at the calling Lua line, unless it is nil.
func Must(L *lua.LState, err error) {
	if err != nil {
		sandbox.Raise(L, err)
	}
}

// Modules reads a table of modules, each a table of functions and constants.
func Modules(h Host, v lua.LValue) (map[string]host.Module, error) {
	fields, err := Named(v, "modules")
	modules := map[string]host.Module{}
	for _, field := range fields {
		if modules[field.Name], err = module(h, field); err != nil {
			return nil, err
		}
	}
	return modules, err
}

func module(h Host, given tree.Option) (host.Module, error) {
	entries, err := Named(given.Value, "modules."+given.Name)
	module := host.Module{}
	for _, entry := range entries {
		if entry.Value.Type() == lua.LTFunction {
			module[entry.Name] = host.DynamicFunc(func(args []value.Value) ([]value.Value, error) { return h.Call(entry.Value, args...) })
		} else if module[entry.Name], err = h.Import(entry.Value); err != nil {
			return nil, fmt.Errorf("modules.%s.%s: %w", given.Name, entry.Name, err)
		}
	}
	return module, err
}

// ImportAll imports the results of one of the host's functions.
func ImportAll(h Host, results []lua.LValue) (imported []value.Value, err error) {
	imported = make([]value.Value, len(results))
	for i, result := range results {
		if imported[i], err = h.Import(result); err != nil {
			return nil, err
		}
	}
	return imported, nil
}
