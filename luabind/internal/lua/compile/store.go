package compile

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// setIndex compiles object[key] = v.
func (u *unit) setIndex(object, key, v operand, line int) {
	if _, ok := key.name(); !ok {
		u.setItem(object, key, v, line)
		return
	}
	if object.form == constant && u.writeAgent(object.value, key, v, line) {
		return
	}
	f := u.newField(key.value, line)
	u.emit(func(next eval) eval {
		w := &fieldWriting{object: variableInput(object), stored: inputOf(v), field: f, next: next}
		return bySource(&w.object,
			bySource(&w.stored, writeField[fromRegister, fromRegister], writeField[fromRegister, fromConstant], writeField[fromRegister, fromEval]),
			nil,
			bySource(&w.stored, writeField[fromEval, fromRegister], writeField[fromEval, fromConstant], writeField[fromEval, fromEval]),
		)(w)
	})
}

// fieldWriting is what the closure of object.name = v reads.
type fieldWriting struct {
	object, stored input
	*field
	next eval
	// grown has the shapes that tables move to when they gain the name, so that they go on sharing one.
	grown memo[*value.Shape, *value.Shape]
}

//go:noinline
func writeField[A, V source](w *fieldWriting) eval {
	f := w.field
	return func(t *vm.Thread, r value.Frame) Value {
		object, v := read[A](&w.object, t, r), read[V](&w.stored, t, r)
		switch place := object.GuessField(f.guess.Load(), f.name); {
		case !place.Truthy() || object.AsTable().Frozen():
			w.set(t, r, object, v)
		case isStorable(v):
			place.Put(v)
		default:
			w.set(t, r, object, v)
		}
		return w.next(t, r)
	}
}

// set writes the field of any value.
func (w *fieldWriting) set(t *vm.Thread, r value.Frame, object, v Value) {
	if object.IsTable() && !object.AsTable().Frozen() && w.setInTable(t, object, v) {
		return
	}
	if object == w.board && !t.ReadOnly && !w.slot.Input && !v.IsLongText() {
		writeSlot(t, w.slot, v)
		return
	}
	if m := w.memberFor(t, object); m != nil && m.Set != nil && !t.ReadOnly && m.Set(object, v) {
		t.Volatile = true
		return
	}
	setIndexAt(t, r, object, w.name, v, w.site)
}

func (w *fieldWriting) setInTable(t *vm.Thread, object, v Value) (done bool) {
	table := object.AsTable()
	slot := -1
	if !table.Shape().Lacks(w.name) {
		slot = w.find(table)
	}
	if slot >= 0 && !table.Field(slot).IsNil() {
		table.SetSlot(slot, v.Keep())
		return true
	}
	shape := table.Shape()
	if !shape.Shared() || !vm.Metamethod(object, vm.EventNewIndex).IsNil() {
		return false
	}
	if slot >= 0 {
		table.SetSlot(slot, v.Keep())
		return true
	}
	if v.IsNil() {
		return true
	}
	grown, free := w.grown.find(shape)
	if free != nil {
		grown = &pair[*value.Shape, *value.Shape]{key: shape, value: shape.With(w.name)}
		free.Store(grown)
	}
	if grown == nil || grown.value == nil || !t.TryAllocate(value.FieldBytes) {
		return false
	}
	table.AddField(grown.value, v)
	return true
}
