package host

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

var errMapKey = errors.New("the game gave a table whose keys are not all strings, numbers, booleans, statuses or vecs")

// Import turns a Go value into a Lua value. It is safe on any goroutine. Slices, maps and structs
// are copied, a pointer or a handle becomes a host object, and a value.Value stays as it is.
func (b *Binding) Import(v any) (value.Value, error) {
	switch v := v.(type) {
	case nil:
		return value.Value{}, nil
	case value.Value:
		return v.Keep(), nil
	case bool:
		return value.Bool(v), nil
	case float64:
		return value.Number(v), nil
	case string:
		return value.String(v), nil
	case value.Vec:
		return value.Vector(v), nil
	}
	in := importer{binding: b, budget: budget{most: maxValues}}
	return in.value(reflect.ValueOf(v), 0)
}

// importer makes one copy of the game's data.
type importer struct {
	binding *Binding
	budget
}

func (c *Caller) importer() importer {
	return importer{c.binding, budget{thread: c.Thread, most: maxValues}}
}

func (in *importer) value(src reflect.Value, depth int) (value.Value, error) {
	if !src.IsValid() {
		return value.Value{}, nil
	}
	return in.shaped(in.binding.shapeOf(src.Type()), src, depth)
}

func (in *importer) shaped(s *shape, src reflect.Value, depth int) (value.Value, error) {
	switch s.form {
	case formInterface:
		return in.value(src.Elem(), depth)
	case formString:
		text := value.String(src.String())
		return text, chargeText(in.thread, text)
	case formValue:
		return src.Interface().(value.Value).Keep(), nil
	case formDynamic:
		return s.objects.Wrap(src.UnsafePointer()), nil
	case formList:
		return in.list(src, depth)
	case formMap:
		return in.mapping(src, depth)
	case formRecord:
		return in.record(s, src, depth)
	case formRefused:
		return value.Value{}, unusable(s.typ)
	}
	return s.load(src)
}

func unusable(t reflect.Type) error {
	what := "a value"
	switch t.Kind() {
	case reflect.Func:
		what = "a function"
	case reflect.Chan:
		what = "a channel"
	}
	return &memberError{"the game gave " + what + " that Lua cannot hold", refusal(t)}
}

// overdrawn completes a budget's error.
func overdrawn(err error) error {
	if isLimit(err) {
		return err
	}
	return fmt.Errorf("the game gave data that %w", err)
}

func (in *importer) list(src reflect.Value, depth int) (value.Value, error) {
	item := in.binding.shapeOf(src.Type().Elem())
	if item.plain() && src.Kind() == reflect.Slice {
		return in.plainList(&item.alone, src.UnsafePointer(), src.Len(), depth, false)
	}
	if err := in.table(depth, src.Len(), valueSteps, value.ItemBytes); err != nil {
		return value.Value{}, overdrawn(err)
	}
	table := value.NewTable(src.Len(), 0)
	items := table.Refill(src.Len())
	for i := range items {
		var err error
		items[i], err = in.shaped(item, src.Index(i), depth+1)
		if err != nil {
			return value.Value{}, err
		}
	}
	table.CountHoles()
	return table.Value(), nil
}

// slice copies the slice at a place. If lend is set, the table may be one that the thread lends.
func (in *importer) slice(p *place, item *shape, base abi.Pointer, lend bool) (value.Value, error) {
	first, count := p.first.LoadPointer(base), int(p.slots[1].Load(base))
	if item.plain() {
		return in.plainList(&item.alone, first, count, 0, lend)
	}
	return in.list(reflect.SliceAt(item.typ, first, count), 0)
}

// vecsPerBlock is how many vectors of a list are allocated at once. Each keeps the others alive.
const vecsPerBlock = 16

// plainList copies the items that lie in a row from first.
func (in *importer) plainList(item *place, first abi.Pointer, count, depth int, lend bool) (value.Value, error) {
	if err := in.table(depth, count, plainSteps, value.ItemBytes); err != nil {
		return value.Value{}, overdrawn(err)
	}
	var table *value.Table
	if lend {
		table = in.thread.LendList(count)
	} else {
		table = value.NewTable(count, 0)
	}
	items := table.Refill(count)
	size, hasHoles := item.shape.size, false
	switch class := item.class; {
	case item.form == formVec:
		fillVecs(items, item, first)
	case item.layout == aPointer:
		for i := range items {
			pointer := item.first.LoadPointer(abi.Add(first, uintptr(i)*size))
			items[i], hasHoles = class.Wrap(pointer), hasHoles || pointer == nil
		}
	case item.layout == twoHalves && !item.takesNil:
		for i := range items {
			at := abi.Add(first, uintptr(i)*size)
			items[i] = class.WrapHandle(uint64(abi.Read[uint32](at, item.first)) | uint64(abi.Read[uint32](at, item.second))<<32)
		}
	default:
		for i := range items {
			v, err := in.plain(item, abi.Add(first, uintptr(i)*size))
			if err != nil {
				return v, err
			}
			items[i], hasHoles = v, hasHoles || v.IsNil()
		}
	}
	if hasHoles {
		table.CountHoles()
	}
	return table.Value(), nil
}

