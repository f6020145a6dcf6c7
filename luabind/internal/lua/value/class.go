package value

import (
	"reflect"
	"sync"
	"unsafe"
)

// An object of the game is a pointer or a handle, and neither allocates.
//
// For a pointer, p is the pointer and n holds the address of its Class. A handle has up to 64 bits of
// its own. The low 55 lie in n, and the high 9 choose which of its Class's anchors p points at. Each
// anchor points back at the Class.

const (
	handleTag   = uint64(KindHost) | 1<<8 // the address of a Class is even, so a pointer lacks this bit
	handleShift = 9
	anchorSize  = unsafe.Sizeof((*Class)(nil))
)

// Class is a type of the game under the name that scripts know. There is one for each type and name
// in a process, and it is never freed, so a Value can hold its address as a number.
type Class struct {
	// Name is "" if each object gives its own, with a method TypeName() string.
	Name string
	// Type is a pointer type, or that of a handle.
	Type reflect.Type
	word uintptr // the first word of an interface that holds a Type

	// These are zero for a pointer.
	anchors                  *[1 << handleShift]*Class
	firstAnchor, anchorBytes uintptr
	box                      func(bits uint64) any
}

type classKey struct {
	typ  reflect.Type
	name string
}

var classes sync.Map // classKey -> *Class

func intern(typ reflect.Type, name string, complete func(*Class)) *Class {
	known, ok := classes.Load(classKey{typ, name})
	if !ok {
		class := &Class{Name: name, Type: typ}
		complete(class)
		known, _ = classes.LoadOrStore(classKey{typ, name}, class)
	}
	return known.(*Class)
}

// ClassOf returns the Class for a pointer type.
func ClassOf(pointer reflect.Type, name string) *Class {
	return intern(pointer, name, func(c *Class) {
		sample := reflect.Zero(pointer).Interface()
		c.word = (*twoWords)(unsafe.Pointer(&sample)).typ
	})
}

// HandleClassOf returns the Class for a type of handle. box turns a handle's bits into that type.
func HandleClassOf(handle reflect.Type, name string, box func(bits uint64) any) *Class {
	return intern(handle, name, func(c *Class) {
		c.anchors, c.box = new([1 << handleShift]*Class), box
		c.firstAnchor, c.anchorBytes = uintptr(unsafe.Pointer(c.anchors)), unsafe.Sizeof(*c.anchors)
		for i := range c.anchors {
			c.anchors[i] = c
		}
	})
}

func (c *Class) bits() uint64 { return uint64(KindHost) | uint64(uintptr(unsafe.Pointer(c)))<<8 }

// Wrap returns a pointer of the class's type as a Value; a nil pointer is nil.
func (c *Class) Wrap(pointer unsafe.Pointer) Value {
	if pointer == nil {
		return Value{}
	}
	return Value{pointer, c.bits()}
}

// Unwrap returns the pointer in v if v is of this class, and nil otherwise.
func (c *Class) Unwrap(v Value) unsafe.Pointer {
	if v.n != c.bits() || v.IsNumber() {
		return nil
	}
	return v.p
}

// WrapHandle returns the handle of this class that has these bits.
func (c *Class) WrapHandle(bits uint64) Value {
	return Value{unsafe.Pointer(&c.anchors[bits>>(64-handleShift)]), handleTag | bits<<handleShift}
}

// UnwrapHandle returns the bits of v if it is a handle of this class.
func (c *Class) UnwrapHandle(v Value) (bits uint64, ok bool) {
	offset := uintptr(v.p) - c.firstAnchor
	return v.n>>handleShift | uint64(offset/anchorSize)<<(64-handleShift), offset < c.anchorBytes
}

// HasPointer is Has for the class of a pointer.
func (c *Class) HasPointer(v Value) bool { return v.n == c.bits() && !v.IsNumber() }

// Has reports whether v is an object of this class.
func (c *Class) Has(v Value) bool {
	return c.HasPointer(v) || uintptr(v.p)-c.firstAnchor < c.anchorBytes
}

// FieldOf returns the T that lies so many bytes into the game's object, which v is known to point at.
func FieldOf[T Numeric](v Value, offset uintptr) T { return *(*T)(unsafe.Add(v.p, offset)) }

// Numeric is the types of number that FieldOf reads.
type Numeric interface {
	float64 | float32 | int64 | int32 | uint32 | uint8
}

// MaxWhole is the last whole number that a Lua number tells apart from the next one.
const MaxWhole = 1<<53 - 1

// IsHost reports whether v is an object of the game.
func (v Value) IsHost() bool { return v.has(KindHost) }

// Class returns the class of an object of the game, and nil for any other value.
func (v Value) Class() *Class {
	switch {
	case !v.IsHost():
		return nil
	case v.n&handleTag == handleTag:
		return *(**Class)(v.p)
	}
	address := uintptr(v.n >> 8)
	return *(**Class)(unsafe.Pointer(&address))
}

// Handle returns the bits of v if it is a handle. They are the same in every process.
func (v Value) Handle() (bits uint64, ok bool) {
	if class := v.Class(); class != nil {
		return class.UnwrapHandle(v)
	}
	return 0, false
}

// GoValue returns an object of the game as the game knows it, and nil for any other value.
func (v Value) GoValue() any {
	class := v.Class()
	if class == nil {
		return nil
	}
	if bits, ok := class.UnwrapHandle(v); ok {
		return class.box(bits)
	}
	words := twoWords{class.word, v.p}
	return *(*any)(unsafe.Pointer(&words))
}
