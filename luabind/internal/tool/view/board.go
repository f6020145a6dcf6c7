package view

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

const (
	// maxBoardBytes bounds the names and values of one frame's blackboard, and the items of its tables.
	maxBoardBytes = 64 << 10
	// entryOverhead is the size of an entry in JSON, without its name and value.
	entryOverhead = 24
	// maxItems is how many entries of one table are listed.
	maxItems = 200
)

// entry is a blackboard key, or an item of a table, and its value as Lua source.
type entry struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Inexact says that the text is not the whole truth, so setting it would change the value.
	Inexact bool `json:"inexact,omitempty"`
	// Table says that the value is a table with items. A key's Items are left out of a frame that is
	// not whole if they are those of the frame before.
	Table bool    `json:"table,omitempty"`
	Items []entry `json:"items,omitempty"`
}

// lister lists one blackboard for frame after frame. It holds the tables of the last, by key.
type lister map[string]entry

// listers are those of an agent's blackboard, and of its group's.
type listers struct{ own, shared lister }

// list also returns how many keys did not fit.
func (l *lister) list(board []agent.Entry, whole bool) (entries []entry, unshown int) {
	before, size, items := *l, 0, itemizer{room: maxBoardBytes}
	*l, entries = nil, make([]entry, 0, len(board))
	for i, key := range board {
		name, v := label(key.Name), show(key.Value)
		size += len(name) + len(v.text) + entryOverhead
		if size > maxBoardBytes {
			return entries, len(board) - i
		}
		e := entry{Name: name, Value: v.text, Inexact: v.inexact || name != key.Name}
		e.Items = items.of(key.Value)
		if e.Items != nil {
			e.Table = true
			l.remember(e)
			if !whole && e.equal(before[name]) {
				e.Items = nil
			}
		}
		entries = append(entries, e)
	}
	return entries, 0
}

func (l *lister) remember(e entry) {
	if *l == nil {
		*l = lister{}
	}
	(*l)[e.Name] = e
}

func (e entry) equal(other entry) bool {
	return e.Name == other.Name && e.Value == other.Value && slices.EqualFunc(e.Items, other.Items, entry.equal)
}

// itemizer lists the items of tables, until it has no room left.
type itemizer struct {
	room int            // in bytes
	open []*value.Table // the tables around the current item
}

func (z *itemizer) of(v value.Value) (items []entry) {
	t, ok := v.Table()
	if !ok || len(z.open) == maxValueDepth || slices.Contains(z.open, t) {
		return nil
	}
	z.open = append(z.open, t)
	var values []value.Value
	for key, item := range t.All() {
		if len(items) == maxItems || z.room <= 0 {
			items = append(items, entry{Name: "…", Value: "more items"})
			break
		}
		values = append(values, item)
		name, _ := keyText(key)
		e := entry{Name: clip(name, maxLabelBytes), Value: showWithin(item, maxLabelBytes).text}
		items, z.room = append(items, e), z.room-len(e.Name)-len(e.Value)-entryOverhead
	}
	for i, v := range values {
		items[i].Items = z.of(v)
		items[i].Table = items[i].Items != nil
	}
	z.open = z.open[:len(z.open)-1]
	return items
}
