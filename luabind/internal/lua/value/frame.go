package value

import "unsafe"

const valueSize = int(unsafe.Sizeof(Value{}))

// Frame is a place in a stack of Values, where the registers of a call begin. Nothing checks the
// bounds of a register: whoever makes a call sees that its frame fits, once.
type Frame struct{ first *Value }

// FrameAt returns the place of v, which lies in a stack.
func FrameAt(v *Value) Frame { return Frame{v} }

// At returns register i.
func (f Frame) At(i int) *Value { return (*Value)(unsafe.Add(unsafe.Pointer(f.first), i*valueSize)) }

// From returns the frame that begins at register i.
func (f Frame) From(i int) Frame { return Frame{f.At(i)} }

// Values returns the first count registers.
func (f Frame) Values(count int) []Value { return unsafe.Slice(f.first, count) }

// Fill copies values to the first registers, which do not lie after them. For a few, it is quicker than copy.
func (f Frame) Fill(values []Value) {
	for i, v := range values {
		f.At(i).Put(v)
	}
}

// Fits reports whether size registers from f end before the place end, in the same stack.
func (f Frame) Fits(size int, end Frame) bool {
	return uintptr(unsafe.Pointer(f.first))+uintptr(size*valueSize) <= uintptr(unsafe.Pointer(end.first))
}

// kindRange marks the register that holds a function's extra arguments.
const kindRange = KindCell + 1

// Range returns a Value that stands for values, to be kept in a register.
func Range(values []Value) Value {
	return Value{unsafe.Pointer(unsafe.SliceData(values)), uint64(kindRange) | uint64(len(values))<<32}
}

// AsRange returns the values of what is known to be a Range.
func (v Value) AsRange() []Value { return unsafe.Slice((*Value)(v.p), int(v.n>>32)) }
