package value

// Slots is a fixed row of values, such as an agent's keys. Storing a vector allocates only the
// first time: the row then has room for one in each slot, and its Values borrow from there.
type Slots struct {
	// Values may be read directly by code that uses a vector at once, and written directly with
	// anything but a borrowed vector.
	Values []Value
	vecs   *[]Vec
}

// Get returns the value in slot i, in a form that stays valid.
func (s *Slots) Get(i int) Value { return s.Values[i].Keep() }

// Set stores v in slot i.
func (s *Slots) Set(i int, v Value) {
	if v.IsVec() {
		s.SetVec(i, *v.AsVec())
	} else {
		s.Values[i] = v
	}
}

// SetVec stores a vector in slot i.
func (s *Slots) SetVec(i int, v Vec) {
	if s.vecs == nil || len(*s.vecs) < len(s.Values) {
		vecs := make([]Vec, len(s.Values))
		s.vecs = &vecs
	}
	(*s.vecs)[i] = v
	s.Values[i] = Borrow(&(*s.vecs)[i])
}

// CopyFrom makes s hold what from holds, and reports whether any of that is Mutable. It reuses
// s's storage where that is large enough.
func (s *Slots) CopyFrom(from *Slots) (mutable bool) {
	s.Values = append(s.Values[:0], from.Values...)
	for i, v := range s.Values {
		if v.Borrowed() {
			s.SetVec(i, *v.AsVec())
		}
		mutable = mutable || v.Mutable()
	}
	return mutable
}
