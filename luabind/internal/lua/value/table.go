package value

import (
	"iter"
	"unsafe"
)

// Table is a Lua table. The zero Table is not ready: use NewTable.
//
// It has two parts. The list holds the whole keys from 1 up to the length, which may have holes
// (list.go). The fields hold all other keys, in the order in which they were first set; their keys
// are in a Shape (shape.go). A traversal gives the list in ascending order, then the fields.
// Scripts can see that order and recordings depend on it, so it must never change.
type Table struct {
	shape  *Shape
	fields *Value // one for each key of the shape; nil for a key that was deleted
	items  *Value // the list from the index skipped+1 on
	meta   *Table

	count, room uint32 // of items
	skipped     uint32
	holes       uint32 // nils among the items
	fieldRoom   uint32
	marks       uint8  // frozenMark, and how many of the last fields a traversal leaves out
	sparse      bool   // a field has or had a whole key above 0
	reach       uint16 // see Reach

	scattered *[]scatteredItem // the list up to the index skipped
}

const frozenMark = 1 << 7

func (t *Table) hidden() int { return int(t.marks % frozenMark) }

// Cost is what a store added to a table. It depends on the table's contents alone, never on
// how much room it has, so a restored table costs what the saved one would have.
type Cost struct {
	Bytes int
	Moves int // items that were shifted
}

// What the parts of a table are charged when they are made.
const (
	TableBytes = 64
	ItemBytes  = 24
	FieldBytes = 48
)

// NewTable returns an empty table with room for so many items and fields.
func NewTable(items, fields int) *Table {
	t, room := allocateTable(items + fields)
	t.shape, t.fieldRoom, t.room = &noKeys, uint32(fields), uint32(len(room)-fields)
	if fields > 0 {
		t.fields = &room[0]
	}
	if len(room) > fields {
		t.items = &room[fields]
	}
	return t
}

// allocateTable returns a table and room for at least size values, together if they are few.
func allocateTable(size int) (*Table, []Value) {
	switch size {
	case 0:
		return new(Table), nil
	case 1, 2:
		t := new(withRoom[Table, [2]Value])
		return &t.head, t.room[:]
	case 3, 4:
		t := new(withRoom[Table, [4]Value])
		return &t.head, t.room[:]
	case 5, 6:
		t := new(withRoom[Table, [6]Value])
		return &t.head, t.room[:]
	case 7, 8:
		t := new(withRoom[Table, [8]Value])
		return &t.head, t.room[:]
	}
	return new(Table), make([]Value, size)
}

// NewList returns a table of these items.
func NewList(items []Value) *Table {
	t := NewTable(len(items), 0)
	t.SetList(items)
	return t
}

// Value returns t as a Value; a nil t is nil.
func (t *Table) Value() Value {
	if t == nil {
		return Value{}
	}
	return Value{unsafe.Pointer(t), uint64(KindTable)}
}

// IsTable reports whether v is a table.
func (v Value) IsTable() bool { return v.n == uint64(KindTable) && !v.IsNumber() }

// Table returns v if it is a table.
func (v Value) Table() (*Table, bool) {
	if !v.IsTable() {
		return nil, false
	}
	return v.AsTable(), true
}

// AsTable returns the table that v is known to be.
func (v Value) AsTable() *Table { return (*Table)(v.p) }

// Metatable returns nil if t has none.
func (t *Table) Metatable() *Table { return t.meta }

// SetMetatable gives t a metatable, or none.
func (t *Table) SetMetatable(meta *Table) { t.meta = meta }

// Frozen reports whether scripts may no longer change t.
func (t *Table) Frozen() bool { return t.marks >= frozenMark }

// Freeze marks t as frozen. Set does not look at the mark; package vm does.
func (t *Table) Freeze() { t.marks |= frozenMark }

// Get is rawget.
func (t *Table) Get(key Value) Value {
	var slot int
	switch index, isIndex := key.listIndex(); {
	case key.IsString():
		slot = t.shape.FindName(key)
	case !isIndex:
		slot = t.shape.Find(key)
	case index <= t.Len():
		return t.item(index)
	case !t.sparse:
		return Value{}
	default:
		slot = t.shape.findIdentical(key)
	}
	if slot < 0 {
		return Value{}
	}
	return *t.Field(slot)
}

// GetInt is Get for a whole key.
func (t *Table) GetInt(index int) Value {
	if item := t.Item(index); item != nil {
		return *item
	}
	return t.Get(Int(index))
}

// GetString is Get for a string.
func (t *Table) GetString(name string) Value { return t.GetName(String(name)) }

// Set is rawset without checks, for a key that is neither nil nor NaN.
func (t *Table) Set(key, v Value) Cost {
	v = v.Keep()
	if index, ok := key.listIndex(); ok {
		return t.setIndex(index, v)
	}
	return t.setField(key.Keep(), v)
}

// SetInt is Set for a whole key.
func (t *Table) SetInt(index int, v Value) Cost { return t.Set(Int(index), v) }

// SetString is Set for a string.
func (t *Table) SetString(name string, v Value) Cost { return t.Set(String(name), v) }

// SetHidden is Set for a table that is about to be frozen. Traversals and copies leave a new field out.
func (t *Table) SetHidden(name, v Value) {
	isNew := t.shape.FindName(name) < 0
	t.Set(name, v)
	if isNew {
		t.marks++
	}
}

// HasFarIndex reports whether a whole key above 0 is or was among the fields.
func (t *Table) HasFarIndex() bool { return t.sparse }

// Cursor is a place in a traversal. The zero Cursor is its start.
type Cursor struct {
	index int // the last index of the list that was given, or -1 once the list is done
	slot  int // the next field
}

// CursorAfter returns the place that follows key, or the start for nil. A key that t does not
// have is taken for one that was removed from the end of the list.
func (t *Table) CursorAfter(key Value) Cursor {
	if key.IsNil() {
		return Cursor{}
	}
	if index, ok := key.listIndex(); ok && index <= t.Len() {
		return Cursor{index: index}
	}
	return Cursor{index: -1, slot: t.shape.Find(key) + 1}
}

// Next moves c on to the next entry. The key is nil at the end. skipped counts the holes and
// deleted keys on the way.
func (t *Table) Next(c *Cursor) (key, v Value, skipped int) {
	if c.index >= 0 {
		if c.index < t.Len() {
			c.index, v, skipped = t.itemAfter(c.index)
			return Int(c.index), v, skipped
		}
		c.index = -1
	}
	for keys := t.shape.keys; c.slot < len(keys)-t.hidden(); skipped++ {
		key, v = keys[c.slot], *t.Field(c.slot)
		c.slot++
		if !v.IsNil() {
			return key, v, skipped
		}
	}
	return Value{}, Value{}, skipped
}

// All gives t's entries in the order of pairs. No key may be added meanwhile.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(key, v Value) bool) {
		var c Cursor
		for {
			key, v, _ := t.Next(&c)
			if key.IsNil() || !yield(key, v) {
				return
			}
		}
	}
}

// Size is the bytes of t itself, without what its values point at or its spare room.
func (t *Table) Size() int {
	return TableBytes + ItemBytes*(int(t.count)+len(t.scatteredItems())) + FieldBytes*len(t.shape.keys)
}
