//go:build gc && !purego && !go1.29 && (amd64 || arm64)

package abi

import (
	"reflect"
	"unsafe"
)

// Frame holds the registers of one call. It may be used again, also during the call.
type Frame Registers

// The registers that the type Short has: for parameters of each sort, and for results.
const shortParams, shortIntResults, shortFloatResults = 6, 2, 3

func (p *Plan) assign(params, results []reflect.Type) bool {
	var paramsFit, resultsFit bool
	p.Params, paramsFit = assignRegisters(params, intParams, floatParams)
	p.Results, resultsFit = assignRegisters(results, intResults, floatResults)
	p.movePointers(unsafe.Offsetof(Frame{}.Pointers))
	_, fewParams := assignRegisters(params, shortParams, shortParams)
	_, fewResults := assignRegisters(results, shortIntResults, shortFloatResults)
	givesSlice := len(results) == 1 && results[0].Kind() == reflect.Slice
	p.call, p.IsShort = callAny, fewParams && len(results) <= 1 && (fewResults || givesSlice)
	return paramsFit && resultsFit
}

func assignRegisters(types []reflect.Type, mostInts, mostFloats uintptr) (assigned [][]Slot, fits bool) {
	var ints, floats uintptr
	for _, t := range types {
		slots := Slots(t, 0)
		for i, s := range slots {
			if s.kind == float {
				s.offset = unsafe.Offsetof(Frame{}.Floats) + floats*wordSize
				floats++
			} else {
				s.offset = ints * wordSize
				ints++
			}
			s.room = uint8(wordSize)
			slots[i] = s
		}
		assigned = append(assigned, slots)
	}
	return assigned, ints <= mostInts && floats <= mostFloats
}

type anyFunction = func(
	a, b, c, d, e, f, g, h, i uintptr, j, k, l, m, n, o, p, q, r, s, t, u float64,
) (_, _, _, _, _, _ uintptr, _, _, _, _, _, _ float64)

// callAny gets a pointer back as a number. It stays in this function's own frame, and nothing is called,
// until it is a pointer again. The collector can only interrupt that by a signal, and then it takes every word
// of the frame for a pointer.
//
//go:norace
//go:nocheckptr
//go:noinline
func callAny(p *Plan, fn Func, f *Frame) {
	var words [intResults]uintptr
	n, x := &f.Ints, &f.Floats
	words[0], words[1], words[2], words[3], words[4], words[5], x[0], x[1], x[2], x[3], x[4], x[5] = (*(*anyFunction)(Pointer(&fn)))(
		n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8],
		x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7], x[8], x[9], x[10], x[11])
	n[0], n[1], n[2], n[3], n[4], n[5] = words[0], words[1], words[2], words[3], words[4], words[5]
	for _, i := range p.pointerWords {
		f.Pointers[i] = *(*Pointer)(Pointer(&words[i]))
	}
}
