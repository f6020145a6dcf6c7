package leaf

import "github.com/btlua/btlua/luabind/internal/lua/value"

// shortcut describes the commonest expressions of a leaf: a slot, a slot plus a constant, and a
// slot compared with a constant. While the slot holds a number, the statement around one of these
// does it all in a single closure.
type shortcut struct {
	slot     int
	adds     bool
	compares ordering // or 0
	constant float64
}

// ifPlain returns s if it is a slot and no more.
func (s *shortcut) ifPlain() *shortcut {
	if s == nil || s.adds || s.compares != 0 {
		return nil
	}
	return s
}

// branch chooses between two continuations.
//
//go:noinline
func (s *shortcut) branch(general test, then, otherwise eval) eval {
	slot, accepted, k := s.slot, s.compares, s.constant
	return func(f *Frame) value.Value {
		if n, ok := f.Self.Slots.Cells[slot].Number(); ok && accepted.holds(n, k) || !ok && general(f) {
			return then(f)
		}
		return otherwise(f)
	}
}

// storeSum is the statement that puts the sum in a slot that no fact watches.
//
//go:noinline
func (s *shortcut) storeSum(into int, general, next eval) eval {
	slot, k := s.slot, s.constant
	return func(f *Frame) value.Value {
		cells := f.Self.Slots.Cells
		if n, ok := cells[slot].Number(); ok {
			cells[into].SetNumber(n + k)
			return next(f)
		}
		return general(f)
	}
}
