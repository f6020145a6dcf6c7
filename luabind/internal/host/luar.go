package host

import (
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"
	luar "layeh.com/gopher-luar"
)

// bridge is the private Lua state in which gopher-luar works. No script runs in it, and none of
// its values leaves this file.
type bridge struct {
	L          *lua.LState
	functions  map[*function]lua.LValue
	converters map[reflect.Type]lua.LValue
	readers    map[*class]*lua.LTable
}

// sealed carries a Go value past luar, which would round it or drop its type.
type sealed struct{ value reflect.Value }

func newBridge(b *Binding) *bridge {
	L := lua.NewState(lua.Options{
		SkipOpenLibs: true, CallStackSize: 4,
		RegistrySize: 256, RegistryGrowStep: maxArgumentValues / 16, RegistryMaxSize: 2 * maxArgumentValues,
	})
	config := luar.GetConfig(L)
	config.FieldNames = func(t reflect.Type, f reflect.StructField) []string {
		return b.classOf(t).namesOf(func(m member) bool { return m.field != nil && slices.Equal(m.field.index, f.Index) })
	}
	config.MethodNames = func(t reflect.Type, method reflect.Method) []string {
		if t.Kind() != reflect.Pointer {
			return nil
		}
		return b.classOf(t.Elem()).namesOf(func(m member) bool { return m.method != nil && m.method.goName == method.Name })
	}
	return &bridge{L, map[*function]lua.LValue{}, map[reflect.Type]lua.LValue{}, map[*class]*lua.LTable{}}
}

// newLuarTable returns a table for a validator to fill.
func newLuarTable() *lua.LTable { return &lua.LTable{Metatable: lua.LNil} }

func (c *class) namesOf(is func(member) bool) []string {
	return slices.DeleteFunc(c.memberNames(), func(name string) bool { return !is(c.members[name]) })
}

// takeBridge lends the bridge out until it is stored again. So a call from inside the game gets
// another, and one that a panic left in disorder is dropped.
func (c *Caller) takeBridge() *bridge {
	b := c.bridge
	c.bridge = nil
	if b == nil {
		b = newBridge(c.binding)
	}
	return b
}

// luarCall calls f with arguments from a validator, and returns all of its results.
func (c *Caller) luarCall(f *function, args []lua.LValue) []reflect.Value {
	b := c.takeBridge()
	t := f.own.fn.Type()
	returned := make([]reflect.Value, t.NumOut())
	b.call(b.function(f, c.target(f).fn), args...)
	for i := range returned {
		returned[i] = unwrap(b.L.Get(i+1), t.Out(i))
	}
	c.bridge = b
	return returned
}

// luarField reads a slice, array, map or struct that is declared in the object's own struct.
func (c *Caller) luarField(f *field, pointer any) reflect.Value {
	b := c.takeBridge()
	// The metatable of T reads through a pointer too. That of *T would copy the whole struct,
	// and so race with the game's other fields.
	if b.readers[f.class] == nil {
		b.readers[f.class] = luar.MT(b.L, reflect.Zero(f.class.typ).Interface()).LTable
	}
	v := b.L.GetField(&lua.LUserData{Value: pointer, Metatable: b.readers[f.class]}, f.name)
	c.bridge = b
	return reflect.Indirect(unwrap(v, f.typ))
}

// luarConvert turns what a validator accepted into a t.
func (c *Caller) luarConvert(v lua.LValue, t reflect.Type) reflect.Value {
	b := c.takeBridge()
	if b.converters[t] == nil {
		b.converters[t] = b.sealing([]reflect.Type{t}, 1, false, func(args []reflect.Value) []reflect.Value { return args })
	}
	b.call(b.converters[t], v)
	c.bridge = b
	return unwrap(b.L.Get(1), t)
}

// call leaves the results alone on the stack.
func (b *bridge) call(fn lua.LValue, args ...lua.LValue) {
	b.L.SetTop(0)
	b.L.Push(fn)
	for _, arg := range args {
		b.L.Push(arg)
	}
	b.L.Call(len(args), lua.MultRet)
}

func (b *bridge) function(f *function, fn reflect.Value) lua.LValue {
	if known, ok := b.functions[f]; ok {
		return known
	}
	switch t := fn.Type(); {
	case f.fallible || slices.ContainsFunc(f.results, (*shape).lostInLuar):
		params, call := make([]reflect.Type, t.NumIn()), fn.Call
		for i := range params {
			params[i] = t.In(i)
		}
		if f.variadic {
			call = fn.CallSlice
		}
		b.functions[f] = b.sealing(params, t.NumOut(), f.variadic, call)
	case f.goName != "":
		b.functions[f] = b.L.GetField(luar.New(b.L, reflect.New(f.class.typ).Interface()), f.name)
	default:
		b.functions[f] = luar.New(b.L, fn.Interface())
	}
	return b.functions[f]
}

// lostInLuar reports whether a result may not be recovered from what luar makes of it.
func (s *shape) lostInLuar() bool {
	return s.form == formInterface || s.form == formDuration || s.form == formHandle || (s.form == formInt || s.form == formUint) && s.typ.Bits() == 64
}

// sealing wraps call as a luar function whose results are sealed.
func (b *bridge) sealing(params []reflect.Type, results int, variadic bool, call func([]reflect.Value) []reflect.Value) lua.LValue {
	t := reflect.FuncOf(params, slices.Repeat([]reflect.Type{reflect.TypeFor[sealed]()}, results), variadic)
	return luar.New(b.L, reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		returned := call(args)
		for i, v := range returned {
			returned[i] = reflect.ValueOf(sealed{v})
		}
		return returned
	}).Interface())
}

// unwrap recovers the Go value of type t that luar turned into v.
func unwrap(v lua.LValue, t reflect.Type) reflect.Value {
	switch v := v.(type) {
	case *lua.LNilType:
		return reflect.Zero(t)
	case *lua.LUserData:
		if s, ok := v.Value.(sealed); ok {
			return s.value
		}
		return reflect.ValueOf(v.Value)
	}
	return reflect.ValueOf(v).Convert(t)
}
