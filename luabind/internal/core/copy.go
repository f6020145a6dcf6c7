package core

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/sandbox"
	"github.com/btlua/btlua/luabind/internal/value"
)

// What a copied table and each of its entries cost.
const tableBytes, entryBytes = 256, 96

// copier copies values deeply, keeping order, cycles and sharing across all that it copies.
type copier struct {
	tables value.Tables
	copies []*lua.LTable // by number in tables
	// replace returns what stands for a table that is not to be copied, or nil.
	replace func(*lua.LTable) *lua.LTable
}

// literalCopier copies what is written in a tree. Metatables and functions stay as they are.
func literalCopier() copier { return copier{tables: value.Tables{Shallow: true}} }

// stateCopier copies an agent's state. Functions are refused.
func stateCopier(replace func(*lua.LTable) *lua.LTable) copier {
	return copier{replace: replace, tables: value.Tables{Skip: func(t *lua.LTable) bool { return replace(t) != nil }}}
}

func (m *mod) frozenSelf(t *lua.LTable) *lua.LTable {
	if m.isFrozen(t) {
		return t
	}
	return nil
}

// copyLiteral returns a copy of v and about what it costs.
func copyLiteral(v value.Value) (copied value.Value, bytes int) {
	c := literalCopier()
	copied, _ = c.copy(v)
	return copied, c.finish()
}

// copy returns what stands for v; its tables are empty until finish. If v holds something that
// cannot be copied, it returns that instead.
func (c *copier) copy(v value.Value) (copied value.Value, refused lua.LValue) {
	if kind := v.Kind(); kind != value.KindTable && kind != value.KindOther {
		return v, nil
	}
	if refused := c.tables.Add(v.Boxed()); refused != nil {
		return value.Value{}, refused
	}
	for len(c.copies) < len(c.tables.Found) {
		c.copies = append(c.copies, sandbox.NewTable(len(c.tables.Found[len(c.copies)].Array), 0))
	}
	return value.FromLua(c.stand(v.Boxed())), nil
}

func (c *copier) stand(v lua.LValue) lua.LValue {
	t, ok := v.(*lua.LTable)
	if !ok {
		return v
	}
	if number, ok := c.tables.Number(t); ok {
		return c.copies[number]
	}
	if c.replace != nil && c.replace(t) != nil {
		return c.replace(t)
	}
	return t // a literal's metatable, or a deleted key that nothing else reaches
}

// finish fills the copies, and returns about what they cost.
func (c *copier) finish() (bytes int) {
	for number, contents := range c.tables.Found {
		for i, item := range contents.Array {
			contents.Array[i] = c.stand(item)
		}
		for i, pair := range contents.Hashed {
			contents.Hashed[i] = sandbox.Pair{Key: c.stand(pair.Key), Value: c.stand(pair.Value)}
		}
		contents.Metatable = c.stand(contents.Metatable)
		contents.Fill(c.copies[number])
		bytes += tableBytes + entryBytes*(len(contents.Array)/4+len(contents.Hashed))
	}
	return bytes
}

// Unsavable is the error for a function, or the like, in the named place of an agent's state.
func Unsavable(place string, v lua.LValue) error {
	return fmt.Errorf("%s holds %s, which cannot be saved; keep only data in bb and c.mem", place, value.Describe(v))
}
