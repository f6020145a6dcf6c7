package host

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// function is a function of a module, or a method, whose receiver is then its first parameter.
// It is shared by workers.
type function struct {
	direct   *direct // nil unless that route fits
	catalog  *catalog
	index    int    // among the catalog's functions
	own      target // what it calls in the Binding that made it
	class    *class // nil for a module function, and for a method of a Dynamic
	params   []*shape
	results  []*shape // without the error
	variadic bool     // the last of params is the shape of each further argument
	fallible bool     // it returns an error last
	takesNil bool
	isFlat   bool // the reflected route fits
	// isDynamic marks a DynamicFunc, or a method of any Dynamic.
	isDynamic bool

	name, label string
	goName      string // of a pointer's method
	lua         value.Value
}

// target is a Go function in the forms that the routes need.
type target struct {
	fn  reflect.Value
	raw abi.Func
}

// target returns what f calls for this Caller.
func (c *Caller) target(f *function) *target {
	if f.catalog == c.catalog {
		return &c.targets[f.index]
	}
	return &f.own
}

func (f *function) isMethod() bool { return f.class != nil || f.catalog == nil }

// receivers is the number of parameters that a modder does not count as arguments.
func (f *function) receivers() int {
	if f.class != nil {
		return 1
	}
	return 0
}

// acceptsNil reports whether a mod may pass nil for a parameter that is a pointer or an interface.
func (f *function) acceptsNil(param int) bool { return f.takesNil && param >= f.receivers() }

func (f *function) bind(b *Binding) error {
	t := f.own.fn.Type()
	f.isDynamic = f.class == nil && t == reflect.TypeFor[DynamicFunc]()
	if !f.isDynamic {
		if err := f.bindSignature(b, t); err != nil {
			return err
		}
		f.direct, f.isFlat = newDirect(b, f), f.hasFlatSignature()
	}
	f.catalog, f.index, f.own.raw = b.catalog, len(b.functions), abi.FuncOf(f.own.fn)
	b.functions, b.targets = append(b.functions, f), append(b.targets, f.own)
	f.lua = f.newValue()
	return nil
}

func (f *function) bindSignature(b *Binding, t reflect.Type) error {
	if f.class != nil && f.class.isHandle && (t.NumIn() == 0 || t.In(0) != f.class.typ) {
		return fmt.Errorf("a method of a handle takes a %s first, but this is a %s", f.class.typ, t)
	}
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
	return nil
}

// newValue returns f as Lua sees it.
func (f *function) newValue() value.Value {
	code := f.code(false)
	if f.direct != nil && len(f.results) > 0 && f.results[0].form == formList {
		code.Lending = f.code(true)
	}
	return value.NewFunction(code, 0).Value()
}

// FunctionName returns the name by which a save knows a method or a module function of the game, or ""
// for any other value.
func (b *Binding) FunctionName(v value.Value) string {
	if fn := v.Function(); fn != nil {
		if name := vm.CodeOf(fn).Name; b.Function(name) == v {
			return name
		}
	}
	return ""
}

// DynamicName is FunctionName, but names a method as that of a Dynamic.
func (b *Binding) DynamicName(v value.Value) string {
	for _, f := range b.functions {
		if f.class != nil && f.lua == v {
			return ":" + f.name
		}
	}
	return b.FunctionName(v)
}

// Function undoes FunctionName. It returns nil for a name that the game does not have.
func (b *Binding) Function(name string) value.Value {
	if method, ok := strings.CutPrefix(name, ":"); ok {
		return b.dynamicMethod(method).lua
	}
	for _, f := range b.functions {
		if f.label == name {
			return f.lua
		}
	}
	return value.Value{}
}

// call takes the quickest route that accepts the arguments.
func (f *function) call(c *Caller, args []value.Value) (value.Value, error) {
	if len(args) != len(f.params) && (!f.variadic || len(args) < len(f.params)-1) {
		return value.None(), f.wrongCount(len(args))
	}
	if f.direct != nil && f.direct.putValues(c.frame.Base(), args) {
		if err := f.protect(func() { f.direct.plan.Call(c.target(f).raw, &c.frame) }); err != nil {
			return value.None(), err
		}
		return f.adopt(c, false)
	}
	if f.isFlat {
		if frame, ok := c.reflectedFrame(f, args); ok {
			return f.guard(c, func() []reflect.Value { return c.target(f).fn.Call(frame) })
		}
	}
	checked, v := make([]lua.LValue, len(args)), c.validator()
	for i, arg := range args {
		var err error
		checked[i], err = v.checkOuter(f.params[min(i, len(f.params)-1)], arg, f.acceptsNil(i))
		if err != nil {
			return value.None(), misfitOf(f.label+": argument "+strconv.Itoa(i+1-f.receivers()), err)
		}
	}
	return f.guard(c, func() []reflect.Value { return c.luarCall(f, checked) })
}

// guard enters the game by route, and turns what that returns into a result. Its errors and panics
// become errors that name f.
func (f *function) guard(c *Caller, route func() []reflect.Value) (result value.Value, err error) {
	var returned []reflect.Value
	if err := f.protect(func() { returned = route() }); err != nil {
		return value.None(), err
	}
	if f.fallible && !returned[len(f.results)].IsNil() {
		return value.None(), f.failed(returned[len(f.results)].Interface().(error))
	}
	in, t := c.importer(), c.Thread
	t.Results = t.Results[:0]
	for i, s := range f.results {
		v, err := in.shaped(s, returned[i], 0)
		if err != nil {
			return value.None(), failure(f.label, err)
		}
		t.Results = append(t.Results, v)
	}
	return t.Return(t.Results...), nil
}

// protect runs the game's code, and returns its panic as an error.
func (f *function) protect(run func()) (err error) {
	returned := false
	defer func() {
		if !returned {
			err = crash(f.label, recover())
		}
	}()
	run()
	returned = true
	return nil
}

// failed names f in an error that it returned, whose method Error is the game's code too.
func (f *function) failed(err error) error {
	if crashed := f.protect(func() { err = failure(f.label, err) }); crashed != nil {
		return crashed
	}
	return err
}

func (f *function) wrongCount(count int) error {
	want, got, least, hint := len(f.params)-f.receivers(), count-f.receivers(), "", ""
	if f.variadic {
		want, least = want-1, "at least "
	}
	if f.class != nil && got == want-1 && f.params[1].class == f.class {
		hint = "; if you called it with a dot, use a colon"
	}
	return fmt.Errorf("%s takes %s%s, but got %d%s", f.label, least, words.Count(want, "argument"), got, hint)
}
