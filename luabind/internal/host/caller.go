package host

import (
	"fmt"
	"hash/maphash"
	"reflect"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Op is a kind of crossing to the game.
type Op uint8

// The crossings.
const (
	OpGet Op = iota
	OpSet
	OpCall
)

// Tap is told of every crossing, in the order in which the same script would call a Dynamic.
type Tap interface {
	// Asked comes before a crossing, with what the script hands over. args is valid during the
	// call only.
	Asked(op Op, object value.Value, name string, args []value.Value)
	// Crossed reports one crossing. For a module function, object is nil and name is
	// "module.function". isMethod marks an OpGet that found a method. An OpGet of a field has one
	// result. results is valid during the call only.
	Crossed(op Op, object value.Value, name string, results []value.Value, isMethod bool, err error)
}

// Dynamic is a host object whose members are not Go's. It must be a pointer. Its errors reach the
// script as they are.
type Dynamic interface {
	TypeName() string
	Get(name string) (v value.Value, isMethod bool, err error)
	Set(name string, v value.Value) error
	// Call is given the arguments that follow the object.
	Call(name string, args []value.Value) ([]value.Value, error)
}

// DynamicFunc is a Module entry that takes and returns Lua values as they are.
type DynamicFunc func(args []value.Value) ([]value.Value, error)

// Caller is one worker's way to the game. A VM's Hooks must provide it, with a method
// Caller() *Caller. The game may use the same Caller again from inside a call.
type Caller struct {
	// Touched is set by every access to the game, and never cleared here.
	Touched bool
	// ReadOnly makes writing a field an error.
	ReadOnly bool
	// Tap is nil, or is told of every crossing.
	Tap Tap
	// VM is charged for copies and long strings, unless it is nil. The interpreter sets it to its
	// own at each crossing; set it before compiled leaves run.
	VM *sandbox.VM

	binding *Binding
	results []value.Value
	args    []value.Value
	frames  map[*Func][]reflect.Value
	bridge  *bridge
	recent  cache

	dynamicMethods map[string]*lua.LFunction // so that each equals itself, as one of Go does
}

// NewCaller returns a Caller for the objects and functions of b.
func NewCaller(b *Binding) *Caller {
	return &Caller{
		binding: b,
		results: make([]value.Value, 0, 4),
		frames:  map[*Func][]reflect.Value{},
		recent:  cache{seed: maphash.MakeSeed()},

		dynamicMethods: map[string]*lua.LFunction{},
	}
}

// Member returns a field of the object, or the first result of a method without arguments.
func (c *Caller) Member(self value.Value, name string) (value.Value, error) {
	var (
		v        value.Value
		method   *Func
		isMethod bool
		err      error
	)
	switch o := self.Boxed().(type) {
	case object:
		m := o.class.members[name]
		v, err = c.getGo(o, m, name)
		method, isMethod = m.method, m.method != nil
	case dynamicObject:
		v, isMethod, err = c.getDynamic(o, name)
	default:
		err = fmt.Errorf("cannot read the member %q: this agent has no object of the game", name)
	}
	if err != nil || !isMethod {
		return v, err
	}
	results, err := c.callMethod(method, self, name, nil)
	if len(results) == 0 {
		return value.Value{}, err
	}
	return results[0], err
}

// The methods below are the crossings.

// getGo reads the member m, which is empty if the class does not list name. A method reads as nil.
func (c *Caller) getGo(o object, m member, name string) (v value.Value, err error) {
	if c.Tap != nil {
		c.Tap.Asked(OpGet, value.FromLua(o), name, nil)
	}
	if m.field != nil {
		v, err = m.field.get(c, o.pointer)
	} else if m.method == nil {
		err = o.class.unknown(name)
	}
	if c.Touched = true; c.Tap != nil {
		c.tapGet(o, name, v, m.method != nil, err)
	}
	return v, err
}

func (c *Caller) getDynamic(d dynamicObject, name string) (v value.Value, isMethod bool, err error) {
	if c.Tap != nil {
		c.Tap.Asked(OpGet, value.FromLua(d), name, nil)
	}
	v, isMethod, err = d.Get(name)
	if c.Touched = true; c.Tap != nil {
		c.tapGet(d, name, v, isMethod, err)
	}
	return v, isMethod, err
}

func (c *Caller) tapGet(self sandbox.Object, name string, v value.Value, isMethod bool, err error) {
	var results []value.Value
	if err == nil && !isMethod {
		results = []value.Value{v}
	}
	c.Tap.Crossed(OpGet, value.FromLua(self), name, results, isMethod, err)
}

func (c *Caller) set(self value.Value, name string, v value.Value) (err error) {
	if c.Tap != nil {
		c.Tap.Asked(OpSet, self, name, []value.Value{v})
	}
	if o, ok := goObject(self); !ok {
		err = self.Boxed().(dynamicObject).Set(name, v)
	} else if m, ok := o.class.members[name]; !ok {
		err = o.class.unknown(name)
	} else if m.field == nil || !m.field.writable {
		err = fmt.Errorf("%s.%s is read-only; keep your own state in bb or c.mem", o.class.name, name)
	} else {
		err = m.field.set(c, o.pointer, v)
	}
	c.crossed(OpSet, self, name, nil, err)
	return err
}

// callMethod calls a method that was looked up before; it is nil if that was on a Dynamic.
func (c *Caller) callMethod(method *Func, self value.Value, name string, args []value.Value) (results []value.Value, err error) {
	if c.Tap != nil {
		c.Tap.Asked(OpCall, self, name, args)
	}
	if d, ok := self.Boxed().(dynamicObject); ok && method == nil {
		results, err = d.Call(name, append([]value.Value(nil), args...))
	} else if o, _ := goObject(self); method == nil || o.class != method.class {
		err = needsColon(name)
	} else {
		results, err = method.call(c, self, args)
	}
	c.crossed(OpCall, self, name, results, err)
	return results, err
}

func (c *Caller) callFunction(f *Func, args []value.Value) (results []value.Value, err error) {
	if c.Tap != nil {
		c.Tap.Asked(OpCall, value.Value{}, f.label, args)
	}
	if f.dynamic != nil {
		results, err = f.dynamic(append([]value.Value(nil), args...))
	} else {
		first, rest := split(args)
		results, err = f.call(c, first, rest)
	}
	c.crossed(OpCall, value.Value{}, f.label, results, err)
	return results, err
}

func (c *Caller) crossed(op Op, self value.Value, name string, results []value.Value, err error) {
	c.Touched = true
	if c.Tap != nil {
		c.Tap.Crossed(op, self, name, results, false, err)
	}
}

func (c *class) unknown(name string) error {
	quoted := value.Describe(value.String(name).Lua())
	if len(c.members) == 0 {
		return fmt.Errorf("this %s has no member %s; the game shows none of its members to mods", c.name, quoted)
	}
	return fmt.Errorf("%s has no member %s%s", c.name, quoted, suggest.Hint(name, c.memberNames()))
}

func needsColon(name string) error {
	return fmt.Errorf("%s is a method; call it with a colon, as object:%[1]s(...)", name)
}
