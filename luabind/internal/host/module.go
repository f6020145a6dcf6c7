package host

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Module is a table of Go functions and constants that mods can require.
type Module map[string]any

// entry is a member of a module: a function, or else a constant.
type entry struct {
	name     string
	fn       *Func
	constant value.Value
	typeName string
}

// Module returns a fresh table of the module's entries, in sorted order.
func (b *Binding) Module(name string) (*lua.LTable, bool) {
	entries, ok := b.modules[name]
	if !ok {
		return nil, false
	}
	table := sandbox.NewTable(0, len(entries))
	for _, e := range entries {
		if e.fn != nil {
			table.RawSetString(e.name, e.fn.lua)
		} else {
			table.RawSetString(e.name, e.constant.Clone().Lua())
		}
	}
	return table, true
}

// ModuleNames returns the names of the modules, sorted.
func (b *Binding) ModuleNames() []string { return slices.Sorted(maps.Keys(b.modules)) }

// Func returns the module function that fn stands for, or nil.
func (b *Binding) Func(fn *lua.LFunction) *Func { return b.funcs[fn] }

func (b *Binding) addModule(module string, members Module) error {
	if module == "" || module == "bt" || strings.HasPrefix(module, "bt.") {
		return fmt.Errorf("a module cannot be called %q; choose a name such as \"game\"", module)
	}
	var entries []entry
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(members)) {
		e, err := b.newEntry(module, name, members[name])
		entries, problems = append(entries, e), append(problems, cannotExpose(module, name, err))
	}
	b.modules[module] = entries
	return errors.Join(problems...)
}

func (b *Binding) newEntry(module, name string, v any) (entry, error) {
	fn := reflect.ValueOf(v)
	if fn.Kind() != reflect.Func {
		constant, err := b.Import(v)
		return entry{name: name, constant: constant, typeName: b.typeName(reflect.TypeOf(v), describedDepth)}, err
	}
	if fn.IsNil() {
		return entry{}, errors.New("the function is nil")
	}
	f := &Func{name: name, label: module + "." + name, fn: fn}
	if f.dynamic, _ = v.(DynamicFunc); f.dynamic != nil {
		f.lua = goFunction(f.callFromLua)
	} else if err := f.bind(b); err != nil {
		return entry{}, err
	}
	b.funcs[f.lua] = f
	return entry{name: name, fn: f}, nil
}
