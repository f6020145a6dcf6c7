package vm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// NewVec is bt.vec: a component left out is 0.
var NewVec = NewBuiltin(&Code{Name: "bt.vec", Native: func(t *Thread, args Args) Value {
	var parts [3]float64
	for i := range min(args.Len(), len(parts)) {
		parts[i] = args.component(i + 1)
	}
	return t.Vec(value.Vec{X: parts[0], Y: parts[1], Z: parts[2]})
}})

// VecArith applies an operator that is defined for vectors.
func VecArith(op Op, a, b Value) (value.Vec, bool) {
	switch {
	case !a.IsVec():
		if op == Multiply && a.IsNumber() && b.IsVec() {
			return value.Scale(*b.AsVec(), a.Float()), true
		}
	case op == Add && b.IsVec():
		return value.Add(*a.AsVec(), *b.AsVec()), true
	case op == Subtract && b.IsVec():
		return value.Sub(*a.AsVec(), *b.AsVec()), true
	case op == Multiply && b.IsNumber():
		return value.Scale(*a.AsVec(), b.Float()), true
	case op == Divide && b.IsNumber():
		return value.Div(*a.AsVec(), b.Float()), true
	case op == Negate:
		return value.Neg(*a.AsVec()), true
	}
	return value.Vec{}, false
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
	for name, method := range map[string]Native{
		"length":         func(_ *Thread, a Args) Value { return value.Number(value.Length(*a.vec(1))) },
		"length_squared": func(_ *Thread, a Args) Value { return value.Number(value.Dot(*a.vec(1), *a.vec(1))) },
		"normalized":     func(t *Thread, a Args) Value { return t.Vec(value.Normalized(*a.vec(1))) },
		"distance":       func(_ *Thread, a Args) Value { return value.Number(value.Distance(*a.vec(1), *a.vec(2))) },
		"dot":            func(_ *Thread, a Args) Value { return value.Number(value.Dot(*a.vec(1), *a.vec(2))) },
		"cross":          func(t *Thread, a Args) Value { return t.Vec(value.Cross(*a.vec(1), *a.vec(2))) },
		"lerp":           func(t *Thread, a Args) Value { return t.Vec(value.Lerp(*a.vec(1), *a.vec(2), a.component(3))) },
		"clamped":        func(t *Thread, a Args) Value { return t.Vec(value.Clamped(*a.vec(1), a.component(2))) },
	} {
		vecMethods[name] = NewBuiltin(&Code{Name: "vec." + name, Native: method})
	}
}

// component returns an argument of a function of vectors that must be a number.
func (a Args) component(n int) float64 {
	if v := a.Get(n); v.IsNumber() {
		return v.Float()
	}
	panic(a.wrongForVec(n, "a number"))
}

func (a Args) vec(n int) *value.Vec {
	if n <= a.count && a.r.At(n).IsVec() {
		return a.r.At(n).AsVec()
	}
	panic(a.wrongForVec(n, "a vec"))
}

func (a Args) wrongForVec(n int, wanted string) *Failure {
	name, isMethod := strings.CutPrefix(CodeOf(a.Callee().AsFunction()).Name, "vec.")
	if isMethod && n == 1 {
		return a.t.FailureOf(&Error{Message: fmt.Sprintf("%s is a method; call it with a colon, as v:%s(...)", name, name)})
	}
	return a.t.FailureOf(&Error{Message: fmt.Sprintf("%s needs %s, but got %s", name, wanted, value.Describe(a.Get(n)))})
}
