package value

import "unsafe"

// Object is one of btlua's own values that Lua sees as userdata. It is a pointer or an empty
// struct, so that equal Go values are one Lua value. Package vm lists the methods that it may add.
type Object interface {
	// TypeName is what errors call its type.
	TypeName() string
	// String is its tostring. It shows no address.
	String() string
}

// Holder is an Object that keeps Lua values, which freezing and sizing must reach.
type Holder interface{ Holds() []Value }

// twoWords is how Go lays out an interface. Go never frees or moves what the first word points at.
type twoWords struct {
	typ  uintptr
	data unsafe.Pointer
}

// FromObject returns o as a Value.
func FromObject(o Object) Value {
	words := *(*twoWords)(unsafe.Pointer(&o))
	return Value{words.data, uint64(KindObject) | uint64(words.typ)<<8}
}

// Object returns v if it is an Object, and nil otherwise.
func (v Value) Object() Object {
	if !v.has(KindObject) {
		return nil
	}
	words := twoWords{uintptr(v.n >> 8), v.p}
	return *(*Object)(unsafe.Pointer(&words))
}

// Pointer returns the address of the Object, or of the game's object, that v is known to be.
func (v Value) Pointer() unsafe.Pointer { return v.p }
