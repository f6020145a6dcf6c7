package value

import (
	"math"
	"slices"
	"unsafe"
)

// The list holds every whole key from 1 to the length, and the item at the length is never nil.
// A key joins it if it lies at most widestGap past its Reach; one that is further becomes a field,
// until the list reaches it.
//
// The items are an array. When that is mostly holes, as in a queue whose indices keep rising, only
// its dense end stays an array, and the few items before it are listed with their indices. That
// gives the memory back, and changes neither the length nor the order.

const (
	widestGap = 64
	// largestIndex bounds the keys of the list.
	largestIndex = 1<<26 - 1
	// An array is cut once it has more holes than keptHoles, and holesPerItem for each item.
	keptHoles    = 128
	holesPerItem = 7
)

type scatteredItem struct {
	index int
	value Value
}

// listIndex returns a key that could be in a list.
func (v Value) listIndex() (int, bool) {
	f := v.Float()
	if !v.IsNumber() || !(f >= 1 && f <= largestIndex) {
		return 0, false
	}
	return int(f), float64(int(f)) == f
}

// Len is the operator # without metamethods.
func (t *Table) Len() int { return int(t.skipped + t.count) }

// Reach is Len, but counts the nils that the table's constructor ended with. In a sparse table, it
// also counts the items that were removed from the end. It decides the order of keys.
func (t *Table) Reach() int { return max(t.Len(), int(t.reach)) }

func (t *Table) keepReach(length int) { t.reach = max(t.reach, uint16(min(length, math.MaxUint16))) }

// Item returns the place of an index in the array, or nil if it lies outside. The place may be
// written with a value that is neither nil nor borrowed, if it holds one that is not nil.
func (t *Table) Item(index int) *Value {
	if i := uint(index) - 1 - uint(t.skipped); i < uint(t.count) {
		return FrameAt(t.items).At(int(i))
	}
	return nil
}

// Items returns the whole list if it has no holes. They may be rearranged in place.
func (t *Table) Items() ([]Value, bool) { return t.array(), t.skipped == 0 && t.holes == 0 }

func (t *Table) array() []Value { return unsafe.Slice(t.items, t.count) }

func (t *Table) scatteredItems() []scatteredItem {
	if t.scattered == nil {
		return nil
	}
	return *t.scattered
}

func (t *Table) findScattered(index int) (at int, found bool) {
	return slices.BinarySearchFunc(t.scatteredItems(), index, func(item scatteredItem, index int) int { return item.index - index })
}

// item returns an index from 1 to the length.
func (t *Table) item(index int) Value {
	if item := t.Item(index); item != nil {
		return *item
	}
	if at, found := t.findScattered(index); found {
		return (*t.scattered)[at].value
	}
	return Value{}
}

// itemAfter returns the first item after an index that is below the length.
func (t *Table) itemAfter(index int) (next int, v Value, skipped int) {
	if index < int(t.skipped) {
		if at, _ := t.findScattered(index + 1); at < len(t.scatteredItems()) {
			return (*t.scattered)[at].index, (*t.scattered)[at].value, 0
		}
		index = int(t.skipped)
	}
	for t.Item(index + 1 + skipped).IsNil() {
		skipped++
	}
	next = index + 1 + skipped
	return next, *t.Item(next), skipped
}

// Append is Set at the index after the length, for a v that is not nil.
func (t *Table) Append(v Value) Cost {
	if t.sparse || t.Len() == largestIndex {
		return t.SetInt(t.Len()+1, v)
	}
	t.reserve(int(t.count) + 1)
	t.Push(v.Keep())
	return Cost{Bytes: ItemBytes}
}

// HasRoom reports whether Push may be called.
func (t *Table) HasRoom() bool { return t.count < t.room && !t.sparse && t.Len() < largestIndex }

// Push is Append for a table that HasRoom, and a v that is not borrowed. It costs ItemBytes.
func (t *Table) Push(v Value) {
	*FrameAt(t.items).At(int(t.count)) = v
	t.count++
}

// SetList gives the items of a constructor to a table whose list is empty. Holes stay holes.
func (t *Table) SetList(items []Value) {
	for len(items) > 0 && items[len(items)-1].IsNil() {
		t.keepReach(len(items))
		items = items[:len(items)-1]
	}
	t.reserve(len(items))
	t.count = uint32(len(items))
	array := t.array()
	for i, item := range items {
		array[i] = item.Keep()
		if item.IsNil() {
			t.holes++
		}
	}
}

// reserve makes room for so many items in the array.
func (t *Table) reserve(count int) {
	if count > int(t.room) {
		t.moveItems(t.array(), max(count, 2*int(t.room), 4))
	}
}

// moveItems makes a copy of items the array.
func (t *Table) moveItems(items []Value, room int) {
	array := make([]Value, room)
	moveValues(array, items, t.array())
	t.items, t.count, t.room = unsafe.SliceData(array), uint32(len(items)), uint32(room)
}

// moveValues copies values, which are all or the end of old. If old may lie in the table's own
// allocation, it is cleared, or it would keep its values alive.
func moveValues(to, values, old []Value) {
	if len(old) > 8 {
		copy(to, values)
		return
	}
	FrameAt(&to[0]).Fill(values)
	for i := len(old) - 1; i >= 0; i-- {
		old[i] = Value{}
	}
}

