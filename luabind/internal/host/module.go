package host

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Module is a table of Go functions and constants that mods can require.
type Module map[string]any

// entry is a member of a module: a function, or else a constant.
type entry struct {
	name     string
	fn       *function
	constant value.Value
	source   any // the constant as the game gave it
	typeName string
}

// Module returns a fresh table of the module's entries, in sorted order.
func (b *Binding) Module(name string) (*value.Table, bool) {
	entries, ok := b.modules[name]
	if !ok {
		return nil, false
	}
	table := value.NewTable(0, len(entries))
	for _, e := range entries {
		if e.fn != nil {
			table.SetString(e.name, e.fn.lua)
		} else {
			constant, _ := vm.Copy(e.constant)
			table.SetString(e.name, constant)
		}
	}
	return table, true
}

// ModuleNames returns the names of the modules, sorted.
func (b *Binding) ModuleNames() []string { return slices.Sorted(maps.Keys(b.modules)) }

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
	if !isFunction(v) {
		constant, err := b.Import(v)
		return entry{name: name, constant: constant, source: v, typeName: b.typeName(reflect.TypeOf(v), describedDepth)}, err
	}
	fn, takesNil, err := functionOf(v)
	if err != nil {
		return entry{}, err
	}
	f := &function{name: name, label: module + "." + name, own: target{fn: fn}, takesNil: takesNil}
	return entry{name: name, fn: f}, f.bind(b)
}

type takingNil struct{ fn any }

// TakesNil returns an entry for a Module: fn, to which mods may pass nil for each pointer and interface.
func TakesNil(fn any) any { return takingNil{fn} }

func isFunction(entry any) bool {
	_, isMarked := entry.(takingNil)
	return isMarked || reflect.ValueOf(entry).Kind() == reflect.Func
}

// functionOf returns the function in an entry of a Module.
func functionOf(entry any) (fn reflect.Value, takesNil bool, err error) {
	marked, takesNil := entry.(takingNil)
	if takesNil {
		entry = marked.fn
	}
	switch fn = reflect.ValueOf(entry); {
	case fn.Kind() != reflect.Func:
		err = fmt.Errorf("it must be a function, but is %T", entry)
	case fn.IsNil():
		err = errors.New("the function is nil")
	}
	return fn, takesNil, err
}
