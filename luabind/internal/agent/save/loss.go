package save

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// maxLost is how many losses of each sort one frame lists.
const maxLost = 100

// loss is something that a frame refers to and this program does not have.
type loss struct {
	what    string
	changed bool // it is a closure of a file that was changed
}

func (d *Decoder) lose(l loss) {
	if d.losses == nil {
		d.losses, d.seen = map[value.Value][]loss{}, map[value.Value]bool{}
	}
	d.losses[d.holder] = append(d.losses[d.holder], l)
}

// noteGone notes that the object which is being declared cannot be made.
func (d *Decoder) noteGone(l loss) {
	if d.gone == nil {
		d.gone = map[int]loss{}
	}
	d.gone[len(d.objects)] = l
}

func (d *Decoder) object(number int) value.Value {
	if l, isGone := d.gone[number]; isGone {
		d.lose(l)
	}
	return d.pick(d.objects, number)
}

// listLosses lists those of a holder, and of all that it reaches.
func (d *Decoder) listLosses(holder value.Value) {
	for queue := []value.Value{holder}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if d.seen[v] || d.Program != nil && d.Program.Mod().IsFrozen(v) {
			continue
		}
		d.seen[v] = true
		for _, l := range d.losses[v] {
			list := &d.Lost
			if l.changed {
				list = &d.Changed
			}
			if len(*list) < maxLost {
				*list = append(*list, l.what)
			}
		}
		queue = append(queue, slices.DeleteFunc(heldBy(v), func(held value.Value) bool { return !held.Mutable() })...)
	}
}

func heldBy(v value.Value) (held []value.Value) {
	switch v.Kind() {
	case value.KindCell:
		held = append(held, v.AsCell().Held)
	case value.KindFunction:
		held = append(held, v.AsFunction().Upvalues...)
	case value.KindTable:
		for key, item := range v.AsTable().All() {
			held = append(held, key, item)
		}
		held = append(held, v.AsTable().Metatable().Value())
	}
	return held
}
