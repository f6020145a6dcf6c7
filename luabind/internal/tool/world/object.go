package world

import (
	"fmt"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// object is a table of the world as the mod sees it: a host.Dynamic.
type object struct {
	world *World
	table *value.Table
}

// objectOf gives one table one object.
func (w *World) objectOf(t *value.Table) value.Value {
	if w.objects[t] == nil {
		w.objects[t] = &object{w, t}
	}
	return host.ObjectOf(w.objects[t])
}

func (*object) TypeName() string { return "object" }

func (o *object) Get(name string) (v value.Value, isMethod bool, err error) {
	defer o.world.enter()()
	member := luahost.Member(o.table, name)
	if member.IsFunction() {
		return v, true, nil
	}
	v, err = o.world.Import(member)
	return v, false, err
}

func (o *object) Set(name string, v value.Value) error {
	defer o.world.enter()()
	exported, err := o.world.Export(v)
	if err != nil {
		return err
	}
	thread := o.world.script.Thread
	if failure := thread.Try(func() { thread.RawSet(o.table, value.String(name), exported) }); failure != nil {
		return failure
	}
	return nil
}

func (o *object) Call(name string, args []value.Value) ([]value.Value, error) {
	defer o.world.enter()()
	method := luahost.Member(o.table, name)
	if !method.IsFunction() {
		return nil, fmt.Errorf("the world's object has no method %q", name)
	}
	return o.world.callWith(method, []value.Value{o.table.Value()}, args)
}

// Import copies data. What host returned, and any table with functions, becomes an object.
func (w *World) Import(v value.Value) (value.Value, error) {
	return w.copyAcross(v, func(v value.Value) (value.Value, bool) {
		t, ok := v.Table()
		if !ok || w.objects[t] == nil && !luahost.HasMethods(t) {
			return v, false
		}
		w.callable = w.callable || w.objects[t] == nil
		return w.objectOf(t), true
	})
}

// Export copies data, and gives the world its own table for an object.
func (w *World) Export(v value.Value) (value.Value, error) {
	return w.copyAcross(v, func(v value.Value) (value.Value, bool) {
		if o, ok := v.GoValue().(*object); ok {
			return o.table.Value(), true
		}
		return v, false
	})
}

// copyAcross leaves metatables behind, since their functions belong to the side that made them.
func (w *World) copyAcross(v value.Value, replace func(value.Value) (value.Value, bool)) (value.Value, error) {
	if v.Kind() < value.KindTable {
		return v.Keep(), nil
	}
	if w.depth == 0 && w.Program != nil { // a request's argument, before its service is called
		defer w.enter()()
	}
	var refused error
	var withMetatable []value.Value
	copier := vm.Copier{Literal: true, Replace: func(v value.Value) (value.Value, bool) {
		if v.Kind() >= value.KindFunction {
			refused = fmt.Errorf("a value of the type %s cannot pass between the game and a mod; pass data or an object", v.TypeName())
		}
		other, replaced := replace(v)
		if !replaced && v.IsTable() && v.AsTable().Metatable() != nil {
			withMetatable = append(withMetatable, v)
		}
		return other, replaced
	}}
	copied := copier.Copy(v)
	for _, original := range withMetatable {
		copier.Copy(original).AsTable().SetMetatable(nil)
	}
	if failure := w.script.Thread.Try(func() { w.script.Thread.Allocate(copier.Bytes()) }); failure != nil {
		return value.Value{}, failure
	}
	if refused != nil {
		return value.Value{}, refused
	}
	return copied, nil
}
