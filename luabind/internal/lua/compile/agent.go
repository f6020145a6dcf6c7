package compile

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// readAgent compiles the read of a field of bb, c, c.mem or c.shared, if there is a way around the object.
func (u *unit) readAgent(object Value, key operand, line int) (operand, bool) {
	if shared, ok := u.sharedKey(object, key, line); ok {
		return closure(shared.read()), true
	}
	name, ok := key.name()
	if !ok {
		return operand{}, false
	}
	if object == u.config.Context {
		return u.readContext(name)
	}
	slot, ok := u.slotIn(object, name)
	switch {
	case !ok:
		return operand{}, false
	case u.inAction:
		return computedBy(slotRead(slot.Index)), true
	}
	return computedBy(watchedRead(slot)), true
}

// slotIn finds a field of bb or c.mem.
func (u *unit) slotIn(object Value, name string) (Slot, bool) {
	if object == u.config.Board {
		return u.config.Slot(name)
	}
	if object != u.config.Memory || u.leaf == nil {
		return Slot{}, false
	}
	index, ok := u.leaf.Mem[name]
	return Slot{Index: index}, ok
}

func (u *unit) readContext(name string) (operand, bool) {
	switch name {
	case "id":
		return closure(func(t *vm.Thread, _ value.Frame) Value { return value.Int(t.Self.ID) }), true
	case "agent":
		return computedBy(hostRead{}), true
	case "dt":
		return closure(readDt), true
	case "now":
		return closure(readNow), true
	case "shared":
		return known(u.config.Shared), u.config.SharedSlot != nil
	}
	switch method, onlyInTask := u.config.Method(name); {
	case !method.IsNil():
		return known(method), !onlyInTask || u.leaf != nil && u.leaf.Task
	case u.leaf == nil:
		return operand{}, false
	case name == "args":
		return known(u.leaf.Args), true
	}
	return known(u.config.Memory), name == "mem" && u.leaf.Mem != nil
}

// hostRead is c.agent.
type hostRead struct{}

func (hostRead) eval() eval { return readHost }

func readHost(t *vm.Thread, _ value.Frame) Value {
	t.Volatile = true
	return t.Self.Host
}

func readDt(t *vm.Thread, _ value.Frame) Value {
	t.Volatile = true
	return value.Number(t.Dt.Seconds())
}

func readNow(t *vm.Thread, _ value.Frame) Value {
	t.Volatile = true
	return value.Number(t.Now.Seconds())
}

// readSlot copies a vector, since the slot may be written while the value is still in use.
func readSlot(t *vm.Thread, index int) Value {
	v := t.Self.Slots.Values[index]
	if v.Borrowed() {
		return borrowAgain(t, v)
	}
	return v
}

//go:noinline
func borrowAgain(t *vm.Thread, v Value) Value {
	vec, _ := v.Vec()
	return t.Vec(vec)
}

// readWatched is readSlot for code that may run in a condition.
func readWatched(t *vm.Thread, slot Slot) Value {
	v := t.Self.Slots.Values[slot.Index]
	if !slot.Watched || v.Mutable() {
		t.Volatile = true
	}
	if v.Borrowed() {
		return borrowAgain(t, v)
	}
	return v
}

// slotRead is a read of the agent's slot with that index, in an action.
type slotRead int

//go:noinline
func (n slotRead) eval() eval {
	return func(t *vm.Thread, _ value.Frame) Value {
		if v := t.Self.Slots.Values[n]; !v.Borrowed() {
			return v
		}
		return readSlot(t, int(n))
	}
}

//go:noinline
func (n slotRead) store(register int, next eval) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		v := t.Self.Slots.Values[n]
		if v.Borrowed() {
			v = borrowAgain(t, v)
		}
		r.At(register).Put(v)
		return next(t, r)
	}
}

//go:noinline
func (n slotRead) branch(then, otherwise eval) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		if t.Self.Slots.Values[n].Truthy() {
			return then(t, r)
		}
		return otherwise(t, r)
	}
}

// watchedRead is a read of a slot in code that may run in a condition.
type watchedRead Slot

//go:noinline
func (n watchedRead) eval() eval {
	slot := Slot(n)
	if !slot.Watched {
		return func(t *vm.Thread, _ value.Frame) Value { return readWatched(t, slot) }
	}
	return func(t *vm.Thread, _ value.Frame) Value {
		if v := t.Self.Slots.Values[slot.Index]; v.Scalar() {
			return v
		}
		return readWatched(t, slot)
	}
}

// writeAgent compiles a store in bb, c.mem or c.shared, if there is a way around the object.
func (u *unit) writeAgent(object Value, key, v operand, line int) bool {
	if shared, ok := u.sharedKey(object, key, line); ok {
		u.emit(shared.write(v))
		return true
	}
	name, _ := key.name()
	slot, ok := u.slotIn(object, name)
	if !ok || slot.Input {
		return false
	}
	w := &slotWriting{Slot: slot, object: object, key: key.value, site: u.site(line)}
	plain := u.inAction && !slot.Watched
	u.emit(func(next eval) eval {
		if sum, ok := v.node.(*arithmetic); ok && plain {
			return sum.storeInSlot(slot.Index, next)
		}
		w.stored, w.next = inputOf(v), next
		if plain {
			return w.unwatched()
		}
		return w.checked()
	})
	return true
}

// slotWriting is what the closure of a store in a slot reads.
type slotWriting struct {
	Slot
	stored      input
	next        eval
	object, key Value
	site        *vm.Site
}

//go:noinline
func (w *slotWriting) unwatched() eval {
	return func(t *vm.Thread, r value.Frame) Value {
		if v := w.stored.get(t, r); v.IsVec() {
			t.Self.Slots.Set(w.Index, v)
		} else {
			t.Self.Slots.Values[w.Index] = v
		}
		return w.next(t, r)
	}
}

//go:noinline
func (w *slotWriting) checked() eval {
	return func(t *vm.Thread, r value.Frame) Value {
		if v := w.stored.get(t, r); t.ReadOnly || w.Watched && v.IsLongText() {
			setIndexAt(t, r, w.object, w.key, v, w.site)
		} else {
			writeSlot(t, w.Slot, v)
		}
		return w.next(t, r)
	}
}

func writeSlot(t *vm.Thread, slot Slot, v Value) {
	slots := &t.Self.Slots
	if slot.Watched && !slots.Values[slot.Index].Same(v) {
		t.Dirty = true
	}
	slots.Set(slot.Index, v)
}
