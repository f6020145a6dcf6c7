package value

import (
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
)

// Shape is the keys of a table's fields, in order. The place of a key is its slot.
//
// A shared shape never changes, and any number of tables and goroutines use it: all the tables
// that one constructor makes, for example. A table that gains a key either moves to another shared
// shape, which the compiled store remembers, or takes a copy of its own.
type Shape struct {
	keys []Value // nil for a key that is gone for good
	// index finds the slots of a large shape by open addressing. An entry is a slot plus 1.
	index  []uint32
	filter uint64 // has the bit of each key that is a short string, for a quick "no"
	shared bool
	// deleted counts the nil fields of the one table that has a large shape.
	deleted int
}

const (
	// scannedKeys is how many keys are quicker to scan than to index.
	scannedKeys = 8
	// MaxSharedKeys bounds a shared shape. It is also how many more deleted keys than live ones a
	// table may remember.
	MaxSharedKeys = 32
)

// noKeys is the shape of every table without fields. It is never written.
var noKeys = Shape{shared: true}

// NewShape returns a shared shape of at most MaxSharedKeys different keys.
func NewShape(keys []Value) *Shape {
	if len(keys) == 0 {
		return &noKeys
	}
	s := &Shape{keys: slices.Clip(slices.Clone(keys)), shared: true}
	s.reindex()
	return s
}

// With returns a shared shape that has one more key, or nil if there can be none.
func (s *Shape) With(key Value) *Shape {
	if !s.shared || len(s.keys) == MaxSharedKeys {
		return nil
	}
	return NewShape(append(s.keys, key))
}

// Shared reports whether the shape never changes.
func (s *Shape) Shared() bool { return s.shared }

// Len counts the keys.
func (s *Shape) Len() int { return len(s.keys) }

// Keys returns the keys by slot. They must not be changed.
func (s *Shape) Keys() []Value { return s.keys }

// Lacks reports whether a string is known not to be among the keys.
func (s *Shape) Lacks(name Value) bool { return s.filter&name.filterBit() == 0 }

func (v Value) filterBit() uint64 { return 1 << (v.n >> 8 & 63) }

// hash is equal for values that are RawEqual. Its high bits are the good ones.
func (v Value) hash() uint64 {
	switch {
	case v.IsNumber():
		return mix(math.Float64bits(v.Float() + 0))
	case v.tag() == KindString && v.n>>32 > ShortText:
		return maphash.String(hashSeed, v.text())
	case v.tag() == KindString:
		return v.n << 32
	case v.tag() == KindVec:
		at := v.AsVec()
		return mix(Number(at.X).hash() + mix(Number(at.Y).hash()+mix(Number(at.Z).hash())))
	}
	return mix(uint64(uintptr(v.p)) ^ v.n)
}

func mix(x uint64) uint64 {
	x *= hashFactor
	return (x ^ x>>32) * 0x9e3779b97f4a7c15
}

// firstProbe is where the search for a hash begins in the index.
func (s *Shape) firstProbe(hash uint64) int {
	return int(hash >> (bits.LeadingZeros64(uint64(len(s.index)-1)) & 63))
}

// Find returns the slot of a key, or -1.
func (s *Shape) Find(key Value) int {
	switch {
	case key.IsString():
		return s.FindName(key)
	case key.IsNumber() && key.Float() != 0 && key.Float() == key.Float(), key.IsTable():
		return s.findIdentical(key)
	case key.IsNil():
		return -1
	case s.index == nil:
		return slices.IndexFunc(s.keys, key.RawEqual)
	}
	for i := s.firstProbe(key.hash()); ; i = (i + 1) & (len(s.index) - 1) {
		if slot := int(s.index[i]) - 1; slot < 0 || s.keys[slot].RawEqual(key) {
			return slot
		}
	}
}

// findIdentical is Find for a key that equals only its own bits.
func (s *Shape) findIdentical(key Value) int {
	if s.index == nil {
		return slices.Index(s.keys, key)
	}
	for i := s.firstProbe(key.hash()); ; i = (i + 1) & (len(s.index) - 1) {
		if slot := int(s.index[i]) - 1; slot < 0 || s.keys[slot] == key {
			return slot
		}
	}
}

// FindName is Find for a key that is known to be a string. The first key with the same hash and length
// is mostly the very same string, and then no bytes are compared.
func (s *Shape) FindName(name Value) int {
	if s.Lacks(name) {
		return -1
	}
	slot := -1
	if s.index == nil {
		for i := range s.keys {
			if s.keys[i].n == name.n {
				slot = i
				break
			}
		}
	} else if name.n>>32 <= ShortText {
		for i := s.firstProbe(name.n << 32); ; i = (i + 1) & (len(s.index) - 1) {
			slot = int(s.index[i]) - 1
			if slot < 0 || s.keys[slot].n == name.n {
				break
			}
		}
	} else {
		return s.findText(name)
	}
	if slot < 0 || s.keys[slot].p == name.p || s.keys[slot].EqualText(name) {
		return slot
	}
	return s.findText(name)
}

func (s *Shape) findText(name Value) int {
	if s.index == nil {
		for slot, key := range s.keys {
			if key.EqualText(name) {
				return slot
			}
		}
		return -1
	}
	for i := s.firstProbe(name.hash()); ; i = (i + 1) & (len(s.index) - 1) {
		if slot := int(s.index[i]) - 1; slot < 0 || s.keys[slot].EqualText(name) {
			return slot
		}
	}
}

// add appends a key to a shape that is not shared.
func (s *Shape) add(key Value) {
	s.keys = append(s.keys, key)
	if len(s.keys) > scannedKeys && 2*len(s.keys) > len(s.index) {
		s.reindex()
	} else {
		s.enter(len(s.keys) - 1)
	}
}

// reindex builds the index and the filter. The index stays at most half full.
func (s *Shape) reindex() {
	s.index, s.filter = nil, 0
	if len(s.keys) > scannedKeys {
		s.index = make([]uint32, 2<<bits.Len(uint(cap(s.keys)-1)))
	}
	for slot := range s.keys {
		s.enter(slot)
	}
}

func (s *Shape) enter(slot int) {
	key := s.keys[slot]
	if key.IsString() {
		s.filter |= key.filterBit()
	}
	// A vector with a NaN is never found, and all its copies would collide.
	if s.index == nil || key.IsNil() || key.IsVec() && !key.RawEqual(key) {
		return
	}
	i := s.firstProbe(key.hash())
	for s.index[i] != 0 {
		i = (i + 1) & (len(s.index) - 1)
	}
	s.index[i] = uint32(slot + 1)
}
