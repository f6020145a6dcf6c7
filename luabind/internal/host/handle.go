package host

import (
	"maps"
	"reflect"
	"slices"

	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// A handle's bits are its integers side by side, the first in the lowest place. Saves hold them.

// ExposeHandle lists T as a handle. Each of its methods is a function that takes a T first.
func ExposeHandle[T comparable](methods Module) Class {
	c := Expose[T](slices.Sorted(maps.Keys(methods))...)
	c.isHandle, c.functions = true, maps.Clone(methods)
	return c
}

// ZeroIsNil makes the zero handle nil in Lua, and nil that handle in the game.
func (c Class) ZeroIsNil() Class {
	c.zeroIsNil = true
	return c
}

// whyNoHandle returns "" if values of type t can be handles.
func whyNoHandle(t reflect.Type) string {
	switch {
	case !holdsOnlyIntegers(t):
		return "a handle is an integer, or a struct or an array of integers; expose a pointer with Expose"
	case t.PkgPath() == "" || formOf(t) == formDuration || formOf(t) == formStatus:
		return "every value of that type would be one; give the handle a type of its own"
	case t.Size() > 8 || len(abi.Slots(t, 0)) == 0:
		return "a handle has from 1 to 8 bytes; use an index into a table of your own, or a pointer"
	}
	return ""
}

func holdsOnlyIntegers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			if !holdsOnlyIntegers(t.Field(i).Type) {
				return false
			}
		}
		return true
	case reflect.Array:
		return holdsOnlyIntegers(t.Elem())
	}
	return t.Kind() >= reflect.Int && t.Kind() <= reflect.Uint64
}

func handleClassOf(t reflect.Type, name string) *value.Class {
	slots := abi.Slots(t, 0)
	return value.HandleClassOf(t, name, func(bits uint64) any {
		handle := reflect.New(t)
		storeHandle(handle.UnsafePointer(), slots, bits)
		return handle.Elem().Interface()
	})
}

func loadHandle(base abi.Pointer, slots []abi.Slot) (bits uint64) {
	var shift uint
	for _, s := range slots {
		bits |= s.Load(base) << (shift & 63)
		shift += s.Bits()
	}
	return bits
}

func storeHandle(base abi.Pointer, slots []abi.Slot, bits uint64) {
	for _, s := range slots {
		unused := (64 - s.Bits()) & 63
		s.Store(base, bits<<unused>>unused)
		bits >>= s.Bits() & 63
	}
}

// Handle returns the handle that a save names by its class and its bits. It reports false if the game
// has no such class, or if that has no such handle.
func (b *Binding) Handle(class string, bits uint64) (value.Value, bool) {
	for _, c := range b.classes {
		if c.isHandle && c.name == class {
			var size uint
			for _, s := range b.shapeOf(c.typ).alone.slots {
				size += s.Bits()
			}
			if bits == 0 && c.zeroIsNil {
				return value.Value{}, true
			}
			return c.objects.WrapHandle(bits), bits>>size == 0
		}
	}
	return value.Value{}, false
}
