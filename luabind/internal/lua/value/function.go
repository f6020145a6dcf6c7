package value

import "unsafe"

// Code is what a Function runs. Package vm has its only implementation.
type Code interface {
	// Position is where the function is written, or "" and 0 for one written in Go.
	Position() (file string, line int)
}

// Function is a Lua function: its code, and the outer variables that it uses.
type Function struct {
	Code Code
	// Upvalues holds a Cell for each variable that is assigned after its declaration, and the
	// value itself for any other.
	Upvalues []Value
}

// NewFunction returns a function with room for so many upvalues, in one allocation if they are few.
func NewFunction(code Code, upvalues int) *Function {
	switch upvalues {
	case 0:
		return &Function{Code: code}
	case 1:
		f := new(withRoom[Function, [1]Value])
		f.head = Function{code, f.room[:]}
		return &f.head
	case 2, 3:
		f := new(withRoom[Function, [3]Value])
		f.head = Function{code, f.room[:upvalues]}
		return &f.head
	}
	return &Function{code, make([]Value, upvalues)}
}

// withRoom allocates a head together with the values that it points at.
type withRoom[Head, Room any] struct {
	head Head
	room Room
}

// Value returns f as a Value.
func (f *Function) Value() Value { return Value{unsafe.Pointer(f), uint64(KindFunction)} }

// IsFunction reports whether v is a function.
func (v Value) IsFunction() bool { return v.n == uint64(KindFunction) && !v.IsNumber() }

// Function returns v if it is a function, and nil otherwise.
func (v Value) Function() *Function {
	if !v.IsFunction() {
		return nil
	}
	return (*Function)(v.p)
}

// AsFunction returns the function that v is known to be.
func (v Value) AsFunction() *Function { return (*Function)(v.p) }

// Cell is a variable that closures share.
type Cell struct {
	Held Value // never borrowed
	// Frozen marks a variable that was made while loading.
	Frozen bool
}

// Value returns c as a Value.
func (c *Cell) Value() Value { return Value{unsafe.Pointer(c), uint64(KindCell)} }

// Cell returns v if it is a cell, and nil otherwise.
func (v Value) Cell() *Cell {
	if !v.has(KindCell) {
		return nil
	}
	return (*Cell)(v.p)
}

// AsCell returns the cell that v is known to be.
func (v Value) AsCell() *Cell { return (*Cell)(v.p) }
