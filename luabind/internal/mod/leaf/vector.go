package leaf

import (
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

func axisOf(name string) (axis int, ok bool) {
	axis = strings.Index("xyz", name)
	return axis, len(name) == 1 && axis >= 0
}

func component(v value.Vec, axis int) value.Value {
	switch axis {
	case 0:
		return value.Number(v.X)
	case 1:
		return value.Number(v.Y)
	}
	return value.Number(v.Z)
}

// vector compiles bt.vec with up to three arguments.
func (u *unit) vector(callee operand, args []operand, e *ast.FuncCallExpr) operand {
	parts := [3]operand{known(value.Number(0)), known(value.Number(0)), known(value.Number(0))}
	copy(parts[:], args)
	if v, ok := vectorOf(parts[0].value, parts[1].value, parts[2].value); ok {
		return known(v)
	}
	x, y, z, slow := u.input(parts[0]), u.input(parts[1]), u.input(parts[2]), u.callFallback(e, args...)
	count := len(args)
	return computedBy(func(f *Frame) value.Value {
		a, b, c := x.get(f), y.get(f), z.get(f)
		if v, ok := vectorOf(a, b, c); ok {
			return v
		}
		return f.give(slow.call(f, callee.value, []value.Value{a, b, c}[:count]...), one)
	})
}

func vectorOf(a, b, c value.Value) (value.Value, bool) {
	x, y, ok := value.Numbers(a, b)
	z, lastOK := c.Number()
	return value.Vector(value.Vec{X: x, Y: y, Z: z}), ok && lastOK
}

// onVectors returns the call with a quick path for vectors, or nil if they have no such method.
func (m *methodCall) onVectors(receiver input) eval {
	name, _ := m.name.Text()
	switch count := len(m.args.inputs); {
	case count == 0 && name == "length":
		return m.unary(receiver, func(v value.Vec) value.Value { return value.Number(value.Length(v)) })
	case count == 0 && name == "length_squared":
		return m.unary(receiver, func(v value.Vec) value.Value { return value.Number(value.Dot(v, v)) })
	case count == 0 && name == "normalized":
		return m.unary(receiver, func(v value.Vec) value.Value { return value.Vector(value.Normalized(v)) })
	case count == 1 && name == "distance":
		return m.binary(receiver, value.KindVec, func(v, w value.Vec) value.Value { return value.Number(value.Distance(v, w)) })
	case count == 1 && name == "dot":
		return m.binary(receiver, value.KindVec, func(v, w value.Vec) value.Value { return value.Number(value.Dot(v, w)) })
	case count == 1 && name == "cross":
		return m.binary(receiver, value.KindVec, func(v, w value.Vec) value.Value { return value.Vector(value.Cross(v, w)) })
	case count == 1 && name == "clamped":
		return m.binary(receiver, value.KindNumber, func(v, w value.Vec) value.Value { return value.Vector(value.Clamped(v, w.X)) })
	case count == 2 && name == "lerp":
		return m.lerp(receiver)
	}
	return nil
}

//go:noinline
func (m *methodCall) unary(receiver input, method func(value.Vec) value.Value) eval {
	return func(f *Frame) value.Value {
		object := receiver.get(f)
		if v, ok := object.Vec(); ok && m.quiet {
			return method(v)
		}
		return m.call(f, object)
	}
}

// binary passes a number as the X of a vector.
//
//go:noinline
func (m *methodCall) binary(receiver input, kind value.Kind, method func(v, w value.Vec) value.Value) eval {
	in := m.args.inputs[0]
	return func(f *Frame) value.Value {
		object := receiver.get(f)
		v, ok := object.Vec()
		if !ok {
			return m.call(f, object)
		}
		if m.prepare != nil {
			m.prepare(f)
		}
		arg := in.get(f)
		if w, _ := arg.Vec(); arg.Kind() == kind {
			return method(v, w)
		}
		return m.late(f, object, arg)
	}
}

//go:noinline
func (m *methodCall) lerp(receiver input) eval {
	return func(f *Frame) value.Value {
		object := receiver.get(f)
		from, ok := object.Vec()
		if !ok {
			return m.call(f, object)
		}
		args := m.load(f)
		if len(args) == 2 {
			to, isVec := args[0].Vec()
			if t, isNumber := args[1].Number(); isVec && isNumber {
				return value.Vector(value.Lerp(from, to, t))
			}
		}
		return m.late(f, object, args...)
	}
}
