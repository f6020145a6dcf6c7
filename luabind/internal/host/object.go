package host

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// object is a pointer of the game, never nil, as Lua sees it. Equal pointers make equal objects.
type object struct {
	pointer any
	class   *class
}

func goObject(v value.Value) (object, bool) {
	o, ok := v.Boxed().(object)
	return o, ok
}

func (o object) String() string     { return o.class.name }
func (object) Type() lua.LValueType { return lua.LTUserData }
func (o object) TypeName() string   { return o.class.name }
func (o object) GoValue() any       { return o.pointer }

func (o object) Index(L *lua.LState, key lua.LValue) lua.LValue {
	c := callerOf(L)
	name := memberName(L, o.class.name, key)
	m := o.class.members[name]
	v, err := c.getGo(o, m, name)
	raiseIf(L, err)
	if m.method != nil {
		return m.method.lua
	}
	return v.Lua()
}

func (o object) SetIndex(L *lua.LState, key, v lua.LValue) { assign(L, o, key, v) }

// dynamicObject is a Dynamic as Lua sees it.
type dynamicObject struct{ Dynamic }

func (d dynamicObject) String() string     { return d.TypeName() }
func (dynamicObject) Type() lua.LValueType { return lua.LTUserData }
func (d dynamicObject) GoValue() any       { return d.Dynamic }

func (d dynamicObject) Index(L *lua.LState, key lua.LValue) lua.LValue {
	c := callerOf(L)
	name := memberName(L, d.TypeName(), key)
	v, isMethod, err := c.getDynamic(d, name)
	raiseIf(L, err)
	if isMethod {
		if c.dynamicMethods[name] == nil {
			c.dynamicMethods[name] = methodFunction(nil, name)
		}
		return c.dynamicMethods[name]
	}
	return v.Lua()
}

func (d dynamicObject) SetIndex(L *lua.LState, key, v lua.LValue) { assign(L, d, key, v) }

func assign(L *lua.LState, self sandbox.Object, key, v lua.LValue) {
	c := callerOf(L)
	name := memberName(L, self.TypeName(), key)
	if c.ReadOnly {
		sandbox.Raisef(L, "a condition cannot write %s of the %s; do that in an action", value.Describe(key), self.TypeName())
	}
	raiseIf(L, c.set(c.recent.fromLua(self), name, c.recent.fromLua(v)))
}

func memberName(L *lua.LState, typeName string, key lua.LValue) string {
	name, ok := key.(lua.LString)
	if !ok {
		sandbox.Raisef(L, "the members of %s have names, so %s is not one", typeName, value.Describe(key))
	}
	return string(name)
}

// methodFunction is what looking a method up gives. method is nil for that of a Dynamic.
func methodFunction(method *Func, name string) *lua.LFunction {
	return goFunction(func(L *lua.LState) int {
		c := callerOf(L)
		args := c.arguments(L)
		if len(args) == 0 || args[0].Kind() != value.KindHost {
			sandbox.Raise(L, needsColon(name))
		}
		results, err := c.callMethod(method, args[0], name, args[1:])
		return reply(L, results, err)
	})
}

func (f *Func) callFromLua(L *lua.LState) int {
	c := callerOf(L)
	results, err := c.callFunction(f, c.arguments(L))
	return reply(L, results, err)
}

// goFunction makes a function that belongs to no Lua state.
func goFunction(fn lua.LGFunction) *lua.LFunction { return &lua.LFunction{IsG: true, GFunction: fn} }

func callerOf(L *lua.LState) *Caller {
	vm := sandbox.From(L)
	if hooks, ok := vm.Hooks.(interface{ Caller() *Caller }); ok {
		if c := hooks.Caller(); c != nil {
			c.VM = vm
			return c
		}
	}
	sandbox.Raisef(L, "the game cannot be reached from here")
	return nil
}

// arguments returns the arguments on L's stack. They are valid until the game is entered.
func (c *Caller) arguments(L *lua.LState) []value.Value {
	clear(c.args)
	c.args = c.args[:0]
	for i := range L.GetTop() {
		c.args = append(c.args, c.recent.fromLua(L.Get(i+1)))
	}
	return c.args
}

func reply(L *lua.LState, results []value.Value, err error) int {
	raiseIf(L, err)
	for _, v := range results {
		L.Push(v.Lua())
	}
	return len(results)
}

func raiseIf(L *lua.LState, err error) {
	if err != nil {
		sandbox.Raise(L, err)
	}
}
