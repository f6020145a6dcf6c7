package value

import (
	"slices"
	"unsafe"
)

// A vector does not fit in a Value, and allocating each would be slow. So a vector is either
// kept, in memory of its own, or borrowed from a Scratch or from Slots, which will use that memory
// again. A borrowed vector may stay in registers until its leaf returns. Whatever stores a value
// for longer calls Keep first, as tables and Slots do by themselves.

const borrowedVec = uint64(KindVec) | 1<<8

// Vector returns v as a Value. It allocates.
func Vector(v Vec) Value { return Value{unsafe.Pointer(&v), uint64(KindVec)} }

// VectorAt returns *v, which must never change, as a Value.
func VectorAt(v *Vec) Value { return Value{unsafe.Pointer(v), uint64(KindVec)} }

// Borrow returns *v as a Value that is valid until *v changes.
func Borrow(v *Vec) Value { return Value{unsafe.Pointer(v), borrowedVec} }

// AsVec returns the vector that v is known to be. It must not be written.
func (v Value) AsVec() *Vec { return (*Vec)(v.p) }

// IsVec reports whether v is a vector.
func (v Value) IsVec() bool { return v.has(KindVec) }

// Vec returns v if it is a vector.
func (v Value) Vec() (Vec, bool) {
	if !v.IsVec() {
		return Vec{}, false
	}
	return *v.AsVec(), true
}

// Borrowed reports whether v must be kept before it is stored.
func (v Value) Borrowed() bool { return v.n == borrowedVec && !v.IsNumber() }

// Keep returns v in a form that stays valid.
func (v Value) Keep() Value {
	if v.n == borrowedVec {
		return v.keep()
	}
	return v
}

//go:noinline
func (v Value) keep() Value {
	if v.IsNumber() {
		return v
	}
	return Vector(*v.AsVec())
}

// scratchVecs is how many vectors a Scratch lends before it needs more memory.
const scratchVecs = 128

// Scratch lends memory to the vectors and lists of one call.
type Scratch struct {
	vecs     []Vec
	usedVecs int
	lent     int // of lists
	lists    []*Table
}

// Vec returns v as a Value that is valid until Reset.
func (s *Scratch) Vec(v Vec) Value {
	if s.usedVecs == len(s.vecs) {
		s.grow()
	}
	place := &s.vecs[s.usedVecs]
	s.usedVecs++
	*place = v
	return Borrow(place)
}

// grow leaves the full block to those who borrowed from it.
func (s *Scratch) grow() {
	const largestBlock = 1 << 12
	s.vecs, s.usedVecs = make([]Vec, min(max(2*len(s.vecs), scratchVecs), largestBlock)), 0
}

// Reset takes back all that was lent.
func (s *Scratch) Reset() { s.usedVecs, s.lent = 0, 0 }

// List returns a table for Refill with so many items. It is valid until Reset, and must only be read.
func (s *Scratch) List(count int) *Table {
	const mostLists, longestList = 64, 1024
	if s.lent == mostLists || count > longestList {
		return NewTable(count, 0)
	}
	if s.lent == len(s.lists) {
		s.lists = append(s.lists, NewTable(count, 0))
	}
	s.lent++
	return s.lists[s.lent-1]
}

// GiveUp lets go of the lent lists that are among values, which then stay valid.
func (s *Scratch) GiveUp(values []Value) {
	for i := 0; i < s.lent; i++ {
		if slices.Contains(values, s.lists[i].Value()) {
			s.lists[i] = NewTable(0, 0)
		}
	}
}

// Refill replaces the list of a table that has no fields with so many items. The caller sets each to
// a value that is not borrowed, and calls CountHoles if any is nil.
func (t *Table) Refill(count int) []Value {
	t.count, t.holes = 0, 0
	t.reserve(count)
	t.count = uint32(count)
	return t.array()
}

// CountHoles completes a Refill.
func (t *Table) CountHoles() { t.SetList(t.array()) }
