package value

// Cell stores one Value in two words. A vector keeps its other two in the Slots' tails.
type Cell struct {
	ref *Ref
	x   float64
}

type tail struct{ y, z float64 }

// Slots is a fixed row of values. It costs two words a slot until it first holds a vector.
type Slots struct {
	Cells []Cell
	tails *[]tail
}

// Get returns the value in slot i.
func (s *Slots) Get(i int) Value {
	cell := s.Cells[i]
	if cell.ref == &vecMark {
		rest := (*s.tails)[i]
		return Value{cell.ref, cell.x, rest.y, rest.z}
	}
	return Value{ref: cell.ref, x: cell.x}
}

// Set stores v in slot i.
func (s *Slots) Set(i int, v Value) {
	s.Cells[i] = Cell{v.ref, v.x}
	if v.ref == &vecMark {
		s.setTail(i, v.y, v.z)
	}
}

func (s *Slots) setTail(i int, y, z float64) {
	if s.tails == nil {
		tails := make([]tail, len(s.Cells))
		s.tails = &tails
	}
	(*s.tails)[i] = tail{y, z}
}

// CopyFrom makes s hold what from holds, and reports whether any of that is Mutable. It reuses
// s's storage where that is large enough.
func (s *Slots) CopyFrom(from *Slots) (mutable bool) {
	s.Cells = append(s.Cells[:0], from.Cells...)
	for i := range s.Cells {
		mutable = mutable || s.Cells[i].Mutable()
	}
	if s.tails != nil && len(*s.tails) < len(s.Cells) {
		s.tails = nil
	}
	if from.tails != nil {
		if s.tails == nil {
			s.tails = new([]tail)
		}
		*s.tails = append((*s.tails)[:0], *from.tails...)
	}
	return mutable
}

// Number returns the cell's value if it is a number.
func (c *Cell) Number() (float64, bool) { return c.x, c.ref == &numberMark }

// SetNumber stores a number.
func (c *Cell) SetNumber(f float64) { *c = Cell{&numberMark, f} }

// Truthy reports whether the cell holds neither nil nor false.
func (c *Cell) Truthy() bool { return c.ref != nil && c.ref != &falseMark }

// Holds reports whether the cell is known to hold v, which is not a vector. Equal strings may
// count as different.
func (c *Cell) Holds(v Value) bool { return c.ref == v.ref && sameBits(c.x, v.x) }

// HoldsBool reports whether the cell holds b.
func (c *Cell) HoldsBool(b bool) bool { return c.ref == Bool(b).ref }

// Put stores v, which is not a vector.
func (c *Cell) Put(v Value) { *c = Cell{v.ref, v.x} }

// Mutable reports whether the cell holds something that can change without a store to the cell.
func (c *Cell) Mutable() bool { return c.ref != nil && c.ref.kind >= KindTable }

// Value returns what the cell holds, which is not a vector.
func (c *Cell) Value() Value { return Value{ref: c.ref, x: c.x} }