func (t *Table) setIndex(index int, v Value) Cost {
	switch length := t.Len(); {
	case index <= int(t.skipped):
		return t.setScattered(index, v)
	case index <= length:
		return t.setItem(index, v)
	case !t.sparse && v.IsNil():
		return Cost{}
	case !t.sparse && index == length+1:
		return t.Append(v)
	case v.IsNil() || index > t.Reach()+widestGap || t.sparse && !t.Get(Int(index)).IsNil():
		t.sparse = true
		return t.setField(Int(index), v)
	case index > length+widestGap:
		moves := t.skipTo(min(index-1, t.Reach()))
		cost := t.extend(index, v)
		return Cost{cost.Bytes, cost.Moves + moves}
	default:
		return t.extend(index, v)
	}
}

// skipTo makes the array start after an index that lies past its end, which saves filling the gap.
func (t *Table) skipTo(index int) (moves int) {
	array := t.array()
	t.scatter(array)
	clear(array)
	t.skipped, t.count, t.holes = uint32(index), 0, 0
	return len(array)
}

// scatter lists the items at the start of the array with their indices.
func (t *Table) scatter(items []Value) {
	scattered := t.scatteredItems()
	for i, item := range items {
		if !item.IsNil() {
			scattered = append(scattered, scatteredItem{int(t.skipped) + 1 + i, item})
		}
	}
	t.scattered = &scattered
}

// setItem sets an index in the array.
func (t *Table) setItem(index int, v Value) Cost {
	item := t.Item(index)
	wasHole := item.IsNil()
	*item = v
	switch {
	case wasHole && !v.IsNil():
		t.holes--
	case !wasHole && v.IsNil():
		t.holes++
		if t.sparse {
			t.keepReach(t.Len())
		} else if index == t.Reach() {
			t.reach = 0
		}
		t.trim()
		return t.cutIfSparse()
	}
	return Cost{}
}

// trim drops the holes at the end of the list, and gives back room that is mostly unused.
func (t *Table) trim() {
	for t.count > 0 && t.array()[t.count-1].IsNil() {
		t.count--
		t.holes--
	}
	if t.count == 0 && t.skipped > 0 {
		t.skipped = 0
		if last := len(t.scatteredItems()) - 1; last >= 0 {
			item := (*t.scattered)[last]
			t.deleteScattered(last)
			t.skipped, t.count = uint32(item.index-1), 1
			*t.items = item.value
		}
	}
	if t.room > 64 && t.count < t.room/4 {
		t.moveItems(t.array(), int(t.room/2))
	}
}

// extend makes the list reach index, and takes in the fields whose keys it then covers or touches.
func (t *Table) extend(index int, v Value) Cost {
	first := t.Len() + 1
	t.reserve(index - int(t.skipped))
	for next := first; next <= largestIndex; next++ {
		var item Value
		if t.sparse {
			item = t.takeField(Int(next))
		}
		switch {
		case next == index:
			item = v
		case item.IsNil() && next > index:
			cost := Cost{Bytes: (next - first) * ItemBytes}
			if index > first {
				cost.Moves = t.cutIfSparse().Moves
			}
			return cost
		case item.IsNil():
			t.holes++
		}
		t.reserve(int(t.count) + 1)
		t.count++
		t.array()[t.count-1] = item
	}
	return Cost{Bytes: (largestIndex + 1 - first) * ItemBytes}
}

// cutIfSparse keeps in the array only the longest end of it that is at least half full.
func (t *Table) cutIfSparse() Cost {
	if t.holes <= keptHoles || t.holes <= holesPerItem*(t.count-t.holes) {
		return Cost{}
	}
	array := t.array()
	start, holes := len(array)-1, 0
	for i, passed := len(array)-1, 0; i >= 0; i-- {
		if array[i].IsNil() {
			passed++
		} else if 2*passed <= len(array)-i {
			start, holes = i, passed
		}
	}
	t.scatter(array[:start])
	t.skipped, t.holes = t.skipped+uint32(start), uint32(holes)
	t.moveItems(array[start:], 2*(len(array)-start))
	return Cost{Moves: len(array)}
}

// setScattered sets an index before the array. Once a quarter of those are taken, all are an array again.
func (t *Table) setScattered(index int, v Value) Cost {
	at, found := t.findScattered(index)
	moves := len(t.scatteredItems()) - at
	switch {
	case found && v.IsNil():
		t.deleteScattered(at)
		return Cost{Moves: moves}
	case found:
		(*t.scattered)[at].value = v
		return Cost{}
	case v.IsNil():
		return Cost{}
	}
	scattered := slices.Insert(t.scatteredItems(), at, scatteredItem{index, v})
	t.scattered = &scattered
	if 4*len(scattered) <= int(t.skipped) {
		return Cost{ItemBytes, moves}
	}
	array := make([]Value, t.Len())
	for _, item := range scattered {
		array[item.index-1] = item.value
	}
	copy(array[t.skipped:], t.array())
	filled := int(t.skipped) - len(scattered)
	t.items, t.count, t.room = &array[0], uint32(len(array)), uint32(len(array))
	t.scattered, t.skipped, t.holes = nil, 0, t.holes+uint32(filled)
	return Cost{(1 + filled) * ItemBytes, len(array)}
}

func (t *Table) deleteScattered(at int) {
	*t.scattered = slices.Delete(*t.scattered, at, at+1)
	if len(*t.scattered) < cap(*t.scattered)/4 {
		*t.scattered = slices.Clone(*t.scattered)
	}
}

// EndsAt reports whether t is known to have no whole key above index.
func (t *Table) EndsAt(index int) bool { return !t.sparse && index >= t.Len() }
