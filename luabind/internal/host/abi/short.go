package abi

// Most signatures need few registers. Where Plan.IsShort, the caller may skip Plan.Call and make the call
// itself, with one of the types below, which spares it a call and most of the copying.

// Go gives each scalar the next free integer or floating-point register, and starts again for the
// results. These are as many as a Frame has; both processors have at least so many.
const (
	intParams, floatParams   = 9, 12
	intResults, floatResults = 6, 6
)

// Registers is the Frame of a processor that passes values in registers.
type Registers struct {
	Ints     [intParams]uintptr
	Floats   [floatParams]float64
	Pointers [intResults]Pointer // the results that the collector must see
}

// Registers is only for the Frame of a short Plan.
func (f *Frame) Registers() *Registers { return (*Registers)(Pointer(f)) }

type (
	// OfTwoWords covers a short signature with at most two integers as parameters, and no pointer in its results.
	OfTwoWords = func(a, b uintptr) (i, j uintptr, x, y, z float64)
	// Short covers a short signature with no pointer in its results.
	Short = func(a, b, c, d, e, f uintptr, g, h, k, l, m, n float64) (i, j uintptr, x, y, z float64)
	// ShortPointer covers a short signature whose result is a pointer, a string or a slice.
	ShortPointer = func(a, b, c, d, e, f uintptr, g, h, k, l, m, n float64) (p Pointer, length uintptr)
)

// As returns fn under a type that covers its own.
func As[F OfTwoWords | Short | ShortPointer](fn *Func) F { return *(*F)(Pointer(fn)) }