// plain reads a place of a plain shape, and charges for a long string.
func (in *importer) plain(p *place, base abi.Pointer) (value.Value, error) {
	v, ok := p.get(in.thread, base)
	if !ok {
		return value.Value{}, p.refusal(base)
	}
	return v, chargeText(in.thread, v)
}

func fillVecs(items []value.Value, item *place, first abi.Pointer) {
	var block []value.Vec
	for i := range items {
		if i%vecsPerBlock == 0 {
			block = make([]value.Vec, min(len(items)-i, vecsPerBlock))
		}
		block[i%vecsPerBlock] = item.vec(abi.Add(first, uintptr(i)*item.shape.size))
		items[i] = value.VectorAt(&block[i%vecsPerBlock])
	}
}

func (in *importer) record(s *shape, src reflect.Value, depth int) (value.Value, error) {
	if len(s.fields) == 0 && s.typ.NumField() > 0 {
		return value.Value{}, unusable(s.typ)
	}
	if err := in.table(depth, len(s.fields), valueSteps, value.FieldBytes); err != nil {
		return value.Value{}, overdrawn(err)
	}
	values := make([]value.Value, 0, value.MaxSharedKeys)
	for _, f := range s.fields {
		item, _ := f.in(src) // one that is missing reads as nil
		v, err := in.value(item, depth+1)
		if err != nil {
			return value.Value{}, err
		}
		values = append(values, v)
	}
	if s.keys != nil && !slices.ContainsFunc(values, value.Value.IsNil) {
		table := value.NewRecord(s.keys, 0, 0)
		for slot, v := range values {
			*table.Field(slot) = v
		}
		return table.Value(), nil
	}
	table := value.NewTable(0, len(values))
	for i, v := range values {
		table.Set(s.fields[i].key, v)
	}
	return table.Value(), nil
}

type mapEntry struct {
	key  value.Value
	item reflect.Value
}

func (in *importer) mapping(src reflect.Value, depth int) (value.Value, error) {
	if err := in.table(depth, src.Len(), valueSteps, value.FieldBytes); err != nil {
		return value.Value{}, overdrawn(err)
	}
	entries, err := in.sortedEntries(src, depth)
	if err != nil {
		return value.Value{}, err
	}
	table := value.NewTable(0, len(entries))
	for _, e := range entries {
		v, err := in.value(e.item, depth+1)
		if err != nil {
			return v, err
		}
		// A whole-number key may fill a short gap with empty slots.
		length := table.Len()
		table.Set(e.key, v)
		if gap := table.Len() - length - 1; gap > 0 {
			if err := cmp.Or(in.count(gap), charge(in.thread, gap*plainSteps, gap*value.ItemBytes)); err != nil {
				return v, overdrawn(err)
			}
		}
	}
	return table.Value(), nil
}

// sortedEntries gives one error for any bad key, since it meets them in random order.
func (in *importer) sortedEntries(src reflect.Value, depth int) ([]mapEntry, error) {
	entries := make([]mapEntry, 0, src.Len())
	for iter := src.MapRange(); iter.Next(); {
		key, err := in.value(iter.Key(), depth+1)
		if isLimit(err) {
			return nil, err
		}
		_, isHandle := key.Handle()
		if err != nil || key.IsNil() || key.Mutable() && !isHandle || !key.RawEqual(key) {
			return nil, errMapKey
		}
		entries = append(entries, mapEntry{key, iter.Value()})
	}
	slices.SortFunc(entries, func(a, b mapEntry) int { return compareKeys(a.key, b.key) })
	for i := 1; i < len(entries); i++ {
		if entries[i].key.RawEqual(entries[i-1].key) {
			return nil, fmt.Errorf("the game gave a table that has the key %s twice", value.Describe(entries[i].key))
		}
	}
	return entries, nil
}

func compareKeys(a, b value.Value) int {
	if a.Kind() != b.Kind() {
		return cmp.Compare(a.Kind(), b.Kind())
	}
	if s, ok := a.Text(); ok {
		t, _ := b.Text()
		return cmp.Compare(s, t)
	}
	if first, ok := a.Handle(); ok {
		second, _ := b.Handle()
		return cmp.Or(cmp.Compare(a.TypeName(), b.TypeName()), cmp.Compare(first, second))
	}
	u, v := coordinates(a), coordinates(b)
	return slices.Compare(u[:], v[:])
}

// coordinates places a boolean, number, status or vec among others of its kind.
func coordinates(v value.Value) [3]float64 {
	if u, ok := v.Vec(); ok {
		return [3]float64{u.X, u.Y, u.Z}
	}
	if f, ok := v.Number(); ok {
		return [3]float64{f}
	}
	if s, ok := v.Status(); ok {
		return [3]float64{float64(s)}
	}
	if v.Truthy() {
		return [3]float64{1}
	}
	return [3]float64{}
}
