package lib

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

const (
	// A list of up to keptItems is sorted in memory that the Thread keeps.
	keptItems = 256
	// compareSteps is the price of one comparison and its move, besides a call.
	compareSteps = 8
)

// tableSort sorts a copy, so a comparison that fails or changes the table cannot corrupt it.
func tableSort(t *vm.Thread, args vm.Args) value.Value {
	table, order := args.Writable(1), args.Get(2)
	if !order.IsNil() && !order.IsFunction() {
		args.RaiseType(2, "function")
	}
	count, w := table.Len(), workspaceOf(t)
	var room []value.Value
	if count > keptItems {
		t.Charge(min(count, vm.LargestInt/value.ItemBytes+1) * value.ItemBytes)
	} else {
		room, w.sorting = w.sorting, nil
	}
	room = slices.Grow(room, count+count/2)[:count+count/2]
	values := room[:count]
	for i := range values {
		values[i] = table.GetInt(i + 1)
	}
	s := sorter{t, order, room[count:]}
	s.sort(values)
	if items, dense := table.Items(); dense && len(items) == count && !slices.Contains(values, value.Value{}) {
		copy(items, values)
	} else {
		for i, v := range values {
			t.Pay(table.SetInt(i+1, v))
		}
	}
	if count <= keptItems {
		clear(room)
		w.sorting = room[:0]
	}
	return value.None()
}

// sorter is a stable merge sort. Scripts can observe the order of its comparisons, so that must never change.
type sorter struct {
	t       *vm.Thread
	order   value.Value
	scratch []value.Value // has room for half the values
}

func (s *sorter) sort(values []value.Value) {
	if len(values) <= 2 {
		if len(values) == 2 && s.less(values[1], values[0]) {
			values[0], values[1] = values[1], values[0]
		}
		return
	}
	middle := len(values) / 2
	s.sort(values[:middle])
	s.sort(values[middle:])
	left := s.scratch[:copy(s.scratch, values[:middle])]
	taken, right, to := 0, middle, 0
	for ; taken < len(left) && right < len(values); to++ {
		if s.less(values[right], left[taken]) {
			values[to] = values[right]
			right++
		} else {
			values[to] = left[taken]
			taken++
		}
	}
	copy(values[to:], left[taken:])
}

func (s *sorter) less(a, b value.Value) bool {
	t := s.t
	if !s.order.IsNil() {
		t.Spend(compareSteps + callSteps)
		return t.First(t.CallWithTwo(s.order, a, b)).Truthy()
	}
	t.Spend(compareSteps)
	if a.IsNumber() && b.IsNumber() {
		return a.Float() < b.Float()
	}
	return t.Less(a, b, false)
}
