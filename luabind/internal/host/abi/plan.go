package abi

import "reflect"

// Plan says where the arguments and results of one signature lie in a Frame.
type Plan struct {
	// Params and Results have the slots of each, in the order of Slots.
	Params, Results [][]Slot
	// IsShort is set if the signature has one result at most, and a type of short.go covers it.
	IsShort bool

	pointerWords []uint8 // the words of the results that are pointers
	call         func(p *Plan, fn Func, f *Frame)
}

// Func is a Go function of any type.
type Func struct{ closure Pointer }

// FuncOf returns the function that fn holds.
func FuncOf(fn reflect.Value) Func {
	variable := reflect.New(fn.Type())
	variable.Elem().Set(fn)
	return Func{*(*Pointer)(variable.UnsafePointer())}
}

// Call calls fn, which has the plan's signature, with the arguments in f, and leaves its results there.
func (p *Plan) Call(fn Func, f *Frame) { p.call(p, fn, f) }

// Base returns what the slots of a Plan count from.
func (f *Frame) Base() Pointer { return Pointer(f) }

// NewPlan returns nil if a function of type t cannot be called through a Frame.
func NewPlan(t reflect.Type) *Plan {
	params, results := make([]reflect.Type, t.NumIn()), make([]reflect.Type, t.NumOut())
	for i := range params {
		params[i] = t.In(i)
	}
	for i := range results {
		results[i] = t.Out(i)
	}
	for _, typ := range append(params, results...) {
		if !isRegular(typ) {
			return nil
		}
	}
	p := &Plan{}
	if !p.assign(params, results) {
		return nil
	}
	for _, slots := range p.Params {
		for i := range slots {
			slots[i].isParam = true
		}
	}
	return p
}

// isRegular reports whether t is passed as just its Slots. The convention has other rules for the rest.
func isRegular(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array, reflect.Complex64, reflect.Complex128:
		return false
	case reflect.Struct:
		for i := range t.NumField() {
			if f := t.Field(i); f.Name == "_" || !isRegular(f.Type) {
				return false
			}
		}
	}
	return t.Size() > 0
}

// movePointers points the slots of the results that are pointers at a second row of words, so many
// bytes further, to which Call copies them.
func (p *Plan) movePointers(distance uintptr) {
	for _, slots := range p.Results {
		for i, s := range slots {
			if s.kind == pointer {
				p.pointerWords = append(p.pointerWords, uint8(s.offset/wordSize))
				slots[i].offset += distance
			}
		}
	}
}

// IsKnown reports whether there can be a Plan on this processor and version of Go.
func IsKnown() bool { return NewPlan(reflect.TypeFor[func()]()) != nil }
