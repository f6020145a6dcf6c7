package value

import (
	"reflect"
	"sync"
	"unsafe"
)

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

// Class is a pointer type of the game under the name that scripts know. There is one for each
// type and name in a process, and it is never freed, so a Value can hold its address as a number.
type Class struct {
	// Name is "" if each object gives its own, with a method TypeName() string.
	Name string
	Type reflect.Type
	word uintptr // the first word of an interface that holds a Type
}

var classes sync.Map // Class -> *Class

// ClassOf returns the Class for a pointer type.
func ClassOf(pointer reflect.Type, name string) *Class {
	sample := reflect.Zero(pointer).Interface()
	class := Class{name, pointer, (*twoWords)(unsafe.Pointer(&sample)).typ}
	known, _ := classes.LoadOrStore(class, &class)
	return known.(*Class)
}

// Wrap returns a pointer of the class's type as a Value; a nil pointer is nil. It allocates nothing.
func (c *Class) Wrap(pointer unsafe.Pointer) Value {
	if pointer == nil {
		return Value{}
	}
	return Value{pointer, c.bits()}
}

func (c *Class) bits() uint64 { return uint64(KindHost) | uint64(uintptr(unsafe.Pointer(c)))<<8 }

// Unwrap returns the pointer in v if v is of this class, and nil otherwise.
func (c *Class) Unwrap(v Value) unsafe.Pointer {
	if v.n != c.bits() || v.IsNumber() {
		return nil
	}
	return v.p
}

// IsHost reports whether v is an object of the game.
func (v Value) IsHost() bool { return v.has(KindHost) }

// Class returns the class of an object of the game, and nil for any other value.
func (v Value) Class() *Class {
	if !v.IsHost() {
		return nil
	}
	address := uintptr(v.n >> 8)
	return *(**Class)(unsafe.Pointer(&address))
}

// GoValue returns an object of the game as the game knows it, and nil for any other value.
func (v Value) GoValue() any {
	class := v.Class()
	if class == nil {
		return nil
	}
	words := twoWords{class.word, v.p}
	return *(*any)(unsafe.Pointer(&words))
}

// Pointer returns the address of the Object that v is known to be.
func (v Value) Pointer() unsafe.Pointer { return v.p }

// Has reports whether v is an object of this class.
func (c *Class) Has(v Value) bool { return v.n == c.bits() && !v.IsNumber() }
