package host

import (
	"reflect"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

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

// ObjectOf is Binding.Import for a Dynamic, which needs no Binding.
func ObjectOf(d Dynamic) value.Value {
	return value.ClassOf(reflect.TypeOf(d), "").Wrap(reflect.ValueOf(d).UnsafePointer())
}

func isDynamic(class *value.Class) bool { return class.Name == "" }

// dynamicOf returns nil for any other value.
func dynamicOf(v value.Value) Dynamic {
	if class := v.Class(); class == nil || !isDynamic(class) {
		return nil
	}
	return v.GoValue().(Dynamic)
}

func (b *Binding) getDynamic(d Dynamic, name string) (v value.Value, method *function, err error) {
	v, isMethod, err := d.Get(name)
	if isMethod && err == nil {
		method = b.dynamicMethod(name)
	}
	return v, method, err
}

// dynamicMethod returns the method of that name of any Dynamic.
func (b *Binding) dynamicMethod(name string) *function {
	known, ok := b.dynamicMethods.Load(name)
	if !ok {
		f := &function{name: strings.Clone(name), label: ":" + name, isDynamic: true}
		f.lua = f.newValue()
		known, _ = b.dynamicMethods.LoadOrStore(f.name, f)
	}
	return known.(*function)
}

func (c *Caller) callDynamic(f *function, object value.Value, args []value.Value) (value.Value, error) {
	var kept, results []value.Value
	for _, arg := range args {
		kept = append(kept, arg.Keep())
	}
	var err error
	if !f.isMethod() {
		results, err = c.target(f).fn.Interface().(DynamicFunc)(kept)
	} else if d := dynamicOf(object); d != nil {
		results, err = d.Call(f.name, kept)
	} else {
		err = needsColon(f.name)
	}
	return c.Thread.Return(results...), err
}
