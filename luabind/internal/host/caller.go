package host

import (
	"fmt"
	"reflect"

	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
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
	// call only, and may be borrowed.
	Asked(op Op, object value.Value, name string, args []value.Value)
	// Crossed reports one crossing. For a module function, object is nil and name is
	// "module.function". isMethod marks an OpGet that found a method. An OpGet of a field has one
	// result. results is like args.
	Crossed(op Op, object value.Value, name string, results []value.Value, isMethod bool, err error)
}

// Caller is one thread's way to the game: its vm.Host. The game may use it again from inside a call.
type Caller struct {
	// Thread is charged for calls, copies and long strings.
	Thread *vm.Thread

	catalog *catalog
	targets []target
	binding *Binding
	tap     Tap
	frame   abi.Frame
	running *link // the direct call in progress, or nil
	// untapped is catalog, or nil while there is a Tap, so that a link has one thing to check.
	untapped *catalog
	frames   map[*function][]reflect.Value
	bridge   *bridge
	// receiver spares Member an allocation. Every route has read its arguments before the game runs.
	receiver [1]value.Value
}

// NewCaller gives t a Caller for the objects and functions of b.
func NewCaller(b *Binding, t *vm.Thread) *Caller {
	c := &Caller{Thread: t, catalog: b.catalog, untapped: b.catalog, targets: b.targets, binding: b}
	t.Host = c
	return c
}

// SetTap has tap told of every crossing from now on. It may be nil.
func (c *Caller) SetTap(tap Tap) {
	c.tap, c.Thread.Observed, c.untapped = tap, tap != nil, c.catalog
	if tap != nil {
		c.untapped = nil
	}
}

func callerOf(t *vm.Thread) *Caller {
	c, ok := t.Host.(*Caller)
	if !ok {
		raiseUnreachable(t)
	}
	return c
}

func raiseUnreachable(t *vm.Thread) { t.Raisef("the game cannot be reached from here") }

// Index is object[key].
func (c *Caller) Index(t *vm.Thread, object, key value.Value) value.Value {
	v, _, err := c.get(object, memberName(t, object, key))
	t.RaiseIf(err)
	return v
}

// SetIndex is object[key] = v.
func (c *Caller) SetIndex(t *vm.Thread, object, key, v value.Value) {
	name := memberName(t, object, key)
	if t.ReadOnly {
		t.Raisef("a condition cannot write %s of the %s; do that in an action", value.Describe(key), object.TypeName())
	}
	t.RaiseIf(c.set(object, name, v))
}

func memberName(t *vm.Thread, object, key value.Value) string {
	name, ok := key.Text()
	if !ok {
		t.Raisef("the members of %s have names, so %s is not one", object.TypeName(), value.Describe(key))
	}
	t.ChargeText(key)
	return name
}

// Member returns a field of the object, or the first result of a method without arguments. The value
// may be borrowed. It raises nothing itself.
func (c *Caller) Member(object value.Value, name string) (value.Value, error) {
	if !object.IsHost() {
		return value.Value{}, fmt.Errorf("cannot read the member %q: this agent has no object of the game", name)
	}
	v, method, err := c.get(object, name)
	if err != nil || method == nil {
		return v, err
	}
	c.Thread.Tick(vm.HostCallTicks)
	if err := charge(c.Thread, callSteps, 0); err != nil {
		return value.Value{}, err
	}
	c.receiver[0] = object
	result, err := c.call(method, c.receiver[:])
	return c.Thread.First(result), err
}

// The methods below are the crossings.

// get reads a field, or looks a method up and returns it in both forms.
func (c *Caller) get(object value.Value, name string) (v value.Value, method *function, err error) {
	if c.tap != nil {
		c.tap.Asked(OpGet, object, name, nil)
	}
	if d := dynamicOf(object); d != nil {
		v, method, err = c.binding.getDynamic(d, name)
	} else {
		v, method, err = c.getListed(object, name)
	}
	if method != nil {
		v = method.lua
	} else {
		c.Thread.Volatile = true
	}
	if c.tap != nil {
		var results []value.Value
		if err == nil && method == nil {
			results = []value.Value{v}
		}
		c.tap.Crossed(OpGet, object, name, results, method != nil, err)
	}
	return v, method, err
}

func (c *Caller) getListed(object value.Value, name string) (v value.Value, method *function, err error) {
	class := c.binding.classOfObject(object)
	m := class.members[name]
	if m.field != nil {
		v, err = m.field.get(c, object)
	} else if m.method == nil {
		err = class.unknown(name)
	}
	return v, m.method, err
}

func (c *Caller) set(object value.Value, name string, v value.Value) (err error) {
	if c.tap != nil {
		c.tap.Asked(OpSet, object, name, []value.Value{v})
	}
	class := c.binding.classOfObject(object)
	if d := dynamicOf(object); d != nil {
		err = d.Set(name, v.Keep())
	} else if m, ok := class.members[name]; !ok {
		err = class.unknown(name)
	} else if m.field == nil || !m.field.writable {
		err = fmt.Errorf("%s.%s is read-only; keep your own state in bb or c.mem", class.name, name)
	} else {
		err = m.field.set(c, object, v)
	}
	c.Thread.Volatile = true
	if c.tap != nil {
		c.tap.Crossed(OpSet, object, name, nil, false, err)
	}
	return err
}

// call returns what a vm.Native would. The first of a method's arguments is its object.
func (c *Caller) call(f *function, args []value.Value) (result value.Value, err error) {
	object, name, rest := value.Value{}, f.label, args
	if f.isMethod() {
		if len(args) == 0 || !args[0].IsHost() {
			return value.None(), needsColon(f.name)
		}
		object, name, rest = args[0], f.name, args[1:]
	}
	if c.tap != nil {
		c.tap.Asked(OpCall, object, name, rest)
	}
	switch {
	case f.isDynamic:
		result, err = c.callDynamic(f, object, rest)
	case f.class != nil && !f.class.objects.Has(object):
		err = needsColon(name)
	default:
		result, err = f.call(c, args)
	}
	c.Thread.Volatile = true
	if err != nil {
		result = value.None()
	}
	if c.tap != nil {
		c.tap.Crossed(OpCall, object, name, c.Thread.All(result), false, err)
	}
	return result, err
}

func (c *class) unknown(name string) error {
	quoted := value.Describe(value.String(name))
	if len(c.members) == 0 {
		return fmt.Errorf("this %s has no member %s; the game shows none of its members to mods", c.name, quoted)
	}
	return fmt.Errorf("%s has no member %s%s", c.name, quoted, suggest.Hint(name, c.memberNames()))
}

func needsColon(name string) error {
	return fmt.Errorf("%s is a method; call it with a colon, as object:%[1]s(...)", name)
}
