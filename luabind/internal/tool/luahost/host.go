package luahost

import (
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Host is Lua code that stands in for the game.
type Host interface {
	// Call runs one of its functions with values of the agents, and returns such values.
	Call(fn value.Value, args ...value.Value) ([]value.Value, error)
	// Hook runs one of its functions with values of its own.
	Hook(fn value.Value, args ...value.Value) error
	// Import makes one of its values fit for an agent, and Export does the reverse.
	Import(v value.Value) (value.Value, error)
	Export(v value.Value) (value.Value, error)
	// Agent returns its handle on an agent.
	Agent(a *agent.Agent) *Agent
}

// Record checks that v is nil or a table whose keys are all among names. Nil gives an empty table.
func Record(v value.Value, what string, names ...string) (*value.Table, error) {
	fields, err := Named(v, what)
	t := value.NewTable(0, len(fields))
	for _, field := range fields {
		if !slices.Contains(names, field.Name) {
			hint := suggest.Hint(field.Name, names)
			if hint == "" {
				hint = "; it may have " + words.List(names)
			}
			return nil, fmt.Errorf("%s cannot have the field %q%s", what, field.Name, hint)
		}
		t.SetString(field.Name, field.Value)
	}
	return t, err
}

// Named returns the entries of v, which must be nil or a table of name = value.
func Named(v value.Value, what string) (fields []tree.Option, err error) {
	t, ok := v.Table()
	if !ok {
		return nil, wrongUnlessNil(v, what, "a table")
	}
	for key, item := range t.All() {
		name, ok := key.Text()
		if !ok {
			return nil, fmt.Errorf("%s must be a table of name = value, but has the key %s", what, value.Describe(key))
		}
		fields = append(fields, tree.Option{Name: name, Value: item})
	}
	return fields, nil
}

// Function checks that v is a function or nil.
func Function(v value.Value, what string) error {
	if v.IsFunction() {
		return nil
	}
	return wrongUnlessNil(v, what, "a function")
}

func wrongUnlessNil(v value.Value, what, wanted string) error {
	if v.IsNil() {
		return nil
	}
	return Wrong(v, what, wanted)
}

// Wrong is the error for a value of the wrong kind.
func Wrong(v value.Value, what, wanted string) error {
	return fmt.Errorf("%s must be %s, but is %s", what, wanted, value.Describe(v))
}

// Modules reads a table of modules, each a table of functions and constants.
func Modules(h Host, v value.Value) (map[string]host.Module, error) {
	fields, err := Named(v, "modules")
	modules := map[string]host.Module{}
	for _, field := range fields {
		modules[field.Name], err = module(h, field)
		if err != nil {
			return nil, err
		}
	}
	return modules, err
}

func module(h Host, given tree.Option) (host.Module, error) {
	entries, err := Named(given.Value, "modules."+given.Name)
	module := host.Module{}
	for _, entry := range entries {
		if entry.Value.IsFunction() {
			module[entry.Name] = host.DynamicFunc(func(args []value.Value) ([]value.Value, error) { return h.Call(entry.Value, args...) })
		} else if module[entry.Name], err = h.Import(entry.Value); err != nil {
			return nil, fmt.Errorf("modules.%s.%s: %w", given.Name, entry.Name, err)
		}
	}
	return module, err
}

// ImportAll imports the results of one of the host's functions.
func ImportAll(h Host, results []value.Value) (imported []value.Value, err error) {
	imported = make([]value.Value, len(results))
	for i, result := range results {
		imported[i], err = h.Import(result)
		if err != nil {
			return nil, err
		}
	}
	return imported, nil
}
