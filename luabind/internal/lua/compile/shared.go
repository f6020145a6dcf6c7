package compile

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// sharedKey is a key of c.shared that has a slot. An agent without a board goes through the object.
type sharedKey struct {
	Slot
	bit         uint64 // in Thread.SharedRead and SharedChanged, or 0 if no fact reads it
	inAction    bool
	object, key Value
	site        *vm.Site
}

func (u *unit) sharedKey(object Value, key operand, line int) (*sharedKey, bool) {
	name, ok := key.name()
	if !ok || u.config.SharedSlot == nil || object != u.config.Shared {
		return nil, false
	}
	slot, ok := u.config.SharedSlot(name)
	k := &sharedKey{Slot: slot, inAction: u.inAction, object: object, key: key.value, site: u.site(line)}
	if slot.Watched {
		k.bit = 1 << (slot.Index % 64)
	}
	return k, ok
}

//go:noinline
func (k *sharedKey) read() eval {
	index, general := k.Index, k.readAnywhere()
	if !k.inAction {
		return general
	}
	return func(t *vm.Thread, r value.Frame) Value {
		if t.Shared != nil && !t.Shared.Values[index].Borrowed() {
			return t.Shared.Values[index]
		}
		return general(t, r)
	}
}

// readAnywhere also notes what a condition has read.
//
//go:noinline
func (k *sharedKey) readAnywhere() eval {
	return func(t *vm.Thread, r value.Frame) Value {
		if t.Shared == nil {
			return indexAt(t, r, k.object, k.key, k.site)
		}
		v := t.Shared.Values[k.Index]
		t.SharedRead |= k.bit
		if k.bit == 0 || v.Mutable() {
			t.Volatile = true
		}
		if v.Borrowed() {
			return borrowAgain(t, v)
		}
		return v
	}
}

//go:noinline
func (k *sharedKey) write(stored operand) link {
	return func(next eval) eval {
		in, isPlain := inputOf(stored), k.inAction && k.bit == 0 && !k.Input
		return func(t *vm.Thread, r value.Frame) Value {
			v := in.get(t, r)
			if isPlain && v.IsNumber() && t.Shared != nil {
				t.Shared.Values[k.Index].PutNumber(v.Float())
				return next(t, r)
			}
			if t.Shared == nil || t.ReadOnly || k.Input || v.IsLongText() {
				setIndexAt(t, r, k.object, k.key, v, k.site)
				return next(t, r)
			}
			if k.bit != 0 && !t.Shared.Values[k.Index].Same(v) {
				t.SharedChanged |= k.bit
			}
			if v.IsVec() {
				t.Shared.Set(k.Index, v)
			} else {
				t.Shared.Values[k.Index].Put(v)
			}
			return next(t, r)
		}
	}
}
