package vm

import "github.com/btlua/btlua/luabind/internal/lua/value"

const (
	// maxChain bounds a chain of __index or __newindex tables.
	maxChain = 100
	// FreeLinks of such a chain cost nothing, and each further one linkSteps.
	FreeLinks, linkSteps = 4, 4
	// moveSteps is the price of each item that a table shifts.
	moveSteps = 2
)

// Index is object[key].
func (t *Thread) Index(object, key Value) Value {
	for links := range maxChain {
		table, ok := object.Table()
		if !ok {
			return t.indexOther(object, key)
		}
		if links > FreeLinks {
			t.Spend(linkSteps)
		}
		if v := t.RawGet(table, key); !v.IsNil() {
			return v
		}
		handler := Metamethod(object, EventIndex)
		switch {
		case handler.IsNil():
			return Value{}
		case handler.IsFunction():
			return t.CallHandler(handler, object, key)
		}
		object = handler
	}
	t.Raisef("loop in gettable: the __index tables form a circle")
	return Value{}
}

// RawGet is rawget. It charges for hashing a long key.
func (t *Thread) RawGet(table *value.Table, key Value) Value {
	t.ChargeText(key)
	return table.Get(key)
}

// ChargeText pays for reading all of v, if it is a long string.
func (t *Thread) ChargeText(v Value) {
	if v.IsLongText() {
		text, _ := v.Text()
		t.Spend(len(text) / (4 * BytesPerStep))
	}
}

func (t *Thread) indexOther(object, key Value) Value {
	switch object.Kind() {
	case value.KindString:
		return t.Index(t.CallerEnv().Strings.Value(), key)
	case value.KindVec:
		return t.indexVec(object, key)
	case value.KindStatus:
		t.Raisef("the status %s has no fields; compare it with bt.SUCCESS and its kin", object)
	case value.KindHost:
		return t.host().Index(t, object, key)
	case value.KindObject:
		if indexable, ok := object.Object().(Indexable); ok {
			return indexable.Index(t, key)
		}
	}
	t.raiseIndex(object, key)
	return Value{}
}

func (t *Thread) host() Host {
	if t.Host == nil {
		t.Raisef("the game cannot be reached from here")
	}
	return t.Host
}

// SetIndex is object[key] = v.
func (t *Thread) SetIndex(object, key, v Value) {
	for links := range maxChain {
		table, ok := object.Table()
		if !ok {
			t.setOther(object, key, v)
			return
		}
		if links > FreeLinks {
			t.Spend(linkSteps)
		}
		handler := Metamethod(object, EventNewIndex)
		if handler.IsNil() || !t.RawGet(table, key).IsNil() {
			t.RawSet(table, key, v)
			return
		}
		if handler.IsFunction() {
			t.CallHandler(handler, object, key, v)
			return
		}
		object = handler
	}
	t.Raisef("loop in settable: the __newindex tables form a circle")
}

func (t *Thread) setOther(object, key, v Value) {
	switch object.Kind() {
	case value.KindVec:
		t.Raisef("a vec cannot be changed; make a new one with bt.vec(x, y, z)")
	case value.KindHost:
		t.host().SetIndex(t, object, key, v)
	case value.KindObject, value.KindStatus:
		settable, ok := object.Object().(Settable)
		if !ok {
			t.Raisef("cannot set the field %s: a %s is read-only", Quote(key), object.TypeName())
		}
		settable.SetIndex(t, key, v)
	default:
		t.raiseIndex(object, key)
	}
}

// RawSet is rawset. Storing in a frozen table the value that is there already does nothing.
func (t *Thread) RawSet(table *value.Table, key, v Value) {
	t.ChargeText(key)
	switch {
	case key.IsNil():
		t.Raisef("table index is nil")
	case key.IsNumber() && key.Float() != key.Float():
		t.Raisef("table index is NaN")
	case !table.Frozen():
		t.Pay(table.Set(key, v))
	default:
		t.ChargeText(v)
		if !table.Get(key).Same(v) {
			t.Raise(t.Env.frozenTableError(table, key))
		}
	}
}

// Pay charges what a store has added to a table. An item at the end of a list costs no steps.
func (t *Thread) Pay(cost value.Cost) {
	t.Allocate(cost.Bytes)
	if cost.Bytes > value.FieldBytes || cost.Moves > 0 {
		t.Spend(cost.Bytes/value.ItemBytes*moveSteps + cost.Moves*moveSteps)
	}
}

// SetCell assigns a variable that closures share.
func (t *Thread) SetCell(cell *value.Cell, name string, v Value) {
	if !cell.Frozen {
		cell.Held = v.Keep()
		return
	}
	t.ChargeText(v)
	if !cell.Held.Same(v) {
		t.Raise(FrozenError("the module-level variable " + Quote(value.String(name))))
	}
}

// Length is #v.
func (t *Thread) Length(v Value) Value {
	if text, ok := v.Text(); ok {
		return value.Int(len(text))
	}
	if !v.IsTable() {
		t.raiseLength(v)
	}
	if handler := Metamethod(v, eventLength); !handler.IsNil() {
		return t.CallHandler(handler, v)
	}
	return value.Int(v.AsTable().Len())
}
