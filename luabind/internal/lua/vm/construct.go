package vm

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// NewTable is a table constructor whose operands have all been evaluated. keyed has keys and values
// in turn. An item wins over a key for the same place.
func (t *Thread) NewTable(items, keyed []Value) *value.Table {
	t.Allocate(value.TableBytes + len(items)*value.ItemBytes)
	table := value.NewTable(len(items), len(keyed)/2)
	table.SetList(items)
	for pair := range slices.Chunk(keyed, 2) {
		if f, ok := pair[0].Number(); !ok || !(f >= 1 && f <= float64(len(items)) && f == float64(int(f))) {
			t.RawSet(table, pair[0], pair[1])
		}
	}
	return table
}
