package value

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
)

// What a copied table and each of its entries cost.
const tableBytes, EntryBytes = 256, 96

// Copier copies values deeply, keeping order, cycles and sharing across all that it copies.
type Copier struct {
	tables Tables
	copies []*lua.LTable // by number in tables
	// replace returns what stands for a table that is not to be copied, or nil.
	replace func(*lua.LTable) *lua.LTable
}

// LiteralCopier copies plain data, such as what is written in a tree. Metatables and functions stay as they are.
func LiteralCopier() Copier { return Copier{tables: Tables{Shallow: true}} }

// StateCopier copies an agent's state. Functions are refused. Where replace returns a table, that
// stands for the given one.
func StateCopier(replace func(*lua.LTable) *lua.LTable) Copier {
	return Copier{replace: replace, tables: Tables{Skip: func(t *lua.LTable) bool { return replace(t) != nil }}}
}

// Copy returns what stands for v; its tables are empty until Finish. If v holds something that
// cannot be copied, it returns that instead.
func (c *Copier) Copy(v Value) (copied Value, refused lua.LValue) {
	if kind := v.Kind(); kind != KindTable && kind != KindOther {
		return v, nil
	}
	if refused := c.tables.Add(v.Boxed()); refused != nil {
		return Value{}, refused
	}
	for len(c.copies) < len(c.tables.Found) {
		c.copies = append(c.copies, sandbox.NewTable(len(c.tables.Found[len(c.copies)].Array), 0))
	}
	return FromLua(c.stand(v.Boxed())), nil
}

func (c *Copier) stand(v lua.LValue) lua.LValue {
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

// Finish fills the copies, and returns about what they cost.
func (c *Copier) Finish() (bytes int) {
	for number, contents := range c.tables.Found {
		for i, item := range contents.Array {
			contents.Array[i] = c.stand(item)
		}
		for i, pair := range contents.Hashed {
			contents.Hashed[i] = sandbox.Pair{Key: c.stand(pair.Key), Value: c.stand(pair.Value)}
		}
		contents.Metatable = c.stand(contents.Metatable)
		contents.Fill(c.copies[number])
		bytes += tableBytes + EntryBytes*(len(contents.Array)/4+len(contents.Hashed))
	}
	return bytes
}

// Copy copies v as a LiteralCopier does, and says about what the copy costs.
func Copy(v Value) (copied Value, bytes int) {
	c := LiteralCopier()
	copied, _ = c.Copy(v)
	return copied, c.Finish()
}

// Clone is Copy for a caller that charges nobody.
func (v Value) Clone() Value {
	copied, _ := Copy(v)
	return copied
}
