package leaf

import (
	"slices"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

const maxIndexChain = 16

// intern returns the one Value that stands for v in this mod's compiled code.
func (c *Compiler) intern(v lua.LValue) value.Value {
	switch v.(type) {
	case lua.LString, *lua.LTable, *lua.LFunction:
	default:
		return value.FromLua(v)
	}
	interned, ok := c.constants[v]
	if !ok {
		interned = value.FromLua(v)
		if t, ok := v.(*lua.LTable); ok && c.env.IsFrozen(t) {
			interned = value.Mirrored(t)
		}
		c.constants[v] = interned
	}
	return interned
}

func (c *Compiler) literal(s string) operand { return known(c.intern(lua.LString(s))) }

// runTime readies a constant for use at run time: it fills the mirror of each table that v reaches.
func (c *Compiler) runTime(v value.Value) value.Value {
	var pending []value.Value
	reach := func(v value.Value) value.Value {
		if m := v.Mirror(); m != nil && !c.mirrored[m] {
			c.mirrored[m] = true
			pending = append(pending, v)
		}
		return v
	}
	for reach(v); len(pending) > 0; pending = pending[1:] {
		t, _ := pending[0].Table()
		for key, item := t.Next(lua.LNil); key != lua.LNil; key, item = t.Next(key) {
			pending[0].Mirror().Add(reach(c.intern(key)), reach(c.intern(item)))
		}
	}
	return v
}

// frozenField returns object[key] if frozen tables alone decide it.
func (c *Compiler) frozenField(object, key value.Value) (value.Value, bool) {
	from := object.Boxed()
	for range maxIndexChain {
		t, ok := from.(*lua.LTable)
		if !ok || !c.env.IsFrozen(t) {
			break
		}
		if v := sandbox.Get(t, key.Lua()); v != lua.LNil || sandbox.Metatable(t) == lua.LNil {
			return c.intern(v), true
		}
		meta, ok := sandbox.Metatable(t).(*lua.LTable)
		if !ok || !c.env.IsFrozen(meta) {
			break
		}
		if from = meta.RawGetString("__index"); from == lua.LNil {
			return value.Value{}, true
		}
	}
	return value.Value{}, false
}

// choices returns a function that lists all that o may be, or nil.
func (o operand) choices() func() []value.Value {
	if o.form == constant {
		return func() []value.Value { return []value.Value{o.value} }
	}
	return o.among
}

// eitherOf lists what either of two operands may be.
func eitherOf(left, right func() []value.Value) func() []value.Value {
	if left == nil || right == nil {
		return nil
	}
	return sync.OnceValue(func() []value.Value {
		if a, b := left(), right(); a != nil && b != nil {
			return distinct(slices.Concat(a, b))
		}
		return nil
	})
}

// fieldsOf lists what object[key] may be, where the object is one of a few frozen tables.
func (c *Compiler) fieldsOf(object, key operand) func() []value.Value {
	objects := object.choices()
	if objects == nil {
		return nil
	}
	return sync.OnceValue(func() []value.Value {
		var fields []value.Value
		for _, o := range objects() {
			more, ok := c.possibleFields(o, key)
			if !ok {
				return nil
			}
			c.steps -= len(more)
			if fields = distinct(append(append(fields, more...), value.Value{})); fields == nil {
				return nil
			}
		}
		return fields
	})
}

func (c *Compiler) possibleFields(object value.Value, key operand) (fields []value.Value, ok bool) {
	if !object.Truthy() { // indexing it is an error
		return nil, true
	}
	if key.form == constant {
		field, ok := c.frozenField(object, key.value)
		return []value.Value{field}, ok
	}
	entries, ok := c.entries(object, maxChoices)
	for _, entry := range entries {
		fields = append(fields, entry.Value)
	}
	return fields, ok
}

// entries returns what pairs gives for a frozen table with no metatable and few enough entries.
func (c *Compiler) entries(table value.Value, most int) (entries []value.Entry, ok bool) {
	t, _ := table.Table()
	if table.Mirror() == nil || sandbox.Metatable(t) != lua.LNil {
		return nil, false
	}
	m := c.runTime(table).Mirror()
	if len(m.Items)+len(m.Entries) > most {
		return nil, false
	}
	for i, item := range m.Items {
		entries = append(entries, value.Entry{Key: value.Number(float64(i + 1)), Value: item})
	}
	return append(entries, m.Entries...), true
}

// distinct returns nil if there are too many values to choose among.
func distinct(values []value.Value) []value.Value {
	var kept []value.Value
	for _, v := range values {
		if !slices.ContainsFunc(kept, v.Same) {
			kept = append(kept, v)
		}
		if len(kept) > maxChoices+1 { // and nil
			return nil
		}
	}
	return kept
}
