package vm

import "github.com/btlua/btlua/luabind/internal/lua/value"

// The textbook class runs `self.__index = self` in its constructor, which a frozen table would
// refuse. So freezing makes that store ahead in each table that has or inherits such a function, and
// the constructor then stores what is there already. An instance cannot be told from a subclass, so
// the field is hidden from pairs.

// classes remembers which tables have or inherit such a constructor.
type classes map[*value.Table]bool

// prepare sets the __index of table if it may need one.
func (known classes) prepare(table *value.Table) {
	if table.GetName(EventIndex).IsNil() && known.includes(table, maxChain) {
		table.SetHidden(EventIndex, table.Value())
	}
}

func (known classes) includes(table *value.Table, links int) bool {
	found, seen := known[table]
	if seen || links == 0 {
		return found
	}
	for _, v := range table.All() {
		if fn := v.Function(); fn != nil && CodeOf(fn).Proto != nil {
			found = found || CodeOf(fn).Proto.SetsIndex
		}
	}
	if parent, ok := Metamethod(table.Value(), EventIndex).Table(); ok && !found {
		found = known.includes(parent, links-1)
	}
	known[table] = found
	return found
}
