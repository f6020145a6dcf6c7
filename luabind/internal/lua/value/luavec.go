package value

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
)

// luaVec is a vector as the interpreter sees it.
type luaVec Vec

// NewVec is bt.vec: a component left out is 0.
func NewVec(L *lua.LState) int {
	var parts [3]float64
	for i := range min(L.GetTop(), len(parts)) {
		parts[i] = numberArg(L, "bt.vec", i+1)
	}
	L.Push(luaVec{parts[0], parts[1], parts[2]})
	return 1
}

func (v luaVec) String() string {
	return "vec(" + sandbox.NumberText(v.X) + ", " + sandbox.NumberText(v.Y) + ", " + sandbox.NumberText(v.Z) + ")"
}

func (luaVec) Type() lua.LValueType { return lua.LTUserData }
func (luaVec) TypeName() string     { return "vec" }

func (v luaVec) Index(L *lua.LState, key lua.LValue) lua.LValue {
	name, _ := key.(lua.LString)
	switch name {
	case "x":
		return lua.LNumber(v.X)
	case "y":
		return lua.LNumber(v.Y)
	case "z":
		return lua.LNumber(v.Z)
	}
	method, ok := vecMethods[string(name)]
	if !ok {
		names := append(slices.Collect(maps.Keys(vecMethods)), "x", "y", "z")
		sandbox.Raisef(L, "a vec has no field %s%s", Describe(key), suggest.Hint(string(name), names))
	}
	return method
}

func (luaVec) SetIndex(L *lua.LState, _, _ lua.LValue) {
	sandbox.Raisef(L, "a vec cannot be changed; make a new one with bt.vec(x, y, z)")
}

func (luaVec) Arith(_ *lua.LState, op string, a, b lua.LValue) lua.LValue {
	u, leftVec := a.(luaVec)
	v, rightVec := b.(luaVec)
	f, leftNumber := a.(lua.LNumber)
	g, rightNumber := b.(lua.LNumber)
	switch {
	case op == "neg":
		return luaVec(Neg(Vec(u)))
	case op == "+" && leftVec && rightVec:
		return luaVec(Add(Vec(u), Vec(v)))
	case op == "-" && leftVec && rightVec:
		return luaVec(Sub(Vec(u), Vec(v)))
	case op == "*" && leftVec && rightNumber:
		return luaVec(Scale(Vec(u), float64(g)))
	case op == "*" && leftNumber && rightVec:
		return luaVec(Scale(Vec(v), float64(f)))
	case op == "/" && leftVec && rightNumber:
		return luaVec(Div(Vec(u), float64(g)))
	}
	return nil
}

// vecMethods is never written; its functions are shared by every VM.
var vecMethods = newVecMethods()

func newVecMethods() map[string]*lua.LFunction {
	methods := map[string]*lua.LFunction{}
	add := func(name string, method func(v Vec, args vecArgs) lua.LValue) {
		methods[name] = &lua.LFunction{IsG: true, GFunction: func(L *lua.LState) int {
			v, ok := L.Get(1).(luaVec)
			if !ok {
				sandbox.Raisef(L, "%s is a method; call it with a colon, as v:%s(...)", name, name)
			}
			L.Push(method(Vec(v), vecArgs{L, name}))
			return 1
		}}
	}
	add("length", func(v Vec, _ vecArgs) lua.LValue { return lua.LNumber(Length(v)) })
	add("length_squared", func(v Vec, _ vecArgs) lua.LValue { return lua.LNumber(Dot(v, v)) })
	add("normalized", func(v Vec, _ vecArgs) lua.LValue { return luaVec(Normalized(v)) })
	add("distance", func(v Vec, a vecArgs) lua.LValue { return lua.LNumber(Distance(v, a.vec(2))) })
	add("dot", func(v Vec, a vecArgs) lua.LValue { return lua.LNumber(Dot(v, a.vec(2))) })
	add("cross", func(v Vec, a vecArgs) lua.LValue { return luaVec(Cross(v, a.vec(2))) })
	add("lerp", func(v Vec, a vecArgs) lua.LValue { return luaVec(Lerp(v, a.vec(2), a.number(3))) })
	add("clamped", func(v Vec, a vecArgs) lua.LValue { return luaVec(Clamped(v, a.number(2))) })
	return methods
}

type vecArgs struct {
	L      *lua.LState
	method string
}

func (a vecArgs) number(i int) float64 { return numberArg(a.L, a.method, i) }

func (a vecArgs) vec(i int) Vec {
	v, ok := a.L.Get(i).(luaVec)
	if !ok {
		sandbox.Raisef(a.L, "%s needs a vec, but got %s", a.method, Describe(a.L.Get(i)))
	}
	return Vec(v)
}

func numberArg(L *lua.LState, function string, i int) float64 {
	f, ok := L.Get(i).(lua.LNumber)
	if !ok {
		sandbox.Raisef(L, "%s needs a number, but got %s", function, Describe(L.Get(i)))
	}
	return float64(f)
}
