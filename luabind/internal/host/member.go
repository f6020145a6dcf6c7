package host

import (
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

// member reaches a plain field at its place. It leaves the Caller to tell a Tap, and to raise.
func (f *field) member() vm.Member {
	m := vm.Member{Class: f.class.objects}
	if f.place == nil || !f.shape.plain() {
		return m
	}
	p := *f.place
	m.Get = func(t *vm.Thread, object value.Value) value.Value {
		if !t.Observed {
			t.Volatile = true
			if v, ok := p.get(t, object.Pointer()); ok {
				return v
			}
		}
		return t.Index(object, f.key)
	}
	if f.writable {
		m.Set = func(t *vm.Thread, object, v value.Value) {
			if t.Observed || t.ReadOnly || !p.put(object.Pointer(), v) {
				t.SetIndex(object, f.key, v)
			}
			t.Volatile = true
		}
	}
	return m
}
