package vm

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Saves of format 1 name a frozen table by its number and its path in the walk of the first release.
// That walk differs from today's in four ways, which this file keeps: there was no library bit; the
// metatable of the globals held a table; a function's upvalues had another order; and a table with a
// far index led straight to these handlers of its metatable.
var firstHandlers = [...]string{"__add", "__sub", "__mul", "__div", "__pow", "__unm", "__len", "__eq", "__lt", "__le", "__call"}

// FirstFrozenTables is FrozenTables as saves of format 1 count them. One Table is nil.
func (e *Env) FirstFrozenTables() []FrozenTable {
	e.frozen.firstOnce.Do(func() {
		w := walk{seen: map[Value]bool{e.Bit.Value(): true}}
		w.start(e, e.frozen.firstRoots)
		gone := value.NewTable(0, 0)
		for i := 0; i < len(w.queue); i++ {
			r := w.queue[i]
			if fn := r.value.Function(); fn != nil {
				for _, upvalue := range firstOrder(fn) {
					w.visitUpvalue(fn, upvalue, r)
				}
				continue
			}
			w.visit(r)
			last := len(w.tables) - 1
			switch table, _ := r.value.Table(); {
			case table == nil:
			case table == gone:
				w.tables[last].Table = nil
			case table == e.Globals.Metatable():
				w.reach(gone.Value(), last, "nil")
			case table.HasFarIndex():
				for _, event := range firstHandlers {
					w.reach(Metamethod(r.value, value.String(event)), last, "(metatable)")
				}
			}
		}
		e.frozen.firstTables = w.tables
	})
	return e.frozen.firstTables
}

// firstOrder lists the indices of fn's upvalues in the order of the first release.
func firstOrder(fn *value.Function) []int {
	order := make([]int, len(fn.Upvalues))
	for i := range order {
		order[i] = i
	}
	if proto := CodeOf(fn).Proto; proto != nil {
		slices.SortFunc(order, func(a, b int) int { return proto.Upvalues[a].FirstPlace - proto.Upvalues[b].FirstPlace })
	}
	return order
}
