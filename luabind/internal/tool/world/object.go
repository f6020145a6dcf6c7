package world

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// object is a table of the world as the mod sees it: a host.Dynamic.
type object struct {
	world *World
	table *lua.LTable
}

// objectOf gives one table one object.
func (w *World) objectOf(t *lua.LTable) value.Value {
	if w.objects[t] == nil {
		w.objects[t] = &object{w, t}
	}
	return host.ObjectOf(w.objects[t])
}

func (*object) TypeName() string { return "object" }

func (o *object) Get(name string) (v value.Value, isMethod bool, err error) {
	defer o.world.enter()()
	member := luahost.Member(o.table, name)
	if member.Type() == lua.LTFunction {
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
	if failure := o.world.script.VM.Store(o.table, lua.LString(name), exported); failure != nil {
		return failure
	}
	return nil
}

func (o *object) Call(name string, args []value.Value) ([]value.Value, error) {
	defer o.world.enter()()
	method := luahost.Member(o.table, name)
	if method.Type() != lua.LTFunction {
		return nil, fmt.Errorf("the world's object has no method %q", name)
	}
	return o.world.callWith(method, []lua.LValue{o.table}, args)
}

// Import copies data. What host returned, and any table with functions, becomes an object.
func (w *World) Import(v lua.LValue) (value.Value, error) {
	copied, err := w.copyAcross(v, func(v lua.LValue) lua.LValue {
		t, ok := v.(*lua.LTable)
		if !ok || w.objects[t] == nil && !luahost.HasMethods(t) {
			return nil
		}
		w.callable = w.callable || w.objects[t] == nil
		return w.objectOf(t).Lua()
	})
	return value.FromLua(copied), err
}

// Export copies data, and gives the world its own table for an object.
func (w *World) Export(v value.Value) (lua.LValue, error) {
	return w.copyAcross(v.Lua(), func(v lua.LValue) lua.LValue {
		if hosted, ok := v.(value.HostObject); ok {
			if o, ok := hosted.GoValue().(*object); ok {
				return o.table
			}
		}
		return nil
	})
}

func (w *World) copyAcross(v lua.LValue, replace func(lua.LValue) lua.LValue) (lua.LValue, error) {
	if value.KindOf(v) < value.KindTable {
		return v, nil
	}
	if w.depth == 0 && w.Program != nil { // a request's argument, before its service is called
		defer w.enter()()
	}
	copied, err := luahost.Copier{VM: w.script.VM, Replace: func(v lua.LValue) (lua.LValue, error) {
		if value.KindOf(v) == value.KindOther {
			return nil, fmt.Errorf("a value of the type %s cannot pass between the game and a mod; pass data or an object", sandbox.TypeName(v))
		}
		return replace(v), nil
	}}.Copy(v)
	if err != nil {
		return lua.LNil, err
	}
	return copied, nil
}
