package value

import "slices"

// Contents is all of a table that a script or its meter could ever notice, as plain data.
type Contents struct {
	// Scattered are the items up to the index Skipped, in ascending order. Items are the rest of
	// the list, with nil for a hole.
	Skipped   int
	Scattered []Pair
	Items     []Value
	// Fields are in order. A deleted key has the value nil, and one that is gone for good is nil itself.
	Fields    []Pair
	Metatable *Table
	// Reach is the table's Reach if that is not its length. Sparse is its HasFarIndex.
	Reach  int
	Sparse bool
}

// Pair is a key and its value.
type Pair struct{ Key, Value Value }

// Contents describes t. The result shares no memory with it.
func (t *Table) Contents() Contents {
	c := Contents{Skipped: int(t.skipped), Items: slices.Clone(t.array()), Metatable: t.meta, Sparse: t.sparse}
	if t.Reach() > t.Len() {
		c.Reach = t.Reach()
	}
	for _, item := range t.scatteredItems() {
		c.Scattered = append(c.Scattered, Pair{Int(item.index), item.value})
	}
	c.Fields = make([]Pair, len(t.shape.keys))
	for slot, v := range t.fieldValues() {
		c.Fields[slot] = Pair{t.shape.keys[slot], v}
	}
	return c
}

// Fill gives an empty table these contents, none of which is borrowed. Whatever they are, the
// table is a sound one: what no table could have is left out.
func (c Contents) Fill(t *Table) {
	t.meta, t.sparse = c.Metatable, c.Sparse
	if c.Skipped >= 0 && c.Skipped <= largestIndex-len(c.Items) {
		t.SetList(c.Items)
	}
	if t.count > 0 && c.Skipped > 0 {
		t.skipped, t.scattered = uint32(c.Skipped), new([]scatteredItem)
		last := 0
		for _, item := range c.Scattered {
			if index, ok := item.Key.listIndex(); ok && index > last && index <= c.Skipped && !item.Value.IsNil() {
				*t.scattered, last = append(*t.scattered, scatteredItem{index, item.Value}), index
			}
		}
	}
	t.keepReach(c.Reach)
	for _, field := range c.Fields {
		index, isIndex := field.Key.listIndex()
		switch isNaN := field.Key.IsNumber() && !field.Key.RawEqual(field.Key); {
		case isIndex && index <= t.Reach()+1 && !field.Value.IsNil():
			t.setIndex(index, field.Value)
		case isIndex && index <= t.Len()+1, isNaN, field.Key.IsNil(), t.shape.Find(field.Key) >= 0:
			t.appendField(Value{}, Value{})
		default:
			t.sparse = t.sparse || isIndex
			t.appendField(field.Key, field.Value)
		}
	}
}

// CopyFrom makes an empty table a copy of from, in which replace(v) stands for each key, value
// and metatable v that is Mutable. It is quicker than Contents and Fill, and keeps a shared shape.
func (t *Table) CopyFrom(from *Table, replace func(Value) Value) {
	copyValues := func(values []Value) []Value {
		for i, v := range values {
			if v.Mutable() {
				values[i] = replace(v)
			}
		}
		return values
	}
	t.SetList(from.array())
	copyValues(t.array())
	t.skipped, t.sparse, t.reach, t.shape = from.skipped, from.sparse, from.reach, from.shape
	if from.scattered != nil {
		scattered := slices.Clone(*from.scattered)
		for i, item := range scattered {
			if item.value.Mutable() {
				scattered[i].value = replace(item.value)
			}
		}
		t.scattered = &scattered
	}
	if count := len(from.shape.keys); count > int(t.fieldRoom) {
		t.fields, t.fieldRoom = &make([]Value, count)[0], uint32(count)
	}
	copy(t.fieldValues(), from.fieldValues())
	copyValues(t.fieldValues())
	if !from.shape.shared {
		t.shape = &Shape{keys: copyValues(slices.Clone(from.shape.keys)), deleted: from.shape.deleted}
		t.shape.reindex()
	}
	for slot := len(from.shape.keys) - from.hidden(); slot < len(from.shape.keys); slot++ {
		t.SetSlot(slot, Value{})
	}
	if from.meta != nil {
		t.meta, _ = replace(from.meta.Value()).Table()
	}
}

// NewTableLike returns an empty table with the room that a copy of from needs.
func NewTableLike(from *Table) *Table { return NewTable(int(from.count), len(from.shape.keys)) }

// Intern replaces each string among t's keys and values with the equal one that intern gives. A
// small record gets a shared shape, which its copies will share. No script can tell.
func (t *Table) Intern(intern func(Value) Value) {
	t.ReplaceStrings(intern)
	if s := t.shape; !s.shared && len(s.keys) <= MaxSharedKeys && s.deleted == 0 && !slices.ContainsFunc(s.keys, func(key Value) bool { return !key.IsString() }) {
		s.keys, s.shared = slices.Clip(s.keys), true
	}
}

// ReplaceStrings replaces each string among t's values and its own keys with an equal one.
func (t *Table) ReplaceStrings(equal func(Value) Value) {
	replace := func(place *Value) {
		if place.IsString() {
			*place = equal(*place)
		}
	}
	parts := [][]Value{t.fieldValues(), t.array(), t.shape.keys}
	if t.shape.shared {
		parts = parts[:2]
	}
	for _, values := range parts {
		for i := range values {
			replace(&values[i])
		}
	}
	if t.scattered != nil {
		for i := range *t.scattered {
			replace(&(*t.scattered)[i].value)
		}
	}
}
