package luahost

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// maxInheritance is how many __index tables are followed.
const maxInheritance = 16

// HasMethods reports whether t holds or inherits a function, which makes it an object of the game.
func HasMethods(t *value.Table) bool {
	for _, t := range indexChain(t) {
		for _, item := range t.All() {
			if item.IsFunction() {
				return true
			}
		}
	}
	return false
}

// Member returns a field that t holds or inherits.
func Member(t *value.Table, name string) value.Value {
	for _, t := range indexChain(t) {
		if v := t.GetString(name); !v.IsNil() {
			return v
		}
	}
	return value.Value{}
}

// indexChain lists t and the __index tables behind it.
func indexChain(t *value.Table) []*value.Table {
	tables := []*value.Table{t}
	for len(tables) <= maxInheritance {
		next, ok := vm.Metamethod(t.Value(), vm.EventIndex).Table()
		if !ok {
			break
		}
		t = next
		tables = append(tables, t)
	}
	return tables
}
