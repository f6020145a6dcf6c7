package compile

import (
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

//go:noinline
func readMember[A source, S sink](n *fieldReading) eval {
	f, class, get := n.field, n.members[0].Class, n.members[0].Get
	return func(t *vm.Thread, r value.Frame) Value {
		object := read[A](&n.object, t, r)
		if class.Has(object) && !t.Observed {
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

// callsMember reports whether the first class that has the name has it as a method.
func (f *otherField) callsMember() bool { return len(f.members) > 0 && f.members[0].Method.Truthy() }

// ofMember calls a method that is likely to be the game's.
//
//go:noinline
func (c *call) ofMember() eval {
	general := *c
	general.callee = inputOf(register(c.base + 1))
	otherwise, class, method := general.ofValue(), c.method.members[0].Class, c.method.members[0].Method
	code := vm.CodeOf(method.AsFunction())
	if c.lends && code.Lending != nil {
		code = code.Lending
	}
	native := code.Native
	if c.count == 1 && (c.wanted == 1 || c.wanted == all) && c.callee.register > 0 {
		return c.ofGetter(class, native, c.ofValue())
	}
	return func(t *vm.Thread, r value.Frame) Value {
		var object Value
		if c.isOfHost {
			object, t.Volatile = t.Self.Host, true
		} else {
			object = c.callee.get(t, r)
		}
		frame := r.From(c.base)
		*frame.At(1) = object
		if !class.Has(object) || t.Observed {
			return otherwise(t, r)
		}
		for i := range c.args {
			*frame.At(2 + i) = c.args[i].get(t, r)
		}
		t.EnterFrom(c.site, r)
		result := native(t, t.ArgsAt(frame, c.count))
		if result.IsSignal() || c.wanted > 1 {
			if c.wanted != 0 { // nothing of the game waits, or makes a tail call
				return c.finish(t, r, result)
			}
			result = Value{}
		}
		t.Leave()
		*r.At(c.register) = result
		return c.next(t, r)
	}
}

// ofGetter is ofMember for a receiver in a register and no other argument. It passes that where it lies,
// since the game's functions do not look at the register before their arguments.
//
//go:noinline
func (c *call) ofGetter(class *value.Class, native vm.Native, otherwise eval) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		frame := r.From(c.callee.register - 1)
		if !class.Has(*frame.At(1)) || t.Observed {
			return otherwise(t, r)
		}
		t.EnterFrom(c.site, r)
		result := native(t, t.ArgsAt(frame, 1))
		t.Leave()
		if result.IsSignal() && c.wanted == 1 {
			result = t.First(result)
		}
		*r.At(c.register) = result
		return c.next(t, r)
	}
}
