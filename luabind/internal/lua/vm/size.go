package vm

import "github.com/btlua/btlua/luabind/internal/lua/value"

// What a closure and its parts are taken to cost.
const (
	FunctionBytes = 48
	UpvalueBytes  = 16
	CellBytes     = 24
)

const (
	vecBytes = 24
	// A string of this length is counted once, however many places hold it.
	sharedStringBytes = 256
)

// Sized is a value.Holder that takes memory of its own, besides what it holds.
type Sized interface{ Size() int }

// Sizer estimates the bytes that values keep alive. It counts each table once, and nothing that is
// frozen. The result depends on the contents alone, so a restored value has the saved one's size.
//
// So equal long strings count once. To make that true, the Sizer replaces them all with the first.
type Sizer struct {
	env     *Env
	bytes   int
	seen    map[Value]bool
	texts   map[string]Value // the first copy of each long string
	firsts  map[Value]Value  // likewise, by the address of any copy
	pending []Value
}

// NewSizer returns a Sizer that has counted nothing.
func NewSizer(env *Env) *Sizer {
	return &Sizer{env: env, seen: map[Value]bool{}, texts: map[string]Value{}, firsts: map[Value]Value{}}
}

// Add counts v and all that it reaches. It returns the equal value that the caller should keep.
func (s *Sizer) Add(v Value) Value {
	v = s.firstCopy(v)
	s.reach(v)
	for len(s.pending) > 0 {
		last := len(s.pending) - 1
		next := s.pending[last]
		s.pending = s.pending[:last]
		s.visit(next)
	}
	return v
}

func (s *Sizer) firstCopy(v Value) Value {
	text, _ := v.Text()
	if !v.IsString() || len(text) < sharedStringBytes {
		return v
	}
	if _, known := s.firsts[v]; !known {
		if _, known := s.texts[text]; !known {
			s.texts[text] = v
		}
		s.firsts[v] = s.texts[text]
	}
	return s.firsts[v]
}

// AddTask counts the frames of a waiting task, and all that they reach.
func (s *Sizer) AddTask(k *Task) {
	for i, v := range k.frames {
		s.count(valueBytes)
		k.frames[i] = s.Add(v)
	}
}

// Skip makes later calls leave out the tables, functions and long strings that v reaches.
func (s *Sizer) Skip(v Value) {
	bytes := s.bytes
	s.Add(v)
	s.bytes = bytes
}

// Bytes returns the total so far.
func (s *Sizer) Bytes() int { return s.bytes }

func (s *Sizer) count(bytes int) { s.bytes += min(bytes, largestLimit+largestLimit/2-s.bytes) }

func (s *Sizer) reach(v Value) {
	text, isText := v.Text()
	switch {
	case isText && len(text) < sharedStringBytes:
		s.count(len(text))
	case v.IsVec():
		s.count(vecBytes)
	case (isText || v.Mutable() && !v.IsHost()) && !s.env.shares(v) && !s.seen[v]:
		s.seen[v] = true
		s.pending = append(s.pending, v)
	}
}

func (s *Sizer) visit(v Value) {
	switch v.Kind() {
	case value.KindString:
		s.count(len(v.String()))
	case value.KindTable:
		s.visitTable(v.AsTable())
	case value.KindCell:
		s.count(CellBytes)
		v.AsCell().Held = s.firstCopy(v.AsCell().Held)
		s.reach(v.AsCell().Held)
	case value.KindFunction:
		s.count(FunctionBytes)
		s.visitFunction(v.AsFunction())
	case value.KindObject:
		if holder, ok := v.Object().(value.Holder); ok {
			s.count(FunctionBytes)
			s.reachAll(holder.Holds())
		}
		if sized, ok := v.Object().(Sized); ok {
			s.count(sized.Size())
		}
	}
}

// visitFunction leaves the strings of an interpreted closure, since gopher-lua holds them too.
func (s *Sizer) visitFunction(fn *value.Function) {
	if _, isCompiled := fn.Code.(*Code); isCompiled {
		for i, v := range fn.Upvalues {
			if v.IsString() {
				fn.Upvalues[i] = s.firstCopy(v)
			}
		}
	}
	s.reachAll(fn.Upvalues)
}

func (s *Sizer) reachAll(values []Value) {
	for _, v := range values {
		s.count(UpvalueBytes)
		s.reach(v)
	}
}

func (s *Sizer) visitTable(table *value.Table) {
	s.count(table.Size())
	table.ReplaceStrings(s.firstCopy)
	for _, key := range table.Shape().Keys() { // deleted ones too
		s.reach(key)
	}
	for _, v := range table.All() {
		s.reach(v)
	}
	s.reach(table.Metatable().Value())
}

// shares reports whether v belongs to no agent: it is frozen, or a function of Go. e may be nil.
func (e *Env) shares(v Value) bool {
	switch v.Kind() {
	case value.KindString:
		return false
	case value.KindTable:
		return v.AsTable().Frozen()
	case value.KindCell:
		return v.AsCell().Frozen
	case value.KindFunction:
		if fn := v.AsFunction(); len(fn.Upvalues) == 0 && CodeOf(fn).Proto == nil {
			return true
		}
	}
	return e != nil && e.IsFrozen(v)
}
