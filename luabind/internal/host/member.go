package host

import (
	"reflect"

	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Members returns compiled code's way to the members of that name, one for each class that has one.
func (b *Binding) Members(name string) []vm.Member {
	var members []vm.Member
	for _, c := range b.classes {
		if m := c.members[name]; m.method != nil {
			members = append(members, vm.Member{Class: c.objects, Method: m.method.lua})
		} else if m.field != nil {
			members = append(members, m.field.member())
		}
	}
	return members
}

// member reaches a plain field at its place.
func (f *field) member() vm.Member {
	m := vm.Member{Class: f.class.objects}
	if f.place == nil || !f.shape.plain() {
		return m
	}
	m.Get = getterOf(f.place)
	if f.writable {
		m.Set = func(object, v value.Value) bool { return f.place.put(object.Pointer(), v) }
	}
	return m
}

type getter = func(t *vm.Thread, object value.Value) value.Value

// getterOf returns place.get, made for the commonest types. Go inlines nothing within a closure whose
// maker was itself inlined, hence the directives.
//
//go:noinline
func getterOf(p *place) getter {
	slot, class := p.first, p.class
	switch kind := p.shape.typ.Kind(); {
	case p.form == formPointer:
		return func(_ *vm.Thread, object value.Value) value.Value {
			return class.Wrap(slot.LoadPointer(object.Pointer()))
		}
	case p.form == formBool:
		return func(_ *vm.Thread, object value.Value) value.Value {
			return value.Bool(abi.Read[bool](object.Pointer(), slot))
		}
	case p.form == formVec:
		return func(t *vm.Thread, object value.Value) value.Value { return t.Vec(p.vec(object.Pointer())) }
	case p.form == formStatus || p.form == formHandle:
	case numberGetters[kind] != nil:
		return numberGetters[kind](slot)
	}
	return func(t *vm.Thread, object value.Value) value.Value {
		if v, ok := p.get(t, object.Pointer()); ok {
			return v
		}
		return value.None()
	}
}

// numberGetters has the types whose every value is a Lua number. It is never written.
var numberGetters = map[reflect.Kind]func(abi.Slot) getter{
	reflect.Float64: numberGetter[float64], reflect.Float32: numberGetter[float32],
	reflect.Int32: numberGetter[int32], reflect.Uint32: numberGetter[uint32], reflect.Uint8: numberGetter[uint8],
}

//go:noinline
func numberGetter[N float64 | float32 | int32 | uint32 | uint8](slot abi.Slot) getter {
	return func(_ *vm.Thread, object value.Value) value.Value {
		return value.Number(float64(abi.Read[N](object.Pointer(), slot)))
	}
}
