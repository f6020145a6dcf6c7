package raw

import "unsafe"

// Index returns the address of element i of the array that starts at base.
func Index[T any](base *T, i int32) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(base), uintptr(i)*unsafe.Sizeof(*base)))
}

// As views the words that start at word as a T, which must hold no pointer.
func As[T any](word *uint64) *T { return (*T)(unsafe.Pointer(word)) }

// Bytes views words as bytes, in the platform's order.
func Bytes(words []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), len(words)*8)
}

// Slice returns the n elements that start at first.
func Slice[T any](first *T, n int) []T { return unsafe.Slice(first, n) }
