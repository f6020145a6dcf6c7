package host

import (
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
	if form := f.shape.form; form == formFloat || form == formInt || form == formUint {
		m.Number, m.Offset = f.typ.Kind(), f.place.first.Offset()
	}
	if f.writable {
		m.Set = func(object, v value.Value) bool { return f.place.put(object.Pointer(), v) }
	}
	return m
}

type getter = func(t *vm.Thread, object value.Value) value.Value

// getterOf returns place.get, made for the commonest types. Go inlines nothing within a closure whose
// maker was itself inlined, hence the directive.
//
//go:noinline
func getterOf(p *place) getter {
	slot, class := p.first, p.class
	switch p.form {
	case formPointer:
		return func(_ *vm.Thread, object value.Value) value.Value {
			return class.Wrap(slot.LoadPointer(object.Pointer()))
		}
	case formBool:
		return func(_ *vm.Thread, object value.Value) value.Value {
			return value.Bool(abi.Read[bool](object.Pointer(), slot))
		}
	case formVec:
		return func(t *vm.Thread, object value.Value) value.Value { return t.Vec(p.vec(object.Pointer())) }
	}
	return func(t *vm.Thread, object value.Value) value.Value {
		if v, ok := p.get(t, object.Pointer()); ok {
			return v
		}
		return value.None()
	}
}
