package host

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/btlua/btlua/luabind/internal/host/abi"
)

var errNotInOriginal = errors.New("the program was loaded without it; a fork can only replace functions")

// Rebind returns a Binding in which the given methods of handles and functions of modules replace b's.
// Lua sees the same values as through b, so code that was compiled for b runs with it.
func (b *Binding) Rebind(classes []Class, modules map[string]Module) (*Binding, error) {
	rebound := &Binding{b.catalog, slices.Clone(b.targets)}
	var problems []error
	for _, listed := range classes {
		c := b.byType[listed.typ]
		if c == nil || c.isHandle != listed.isHandle {
			problems = append(problems, fmt.Errorf("cannot expose %v: %w", listed.typ, errNotInOriginal))
			continue
		}
		for _, name := range listed.members {
			if m, ok := c.members[name]; !ok {
				problems = append(problems, cannotExpose(c.name, name, errNotInOriginal))
			} else if c.isHandle {
				problems = append(problems, cannotExpose(c.name, name, rebound.replace(m.method, listed.functions[name])))
			}
		}
	}
	for _, module := range slices.Sorted(maps.Keys(modules)) {
		for _, name := range slices.Sorted(maps.Keys(modules[module])) {
			problems = append(problems, cannotExpose(module, name, rebound.replaceEntry(b.modules[module], name, modules[module][name])))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return rebound, nil
}

func (b *Binding) replaceEntry(entries []entry, name string, v any) error {
	switch i := slices.IndexFunc(entries, func(e entry) bool { return e.name == name }); {
	case i < 0:
		return errNotInOriginal
	case entries[i].fn != nil:
		return b.replace(entries[i].fn, v)
	case !reflect.DeepEqual(entries[i].source, v):
		return errors.New("all forks share a constant; make it a function")
	}
	return nil
}

func (b *Binding) replace(f *function, entry any) error {
	fn, _, err := functionOf(entry)
	if err != nil {
		return err
	}
	if fn.Type() != f.own.fn.Type() {
		return fmt.Errorf("it is a %s, but the program was loaded with a %s", fn.Type(), f.own.fn.Type())
	}
	b.targets[f.index] = target{fn, abi.FuncOf(fn)}
	return nil
}
