package host

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Binding is everything that mods may see of the game. It is immutable, and shared by workers.
type Binding struct {
	*catalog
	// targets has what each of the catalog's functions calls. Rebind replaces some.
	targets []target
}

// catalog is the part of a Binding that Rebind shares.
type catalog struct {
	classes   []*class
	byType    map[reflect.Type]*class // by T, not *T
	unlisted  *class                  // the class of every other pointer
	modules   map[string][]entry
	functions []*function
	shapes    sync.Map // reflect.Type to *shape
	// dynamicMethods has a *function for each name, so that a Dynamic's method equals itself.
	dynamicMethods sync.Map
}

// NewBinding resolves what the game lists. Its error names every unknown member and unsafe
// signature, each with its fix.
func NewBinding(classes []Class, modules map[string]Module) (*Binding, error) {
	b := &Binding{catalog: &catalog{byType: map[reflect.Type]*class{}, unlisted: &class{name: "object"}, modules: map[string][]entry{}}}
	var problems []error
	for _, listed := range classes {
		problems = append(problems, b.addClass(listed))
	}
	for _, c := range b.classes {
		problems = append(problems, b.bindMembers(c))
	}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		problems = append(problems, b.addModule(name, modules[name]))
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return b, nil
}

// MemberNames returns the names that any class lists, sorted.
func (b *Binding) MemberNames() []string {
	var names []string
	for _, c := range b.classes {
		names = slices.AppendSeq(names, maps.Keys(c.members))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (b *Binding) addClass(listed Class) error {
	if err := listed.check(); err != nil {
		return err
	}
	for _, other := range b.classes {
		if other.typ == listed.typ {
			return fmt.Errorf("%s is exposed twice; list all its members in one Expose", listed.typ)
		}
		if other.name == listed.name {
			return fmt.Errorf("%s and %s are both called %s; rename one with Named", other.typ, listed.typ, listed.name)
		}
	}
	c := &class{name: listed.name, typ: listed.typ, members: map[string]member{}, isHandle: listed.isHandle, zeroIsNil: listed.zeroIsNil}
	if c.isHandle {
		c.objects = handleClassOf(c.typ, c.name)
	} else {
		c.objects = value.ClassOf(reflect.PointerTo(c.typ), c.name)
	}
	b.classes, b.byType[c.typ] = append(b.classes, c), c
	var problems []error
	for _, name := range listed.members {
		m, err := c.resolve(listed, name)
		if err != nil {
			problems = append(problems, cannotExpose(c.name, name, err))
			continue
		}
		c.members[name] = m
	}
	for _, name := range listed.takesNil {
		if !containsFolded(c.namesOf(func(m member) bool { return m.method != nil }), name) {
			problems = append(problems, cannotExpose(c.name, name, errors.New("TakesNil needs a method that the class lists")))
		}
	}
	return errors.Join(problems...)
}

func (b *Binding) bindMembers(c *class) error {
	var problems []error
	for _, name := range c.memberNames() {
		var err error
		if m := c.members[name]; m.field != nil {
			err = m.field.bind(b)
		} else {
			err = m.method.bind(b)
		}
		problems = append(problems, cannotExpose(c.name, name, err))
	}
	return errors.Join(problems...)
}

func cannotExpose(owner, name string, why error) error {
	if why == nil {
		return nil
	}
	return fmt.Errorf("cannot expose %s.%s: %w", owner, name, why)
}

// classOf returns the class of pointers to t.
func (b *Binding) classOf(t reflect.Type) *class {
	if c, ok := b.byType[t]; ok && !c.isHandle {
		return c
	}
	return b.unlisted
}

// classOfObject returns the class of a pointer or a handle.
func (b *Binding) classOfObject(object value.Value) *class {
	for _, c := range b.classes {
		if c.objects.Has(object) {
			return c
		}
	}
	return b.unlisted
}
