package host

import (
	"fmt"
	"reflect"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// Func is a function of a module, or a method, whose receiver is then its first parameter.
// It is shared by workers.
type Func struct {
	quick    direct // nil unless the whole signature is flat
	class    *class // nil for a module function
	params   []*shape
	results  []*shape // without the error
	variadic bool     // the last of params is the shape of each further argument
	fallible bool     // it returns an error last

	name, label, goName string
	fn                  reflect.Value
	dynamic             DynamicFunc
	lua                 *lua.LFunction
}

// direct makes a call whose count of arguments is right; first is None if there are none. It reports
// false, having done nothing, if an argument does not fit. The first argument travels apart so
// that a method's need not be copied behind its receiver.
type direct func(c *Caller, first value.Value, rest []value.Value) (results []value.Value, ok bool, err error)

func split(args []value.Value) (first value.Value, rest []value.Value) {
	if len(args) == 0 {
		return value.None(), nil
	}
	return args[0], args[1:]
}

// receivers is the number of parameters that a modder does not count as arguments.
func (f *Func) receivers() int {
	if f.class != nil {
		return 1
	}
	return 0
}

func (f *Func) bind(b *Binding) error {
	t := f.fn.Type()
	f.variadic = t.IsVariadic()
	f.fallible = t.NumOut() > 0 && t.Out(t.NumOut()-1) == reflect.TypeFor[error]()
	for i := range t.NumIn() {
		param := t.In(i)
		if f.variadic && i == t.NumIn()-1 {
			param = param.Elem()
		}
		if err := b.vetInput(param); err != nil {
			return fmt.Errorf("parameter %d: %w", i+1-f.receivers(), err)
		}
		f.params = append(f.params, b.shapeOf(param))
	}
	for i := range t.NumOut() {
		if f.fallible && i == t.NumOut()-1 {
			break
		}
		if err := b.vetOutput(t.Out(i)); err != nil {
			return fmt.Errorf("result %d: %w", i+1, err)
		}
		f.results = append(f.results, b.shapeOf(t.Out(i)))
	}
	if f.quick = b.matchDirect(f); f.quick == nil && f.isFlat() {
		f.quick = f.callReflected
	}
	if f.lua = goFunction(f.callFromLua); f.class != nil {
		f.lua = methodFunction(f, f.name)
	}
	return nil
}

// call takes the quickest route that accepts the arguments.
func (f *Func) call(c *Caller, first value.Value, rest []value.Value) ([]value.Value, error) {
	count := len(rest) + 1
	if first.IsNone() {
		count = 0
	}
	if count != len(f.params) && (!f.variadic || count < len(f.params)-1) {
		return nil, f.wrongCount(count)
	}
	if f.quick != nil {
		if results, ok, err := f.guard(f.quick, c, first, rest); ok {
			return results, err
		}
	}
	checked, v := make([]lua.LValue, count), c.validator()
	for i := range checked {
		arg := first
		if i > 0 {
			arg = rest[i-1]
		}
		var err error
		if checked[i], err = v.check(f.params[min(i, len(f.params)-1)], arg, 0); err != nil {
			return nil, misfitOf(f.label+": argument "+strconv.Itoa(i+1-f.receivers()), err)
		}
	}
	results, _, err := f.guard(func(c *Caller, _ value.Value, _ []value.Value) ([]value.Value, bool, error) {
		results, err := f.adopt(c, c.luarCall(f, checked))
		return results, true, err
	}, c, first, nil)
	return results, err
}

// guard enters the game by route, and turns its errors and panics into errors that name f.
func (f *Func) guard(route direct, c *Caller, first value.Value, rest []value.Value) (results []value.Value, ok bool, err error) {
	returned := false
	defer func() {
		if !returned {
			results, ok, err = nil, true, crash(f.label, recover())
		}
	}()
	c.Touched = true
	if results, ok, err = route(c, first, rest); err != nil {
		results, err = nil, failure(f.label, err)
	}
	returned = true
	return results, ok, err
}

// adopt turns what f returned into Lua values.
func (f *Func) adopt(c *Caller, returned []reflect.Value) ([]value.Value, error) {
	if f.fallible && !returned[len(f.results)].IsNil() {
		return nil, returned[len(f.results)].Interface().(error)
	}
	in := c.importer()
	c.results = c.results[:0]
	for i, s := range f.results {
		v, err := in.shaped(s, returned[i], 0)
		if err != nil {
			return nil, err
		}
		c.results = append(c.results, v)
	}
	return c.results, nil
}

func (f *Func) wrongCount(count int) error {
	want, got, least, hint := len(f.params)-f.receivers(), count-f.receivers(), "", ""
	if f.variadic {
		want, least = want-1, "at least "
	}
	if f.class != nil && got == want-1 && f.params[1].class == f.class {
		hint = "; if you called it with a dot, use a colon"
	}
	return fmt.Errorf("%s takes %s%s, but got %d%s", f.label, least, words.Count(want, "argument"), got, hint)
}
