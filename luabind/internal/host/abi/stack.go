//go:build gc && !purego && !go1.29 && (386 || arm || wasm)

package abi

import (
	"reflect"
	"unsafe"
)

// Go lays the arguments out on the stack like the fields of a struct, and the results likewise from the
// next whole word. These are as many words as a Frame has.
const paramWords, resultWords = 16, 12

// Frame holds the words of one call. It may be used again, also during the call.
type Frame struct {
	words    [paramWords]uintptr
	pointers [resultWords]Pointer // the results that the collector must see
}

func (p *Plan) assign(params, results []reflect.Type) bool {
	var resultsSize int
	p.Params, p.paramWords = assignWords(params)
	p.Results, resultsSize = assignWords(results)
	p.movePointers(unsafe.Offsetof(Frame{}.pointers))
	return p.paramWords <= paramWords && resultsSize <= resultWords
}

func assignWords(types []reflect.Type) (assigned [][]Slot, words int) {
	var offset uintptr
	for _, t := range types {
		align := uintptr(t.Align())
		offset = (offset + align - 1) / align * align
		assigned = append(assigned, Slots(t, offset))
		offset += t.Size()
	}
	return assigned, int((offset + wordSize - 1) / wordSize)
}

// Call calls fn, which has the plan's signature, with the arguments in f, and leaves its results there.
func (p *Plan) Call(fn Func, f *Frame) {
	switch p.paramWords { // the results begin where the arguments end
	case 0:
		call[[0]uintptr](p, fn, f)
	case 1:
		call[[1]uintptr](p, fn, f)
	case 2:
		call[[2]uintptr](p, fn, f)
	case 3:
		call[[3]uintptr](p, fn, f)
	case 4:
		call[[4]uintptr](p, fn, f)
	case 5:
		call[[5]uintptr](p, fn, f)
	case 6:
		call[[6]uintptr](p, fn, f)
	case 7:
		call[[7]uintptr](p, fn, f)
	case 8:
		call[[8]uintptr](p, fn, f)
	case 9:
		call[[9]uintptr](p, fn, f)
	case 10:
		call[[10]uintptr](p, fn, f)
	case 11:
		call[[11]uintptr](p, fn, f)
	case 12:
		call[[12]uintptr](p, fn, f)
	case 13:
		call[[13]uintptr](p, fn, f)
	case 14:
		call[[14]uintptr](p, fn, f)
	case 15:
		call[[15]uintptr](p, fn, f)
	case 16:
		call[[16]uintptr](p, fn, f)
	}
}

// call gets a pointer back as a number. It stays in this function's own frame, and nothing is called,
// until it is a pointer again. The collector can only interrupt that by a signal, and then it takes every
// word of the frame for a pointer.
//
//go:nocheckptr
//go:noinline
func call[Params any](p *Plan, fn Func, f *Frame) {
	words := (*(*func(Params) [resultWords]uintptr)(Pointer(&fn)))(*(*Params)(Pointer(&f.words)))
	for _, i := range p.pointerWords {
		f.pointers[i] = *(*Pointer)(Pointer(&words[i]))
	}
	*(*[resultWords]uintptr)(f.words[:]) = words
}
