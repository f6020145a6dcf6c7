package abi

import (
	"reflect"
	"unsafe"
)

// Pointer is the address of a value or of a Frame.
type Pointer = unsafe.Pointer

const wordSize = unsafe.Sizeof(uintptr(0))

// Slot is the place of one scalar.
type Slot struct {
	offset uintptr
	size   uint8
	room   uint8 // what a store fills: size, or a whole register
	kind   kind
	// isParam marks a slot of an argument, where the collector expects no pointer.
	isParam bool
}

type kind uint8

const (
	integer kind = iota
	float
	pointer
)

// Slots returns the scalars of a t that lies in memory at an offset, without blank fields.
func Slots(t reflect.Type, offset uintptr) []Slot {
	slot := func(offset, size uintptr, k kind) Slot {
		return Slot{offset: offset, size: uint8(size), room: uint8(size), kind: k}
	}
	word := func(i uintptr, k kind) Slot { return slot(offset+i*wordSize, wordSize, k) }
	var slots []Slot
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			if f := t.Field(i); f.Name != "_" {
				slots = append(slots, Slots(f.Type, offset+f.Offset)...)
			}
		}
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			slots = append(slots, Slots(t.Elem(), offset+i*t.Elem().Size())...)
		}
	case reflect.String:
		return []Slot{word(0, pointer), word(1, integer)}
	case reflect.Slice:
		return []Slot{word(0, pointer), word(1, integer), word(2, integer)}
	case reflect.Interface:
		return []Slot{word(0, pointer), word(1, pointer)}
	case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		return []Slot{word(0, pointer)}
	case reflect.Float32, reflect.Float64:
		return []Slot{slot(offset, t.Size(), float)}
	default:
		return []Slot{slot(offset, t.Size(), integer)}
	}
	return slots
}

// Offset is the distance from the base, in bytes.
func (s Slot) Offset() uintptr { return s.offset }

// IsPointer reports whether the collector must see the scalar.
func (s Slot) IsPointer() bool { return s.kind == pointer }

// Bits is the size of the scalar.
func (s Slot) Bits() uint { return 8 * uint(s.size) }

// Load returns the bits of a scalar that is no pointer, with zeros above them.
func (s Slot) Load(base Pointer) uint64 {
	at := unsafe.Add(base, s.offset)
	switch s.size {
	case 8:
		return *(*uint64)(at)
	case 4:
		return uint64(*(*uint32)(at))
	case 2:
		return uint64(*(*uint16)(at))
	}
	return uint64(*(*uint8)(at))
}

// Store sets a scalar that is no pointer.
func (s Slot) Store(base Pointer, bits uint64) {
	at := unsafe.Add(base, s.offset)
	switch s.room {
	case 8:
		*(*uint64)(at) = bits
	case 4:
		*(*uint32)(at) = uint32(bits)
	case 2:
		*(*uint16)(at) = uint16(bits)
	default:
		*(*uint8)(at) = uint8(bits)
	}
}

// Read returns a scalar that is known to be a T.
func Read[T any](base Pointer, s Slot) T { return *(*T)(unsafe.Add(base, s.offset)) }

// Write sets a scalar that is known to be a T.
func Write[T any](base Pointer, s Slot, v T) { *(*T)(unsafe.Add(base, s.offset)) = v }

// LoadPointer returns a scalar that is a pointer.
func (s Slot) LoadPointer(base Pointer) Pointer { return *(*Pointer)(unsafe.Add(base, s.offset)) }

// StorePointer sets a scalar that is a pointer. A Frame does not keep its target alive.
func (s Slot) StorePointer(base, p Pointer) {
	if s.isParam {
		Write(base, s, uintptr(p))
	} else {
		Write(base, s, p)
	}
}

// LoadString returns the string that has these slots.
func LoadString(base Pointer, slots []Slot) string {
	return unsafe.String((*byte)(slots[0].LoadPointer(base)), slots[1].Load(base))
}

// StoreString sets the string that has these slots.
func StoreString(base Pointer, slots []Slot, text string) {
	slots[0].StorePointer(base, Pointer(unsafe.StringData(text)))
	slots[1].Store(base, uint64(len(text)))
}

// LoadError returns the error whose first slot is s.
func (s Slot) LoadError(base Pointer) error { return *(*error)(unsafe.Add(base, s.offset)) }

// Add returns the address that lies so many bytes further, in the same value.
func Add(p Pointer, bytes uintptr) Pointer { return unsafe.Add(p, bytes) }
