package compile

import (
	"math"
	"math/bits"
	"reflect"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Where one of the game's classes has a member of some name, reading or calling that name tries the
// game's objects first, and then goes on as for any other value.

// memberFor returns the member for an object of the game, or nil if the Host is to be asked.
func (f *otherField) memberFor(t *vm.Thread, object Value) *vm.Member {
	for i := range f.members {
		if m := &f.members[i]; m.Class.Has(object) && !t.Observed {
			return m
		}
	}
	return nil
}

// getMember reads the field of an object of the game.
func (f *field) getMember(t *vm.Thread, r value.Frame, object Value) Value {
	switch m := f.memberFor(t, object); {
	case m == nil:
	case m.Get != nil:
		t.Volatile = true
		if v := m.Get(t, object); !v.IsSignal() {
			return v
		}
	case m.Method.Truthy():
		return m.Method
	}
	return indexAt(t, r, object, f.name, f.site)
}

// readsMember reports whether the first class that has the name has it as a field that can be read at once.
func (f *otherField) readsMember() bool { return len(f.members) > 0 && f.members[0].Get != nil }

func readMember[A source, S sink](n *fieldReading) eval {
	kind := n.members[0].Number
	if kind == reflect.Int {
		kind = pick(bits.UintSize == 64, reflect.Int32, reflect.Int64)
	}
	switch kind {
	case reflect.Float64:
		return readNumber[float64, A, S](n)
	case reflect.Float32:
		return readNumber[float32, A, S](n)
	case reflect.Int64:
		return readNumber[int64, A, S](n)
	case reflect.Int32:
		return readNumber[int32, A, S](n)
	case reflect.Uint32:
		return readNumber[uint32, A, S](n)
	case reflect.Uint8:
		return readNumber[uint8, A, S](n)
	}
	return readAnyMember[A, S](n)
}

//go:noinline
func readNumber[N value.Numeric, A source, S sink](n *fieldReading) eval {
	class, offset := n.members[0].Class, n.members[0].Offset
	return func(t *vm.Thread, r value.Frame) Value {
		object := read[A](&n.object, t, r)
		if class.HasPointer(object) && !t.Observed {
			t.Volatile = true
			// The Host decides whether Lua can hold a larger one.
			if number := float64(value.FieldOf[N](object, offset)); math.Abs(number) <= value.MaxWhole {
				return deliver[S](&n.destination, value.Number(number), t, r)
			}
		}
		v := *object.GuessField(n.guess.Load(), n.name)
		if !v.Truthy() {
			v = n.get(t, r, object)
		}
		return deliver[S](&n.destination, v, t, r)
	}
}

//go:noinline
func readAnyMember[A source, S sink](n *fieldReading) eval {
	f, class, get := n.field, n.members[0].Class, n.members[0].Get
	return func(t *vm.Thread, r value.Frame) Value {
		object := read[A](&n.object, t, r)
		if class.HasPointer(object) && !t.Observed {
			t.Volatile = true
			if v := get(t, object); !v.IsSignal() {
				return deliver[S](&n.destination, v, t, r)
			}
		}
		v := *object.GuessField(f.guess.Load(), f.name)
		if !v.Truthy() {
			v = f.get(t, r, object)
		}
		return deliver[S](&n.destination, v, t, r)
	}
}

// method compiles the lookup in object:name(...).
func (u *unit) method(object operand, name Value, line int) operand {
	o := u.index(object, known(name), line)
	if read, ok := o.node.(*fieldRead); ok {
		read.isCalled = true
	}
	return o
}

// readMethod looks a method up that is likely to be the game's, or that of a vector.
//
//go:noinline
func readMethod(n *fieldReading, general eval) eval {
	object, class, method := n.object.register, (*value.Class)(nil), n.vecMethod
	if n.callsMember() {
		class, method = n.members[0].Class, n.members[0].Method
	}
	return func(t *vm.Thread, r value.Frame) Value {
		if v := *r.At(object); class == nil && !v.IsVec() || class != nil && (!class.Has(v) || t.Observed) {
			return general(t, r)
		}
		r.At(n.register).Put(method)
		return n.next(t, r)
	}
}

// callsMember reports whether the first class that has the name has it as a method.
func (f *otherField) callsMember() bool { return len(f.members) > 0 && f.members[0].Method.Truthy() }
