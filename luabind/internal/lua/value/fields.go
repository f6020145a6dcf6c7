package value

import (
	"slices"
	"unsafe"
)

// A field that is set to nil keeps its slot, so that a traversal can go on from its key, and it
// returns to that place if it is set again. Lua allows no new key during a traversal, so adding
// one is the time to forget the deleted ones.

// manyKeys is how many deleted keys are worth giving up their places for the memory alone.
const manyKeys = 256

// NewRecord returns a table of a shared shape, with room for so many more fields and items. The
// caller must give each field of the shape a value that is neither nil nor borrowed.
func NewRecord(shape *Shape, spareFields, items int) *Table {
	t := NewTable(items, len(shape.keys)+spareFields)
	t.shape = shape
	return t
}

// DropNils finishes a NewRecord in which some fields stayed nil. shape has the keys of the others.
func (t *Table) DropNils(shape *Shape) {
	_ = slices.DeleteFunc(t.fieldValues(), Value.IsNil)
	t.shape = shape
}

// Shape returns the keys of t's fields.
func (t *Table) Shape() *Shape { return t.shape }

// Field returns the place of a slot of t's shape. The place may be written with a value that is
// neither nil nor borrowed, if it holds one that is not nil.
func (t *Table) Field(slot int) *Value { return FrameAt(t.fields).At(slot) }

func (t *Table) fieldValues() []Value { return unsafe.Slice(t.fields, len(t.shape.keys)) }

// GuessField returns the place of a table's field if its name is known to be in that slot. For any
// other value or slot, it returns a place that holds nil and must not be written.
func (v Value) GuessField(slot uint32, name Value) *Value {
	if v.n == uint64(KindTable) && v.p != unsafe.Pointer(&numberMark) {
		if t := (*Table)(v.p); uint(slot) < uint(len(t.shape.keys)) && t.shape.keys[slot] == name {
			return (*Value)(unsafe.Add(unsafe.Pointer(t.fields), int(slot)*valueSize))
		}
	}
	return &nowhere
}

var nowhere Value

// GetName is Get for a key that is known to be a string.
func (t *Table) GetName(name Value) Value {
	if slot := t.shape.FindName(name); slot >= 0 {
		return *t.Field(slot)
	}
	return Value{}
}

// AddField moves t to the shape that With made of its own, and gives the new key v, which is not nil.
func (t *Table) AddField(shape *Shape, v Value) {
	t.reserveField()
	*t.Field(len(t.shape.keys)) = v.Keep()
	t.shape = shape
}

// reserveField makes room for one more field.
func (t *Table) reserveField() {
	count := len(t.shape.keys)
	if count < int(t.fieldRoom) {
		return
	}
	old, fields := t.fieldValues(), make([]Value, grownFields(count))
	moveValues(fields, old, old)
	t.fields, t.fieldRoom = &fields[0], uint32(len(fields))
}

// grownFields is the room that follows count. Small tables grow in large steps.
func grownFields(count int) int {
	switch {
	case count < 4:
		return 4
	case count < 8:
		return 8
	case count < 32:
		return 32
	}
	return 2 * count
}

// SetSlot sets the field in a slot of t's shape, to any value that is not borrowed.
func (t *Table) SetSlot(slot int, v Value) {
	field, s := t.Field(slot), t.shape
	wasNil := field.IsNil()
	*field = v
	switch {
	case s.shared || wasNil == v.IsNil():
	case wasNil:
		s.deleted--
	default:
		s.deleted++
		if s.deleted == len(s.keys) && s.deleted > manyKeys && t.remembersTooMany() { // a traversal has nothing left to find
			t.shape, t.fields, t.fieldRoom = &noKeys, nil, 0
		}
	}
}

func (t *Table) remembersTooMany() bool {
	s := t.shape
	return len(s.keys) > 2*(len(s.keys)-s.deleted)+MaxSharedKeys+max(int(t.count), min(t.Reach(), manyKeys))
}

func (t *Table) setField(key, v Value) Cost {
	slot := t.shape.Find(key)
	if slot >= 0 && !v.IsNil() && !t.Field(slot).IsNil() {
		*t.Field(slot) = v
		return Cost{}
	}
	if !v.IsNil() && t.remembersTooMany() && (slot < 0 || t.Field(slot).IsNil()) {
		t.forgetDeleted()
		slot = -1
	}
	switch {
	case slot >= 0:
		t.SetSlot(slot, v)
	case !v.IsNil():
		t.appendField(key, v)
		return Cost{Bytes: FieldBytes}
	}
	return Cost{}
}

// appendField gives a key that has no slot the next one.
func (t *Table) appendField(key, v Value) {
	if s := t.shape; s.shared || len(s.keys) == min(cap(s.keys), int(t.fieldRoom)) {
		t.ownShape()
	}
	s := t.shape
	*t.Field(len(s.keys)) = v
	s.add(key)
	if v.IsNil() {
		s.deleted++
	}
}

// ownShape gives t a shape that it may change, with room for one more key. The keys and the fields
// share one allocation.
func (t *Table) ownShape() {
	s, old := t.shape, t.fieldValues()
	size := grownFields(len(old))
	if len(old) >= 8 && len(old) < 16 && s.keys[0].IsString() { // probably a record, and few of those have more
		size = 16
	}
	size = max(size, int(t.fieldRoom))
	own, room := s, []Value(nil)
	switch {
	case size == 4:
		small := new(withRoom[Shape, [8]Value])
		own, room = &small.head, small.room[:]
	case s.shared || cap(s.keys) == 4: // the room of a small shape is freed only with it
		own = new(Shape)
		fallthrough
	default:
		room = make([]Value, 2*size)
	}
	own.deleted, own.filter, own.index = s.deleted, s.filter, nil
	own.keys = append(room[size:size], s.keys...)
	if s.shared {
		for _, field := range old {
			if field.IsNil() {
				own.deleted++
			}
		}
	}
	if len(old) > scannedKeys {
		own.reindex()
	}
	moveValues(room, old, old)
	t.shape, t.fields, t.fieldRoom = own, &room[0], uint32(size)
}

func (t *Table) forgetDeleted() {
	keys, fields := t.shape.keys, t.fieldValues()
	room := make([]Value, grownFields(len(keys)-t.shape.deleted))
	t.shape, t.fields, t.fieldRoom = &Shape{keys: make([]Value, 0, len(room))}, &room[0], uint32(len(room))
	for slot, v := range fields {
		if !v.IsNil() {
			t.appendField(keys[slot], v)
		}
	}
}

// takeField removes a key for good, because the list now covers it, and returns its value.
func (t *Table) takeField(key Value) Value {
	slot := t.shape.Find(key)
	if slot < 0 {
		return Value{}
	}
	v := *t.Field(slot)
	t.shape.keys[slot] = Value{}
	t.SetSlot(slot, Value{})
	return v
}
