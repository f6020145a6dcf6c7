package host

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// Class lists what mods may see of one Go type. Its methods return changed copies.
type Class struct {
	typ                         reflect.Type
	name                        string
	members, writable, takesNil []string

	isHandle, zeroIsNil bool
	functions           Module // the methods of a handle
}

// Expose lists fields and methods of *T. Lua sees each under the spelling given here, which must
// match the Go name but for case and underscores.
func Expose[T any](members ...string) Class {
	typ := reflect.TypeFor[T]()
	name, _, _ := strings.Cut(typ.Name(), "[")
	return Class{typ: typ, name: name, members: slices.Clone(members)}
}

// Writable lets mods assign the given fields, and lists those that were not listed yet.
func (c Class) Writable(fields ...string) Class {
	c.members = slices.Clone(c.members)
	c.writable = slices.Concat(c.writable, fields)
	for _, name := range fields {
		if !containsFolded(c.members, name) {
			c.members = append(c.members, name)
		}
	}
	return c
}

// TakesNil lets mods pass nil for each pointer and interface among the parameters of the given methods.
func (c Class) TakesNil(methods ...string) Class {
	c.takesNil = slices.Concat(c.takesNil, methods)
	return c
}

// Named sets the name that errors and editor definitions use. The default is T's name.
func (c Class) Named(name string) Class {
	c.name = name
	return c
}

// class is a Class with its members resolved.
type class struct {
	name    string
	typ     reflect.Type
	members map[string]member
	objects *value.Class

	isHandle, zeroIsNil bool
}

// member is either a field or a method.
type member struct {
	field  *field
	method *function
}

func (c *class) memberNames() []string { return slices.Sorted(maps.Keys(c.members)) }

// check tells why the type as a whole cannot be exposed.
func (c Class) check() error {
	switch {
	case c.typ == nil:
		return errors.New("a Class is empty; make it with Expose")
	case c.isHandle && whyNoHandle(c.typ) != "":
		return fmt.Errorf("cannot expose %s as a handle: %s", c.typ, whyNoHandle(c.typ))
	case c.zeroIsNil && !c.isHandle:
		return fmt.Errorf("cannot expose %s with ZeroIsNil, which is for handles; a nil pointer is nil already", c.typ)
	case c.typ.Kind() == reflect.Pointer:
		return fmt.Errorf("cannot expose %s; write Expose[%s], without the star", c.typ, c.typ.Elem())
	case c.typ.Kind() == reflect.Interface:
		return fmt.Errorf("cannot expose the interface %s; expose each type that implements it", c.typ)
	case isLuaType(reflect.PointerTo(c.typ)):
		return fmt.Errorf("cannot expose %s: %w", c.typ, errLuaType)
	case embedsItself(c.typ, nil):
		return fmt.Errorf("cannot expose %s: %w", c.typ, errEmbedsItself)
	case !isLuaName(c.name):
		return fmt.Errorf("cannot expose %s as %q; give it a name of letters, digits and underscores with Named", c.typ, c.name)
	}
	return nil
}

// resolve finds the Go field or method that a listed name stands for. Its types are bound later,
// when every class is known.
func (c *class) resolve(listed Class, name string) (member, error) {
	writable := containsFolded(listed.writable, name)
	if !isLuaName(name) {
		return member{}, errors.New("that is no Lua name; use letters, digits and underscores, and end a keyword with an underscore")
	}
	if c.isHandle {
		if writable {
			return member{}, errors.New("a handle has no fields; give it a method that sets the value")
		}
		fn, takesNil, err := functionOf(listed.functions[name])
		return c.newMethod(name, "", fn, takesNil || containsFolded(listed.takesNil, name)), err
	}
	goName, err := c.goName(name)
	if err != nil {
		return member{}, err
	}
	if method, ok := reflect.PointerTo(c.typ).MethodByName(goName); ok {
		if writable {
			return member{}, errors.New("a method cannot be Writable; list it in Expose only")
		}
		return c.newMethod(name, goName, method.Func, containsFolded(listed.takesNil, name)), nil
	}
	found, _ := c.typ.FieldByName(goName)
	f := newField(name, found)
	f.class, f.label, f.writable = c, c.name+"."+name, writable
	return member{field: f}, nil
}

func (c *class) newMethod(name, goName string, fn reflect.Value, takesNil bool) member {
	return member{method: &function{name: name, label: c.name + ":" + name, goName: goName, class: c, own: target{fn: fn}, takesNil: takesNil}}
}

func (c *class) goName(name string) (string, error) {
	var all, matches []string
	for pointer, i := reflect.PointerTo(c.typ), 0; i < pointer.NumMethod(); i++ {
		all = append(all, pointer.Method(i).Name)
	}
	if c.typ.Kind() == reflect.Struct {
		for _, f := range reflect.VisibleFields(c.typ) {
			if f.IsExported() && !slices.Contains(all, f.Name) {
				all = append(all, f.Name)
			}
		}
	}
	for _, candidate := range all {
		if candidate == name {
			return name, nil
		}
		if fold(candidate) == fold(name) {
			matches = append(matches, candidate)
		}
	}
	switch len(matches) {
	case 0:
		return "", fmt.Errorf("%s has no such exported field or method%s", c.typ, suggest.Hint(fold(name), all))
	case 1:
		return matches[0], nil
	}
	return "", fmt.Errorf("it could be %s; spell it exactly as Go does", strings.Join(matches, " or "))
}

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func containsFolded(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return fold(other) == fold(name) })
}

func isLuaName(name string) bool { return value.IsShortWord(name) && words.IsName(name) }
