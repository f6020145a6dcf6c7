package graph

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// A Speller spells about maxBytes, since a table that stands in many places is spelled in each.
const (
	maxBytes   = 16 << 20
	entryBytes = 8
)

// Speller turns Lua values into literals. A cycle, and what is past its limits, becomes opaque.
type Speller struct {
	left   int
	inside []*value.Table
}

// NewSpeller returns a Speller that has spelled nothing.
func NewSpeller() *Speller { return &Speller{left: maxBytes} }

// Literal returns v as data. It runs no script code.
func (s *Speller) Literal(v value.Value) outline.Literal {
	switch v.Kind() {
	case value.KindNil:
		return outline.Literal{}
	case value.KindBool:
		return outline.Bool(v.Truthy())
	case value.KindNumber:
		return outline.Number(v.Float())
	case value.KindString:
		text := v.String()
		if len(text) > max(s.left, 100) {
			return outline.Opaque("too long")
		}
		s.left -= len(text)
		return outline.String(text)
	case value.KindFunction:
		return outline.Function()
	case value.KindTable:
		return s.table(v.AsTable())
	}
	if key := tree.Key(v); key != "" {
		return outline.Key(key)
	}
	if vec, ok := v.Vec(); ok {
		return outline.Vec(vec.X, vec.Y, vec.Z)
	}
	if status, ok := v.Status(); ok {
		return outline.Status(status.String())
	}
	return outline.Opaque(v.TypeName())
}

func (s *Speller) table(t *value.Table) outline.Literal {
	switch {
	case slices.Contains(s.inside, t):
		return outline.Opaque("cycle")
	case len(s.inside) >= outline.MaxNesting-2: // a node's braces and a vec's brackets count too
		return outline.Opaque("too deep")
	}
	s.inside = append(s.inside, t)
	defer func() { s.inside = s.inside[:len(s.inside)-1] }()
	l := outline.Table(nil, nil)
	for key, item := range t.All() {
		s.left -= entryBytes
		if s.left < 0 {
			return outline.Opaque("too large")
		}
		if key == value.Int(len(l.List)+1) {
			l.List = append(l.List, s.Literal(item))
		} else {
			l.Fields = append(l.Fields, outline.Field{Key: s.Literal(key), Value: s.Literal(item)})
		}
	}
	return l
}
