package vm

import (
	"maps"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// NewVec is bt.vec: a component left out is 0.
var NewVec = NewBuiltin(&Code{Name: "bt.vec", Native: func(t *Thread, args Args) Value {
	var parts [3]float64
	for i := range min(args.Len(), len(parts)) {
		parts[i] = vecArgs{args, "bt.vec"}.number(i + 1)
	}
	return t.Vec(value.Vec{X: parts[0], Y: parts[1], Z: parts[2]})
}})

// VecArith applies an operator that is defined for vectors.
func VecArith(op Op, a, b Value) (value.Vec, bool) {
	u, leftVec := a.Vec()
	v, rightVec := b.Vec()
	switch {
	case op == Add:
		return value.Add(u, v), leftVec && rightVec
	case op == Subtract:
		return value.Sub(u, v), leftVec && rightVec
	case op == Multiply && leftVec:
		return value.Scale(u, b.Float()), b.IsNumber()
	case op == Multiply:
		return value.Scale(v, a.Float()), a.IsNumber() && rightVec
	case op == Divide:
		return value.Div(u, b.Float()), leftVec && b.IsNumber()
	}
	return value.Neg(u), op == Negate && leftVec
}

func (t *Thread) indexVec(object, key Value) Value {
	v, _ := object.Vec()
	name, _ := key.Text()
	switch name {
	case "x":
		return value.Number(v.X)
	case "y":
		return value.Number(v.Y)
	case "z":
		return value.Number(v.Z)
	}
	method := VecMethod(name)
	if method.IsNil() {
		names := append(slices.Sorted(maps.Keys(vecMethods)), "x", "y", "z")
		t.Raisef("a vec has no field %s%s", value.Describe(key), suggest.Hint(name, names))
	}
	return method
}

// VecMethod returns a method of vectors, or nil.
func VecMethod(name string) Value { return vecMethods[name] }

// vecMethods is never written once it is made.
var vecMethods = map[string]Value{}

func init() {
	add := func(name string, method func(v value.Vec, args vecArgs) Value) {
		vecMethods[name] = NewBuiltin(&Code{Name: "vec." + name, Native: func(t *Thread, args Args) Value {
			v, ok := args.Get(1).Vec()
			if !ok {
				t.Raisef("%s is a method; call it with a colon, as v:%s(...)", name, name)
			}
			return method(v, vecArgs{args, name})
		}})
	}
	add("length", func(v value.Vec, _ vecArgs) Value { return value.Number(value.Length(v)) })
	add("length_squared", func(v value.Vec, _ vecArgs) Value { return value.Number(value.Dot(v, v)) })
	add("normalized", func(v value.Vec, a vecArgs) Value { return a.t.Vec(value.Normalized(v)) })
	add("distance", func(v value.Vec, a vecArgs) Value { return value.Number(value.Distance(v, a.vec(2))) })
	add("dot", func(v value.Vec, a vecArgs) Value { return value.Number(value.Dot(v, a.vec(2))) })
	add("cross", func(v value.Vec, a vecArgs) Value { return a.t.Vec(value.Cross(v, a.vec(2))) })
	add("lerp", func(v value.Vec, a vecArgs) Value { return a.t.Vec(value.Lerp(v, a.vec(2), a.number(3))) })
	add("clamped", func(v value.Vec, a vecArgs) Value { return a.t.Vec(value.Clamped(v, a.number(2))) })
}

type vecArgs struct {
	Args
	function string
}

func (a vecArgs) number(n int) float64 {
	f, ok := a.Get(n).Number()
	if !ok {
		a.t.Raisef("%s needs a number, but got %s", a.function, value.Describe(a.Get(n)))
	}
	return f
}

func (a vecArgs) vec(n int) value.Vec {
	v, ok := a.Get(n).Vec()
	if !ok {
		a.t.Raisef("%s needs a vec, but got %s", a.function, value.Describe(a.Get(n)))
	}
	return v
}
