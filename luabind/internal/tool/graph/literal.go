package graph

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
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
	inside []*lua.LTable
}

// NewSpeller returns a Speller that has spelled nothing.
func NewSpeller() *Speller { return &Speller{left: maxBytes} }

// Literal returns v as data. It runs no script code.
func (s *Speller) Literal(v lua.LValue) outline.Literal {
	switch v := v.(type) {
	case *lua.LNilType:
		return outline.Literal{}
	case lua.LBool:
		return outline.Bool(bool(v))
	case lua.LNumber:
		return outline.Number(float64(v))
	case lua.LString:
		if len(v) > max(s.left, 100) {
			return outline.Opaque("too long")
		}
		s.left -= len(v)
		return outline.String(string(v))
	case *lua.LFunction:
		return outline.Function()
	case *lua.LTable:
		return s.table(v)
	}
	if key := tree.Key(v); key != "" {
		return outline.Key(key)
	}
	if vec, ok := value.FromLua(v).Vec(); ok {
		return outline.Vec(vec.X, vec.Y, vec.Z)
	}
	if status, ok := value.FromLua(v).Status(); ok {
		return outline.Status(status.String())
	}
	return outline.Opaque(sandbox.TypeName(v))
}

func (s *Speller) table(t *lua.LTable) outline.Literal {
	switch {
	case slices.Contains(s.inside, t):
		return outline.Opaque("cycle")
	case len(s.inside) >= outline.MaxNesting-2: // a node's braces and a vec's brackets count too
		return outline.Opaque("too deep")
	}
	s.inside = append(s.inside, t)
	defer func() { s.inside = s.inside[:len(s.inside)-1] }()
	l := outline.Table(nil, nil)
	for key, item := sandbox.Next(t, lua.LNil); key != lua.LNil; key, item = sandbox.Next(t, key) {
		s.left -= entryBytes
		if s.left < 0 {
			return outline.Opaque("too large")
		}
		if key == lua.LNumber(len(l.List)+1) {
			l.List = append(l.List, s.Literal(item))
		} else {
			l.Fields = append(l.Fields, outline.Field{Key: s.Literal(key), Value: s.Literal(item)})
		}
	}
	return l
}
