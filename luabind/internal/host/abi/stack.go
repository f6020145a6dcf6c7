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
	var paramsSize, resultsSize int
	p.Params, paramsSize = assignWords(params)
	p.Results, resultsSize = assignWords(results)
	p.movePointers(unsafe.Offsetof(Frame{}.pointers))
	p.call = calls[min(paramsSize, paramWords)]
	return paramsSize <= paramWords && resultsSize <= resultWords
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

// calls has a function for each size of the arguments, since the results begin where those end.
var calls = [paramWords + 1]func(*Plan, Func, *Frame){
	call[[0]uintptr], call[[1]uintptr], call[[2]uintptr], call[[3]uintptr], call[[4]uintptr], call[[5]uintptr],
	call[[6]uintptr], call[[7]uintptr], call[[8]uintptr], call[[9]uintptr], call[[10]uintptr], call[[11]uintptr],
	call[[12]uintptr], call[[13]uintptr], call[[14]uintptr], call[[15]uintptr], call[[16]uintptr],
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
