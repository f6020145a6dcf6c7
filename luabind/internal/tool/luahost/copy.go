package luahost

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
)

// What a copied table and each of its entries cost.
const tableBytes, entryBytes = 256, 48

// maxInheritance is how many __index tables are followed.
const maxInheritance = 16

// Copier copies values deeply, keeping order, cycles and sharing.
type Copier struct {
	// VM is charged for the copies.
	VM *sandbox.VM
	// Replace returns what stands for a value, or nil to have it copied.
	Replace func(lua.LValue) (lua.LValue, error)
	// Metatables makes a copy share its original's metatable, in place of having none.
	Metatables bool
}

// Copy returns the copy of v.
func (c Copier) Copy(v lua.LValue) (_ lua.LValue, failure error) {
	copies := map[*lua.LTable]*lua.LTable{}
	var pending []*lua.LTable
	copyOf := func(v lua.LValue) lua.LValue {
		t, isTable := v.(*lua.LTable)
		if copied, ok := copies[t]; ok {
			return copied
		}
		switch other, err := c.Replace(v); {
		case err != nil:
			failure = err
		case other != nil:
			return other
		case isTable:
			copies[t], pending = sandbox.NewTable(0, 0), append(pending, t)
			return copies[t]
		}
		return v
	}
	root := copyOf(v)
	for i := 0; i < len(pending) && failure == nil; i++ {
		contents := sandbox.ContentsOf(pending[i])
		if err := c.VM.Allocate(tableBytes + entryBytes*(len(contents.Array)+len(contents.Hashed))); err != nil {
			return nil, err
		}
		for k, item := range contents.Array {
			contents.Array[k] = copyOf(item)
		}
		for k, pair := range contents.Hashed {
			if pair.Value != lua.LNil {
				contents.Hashed[k] = sandbox.Pair{Key: copyOf(pair.Key), Value: copyOf(pair.Value)}
			}
		}
		if !c.Metatables {
			contents.Metatable = lua.LNil
		}
		contents.Fill(copies[pending[i]])
	}
	return root, failure
}

// HasMethods reports whether t holds or inherits a function, which makes it an object of the game.
func HasMethods(t *lua.LTable) bool {
	for _, t := range indexChain(t) {
		for key, item := sandbox.Next(t, lua.LNil); key != lua.LNil; key, item = sandbox.Next(t, key) {
			if item.Type() == lua.LTFunction {
				return true
			}
		}
	}
	return false
}

// Member returns a field that t holds or inherits.
func Member(t *lua.LTable, name string) lua.LValue {
	for _, t := range indexChain(t) {
		if v := Field(t, name); v != lua.LNil {
			return v
		}
	}
	return lua.LNil
}

// indexChain lists t and the __index tables behind it.
func indexChain(t *lua.LTable) []*lua.LTable {
	tables := []*lua.LTable{t}
	for len(tables) <= maxInheritance {
		meta, ok := sandbox.Metatable(t).(*lua.LTable)
		if !ok {
			break
		}
		if t, ok = Field(meta, "__index").(*lua.LTable); !ok {
			break
		}
		tables = append(tables, t)
	}
	return tables
}
