package compile

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// constructor is what the closure of a table constructor reads.
type constructor struct {
	// operands are the keys and values in the order of the source, and isItem tells them apart.
	operands []input
	isItem   []bool
	more     *spread
	site     *vm.Site

	// A record has only names as keys, and each once. Its operands are only the values.
	names                   []Value
	shape                   *value.Shape
	spareFields, spareItems int
	bytes                   int
	// partial has the shapes of records in which some values were nil, by the set of those.
	partial memo[uint32, *value.Shape]
}

func (u *unit) table(e *ast.TableExpr) operand {
	c := &constructor{site: u.site(e.Line())}
	base := len(u.pending.entries)
	var names []string
	for i, field := range e.Fields {
		if field.Key != nil {
			u.pushEarly(u.expression(field.Key))
			c.isItem = append(c.isItem, false)
		}
		if key, ok := field.Key.(*ast.StringExpr); ok && len(names) < value.MaxSharedKeys && len(key.Value) <= value.ShortText && !slices.Contains(names, key.Value) {
			names = append(names, key.Value)
		}
		if field.Key == nil && i == len(e.Fields)-1 && scope.Spreads(field.Value) {
			u.push(u.values(field.Value, all)[0])
		} else {
			u.pushEarly(u.expression(field.Value))
		}
		c.isItem = append(c.isItem, field.Key == nil)
	}
	operands, more := splitList(u.pop(len(u.pending.entries) - base))
	c.more = more
	if len(names) == len(e.Fields) {
		c.spareFields, c.spareItems = u.plan.room[e].spare(names, 0)
		return closure(c.record(operands))
	}
	c.operands = inputsOf(operands)
	if slices.Contains(c.isItem, false) {
		return closure(c.mixed())
	}
	_, c.spareItems = u.plan.room[e].spare(nil, len(operands))
	return closure(c.list())
}

//go:noinline
func (c *constructor) record(operands []operand) eval {
	for pair := range slices.Chunk(operands, 2) {
		if !pair[1].is(Value{}) {
			c.names, c.operands = append(c.names, pair[0].value), append(c.operands, inputOf(pair[1]))
		}
	}
	c.shape, c.bytes = value.NewShape(c.names), value.TableBytes+len(c.names)*value.FieldBytes
	return func(t *vm.Thread, r value.Frame) Value {
		table := value.NewRecord(c.shape, c.spareFields, c.spareItems)
		var missing uint32
		for i := range c.operands {
			v := c.operands[i].get(t, r)
			if !isStorable(v) {
				v = v.Keep()
				if v.IsNil() {
					missing |= 1 << i
				}
			}
			*table.Field(i) = v
		}
		bytes := c.bytes
		if missing != 0 {
			table.DropNils(c.without(missing))
			bytes = value.TableBytes + table.Shape().Len()*value.FieldBytes
		}
		if !t.TryAllocate(bytes) {
			charge(t, bytes, c.site)
		}
		return table.Value()
	}
}

// without returns the shape of the names that are not in the set missing.
func (c *constructor) without(missing uint32) *value.Shape {
	found, free := c.partial.find(missing)
	if found != nil {
		return found.value
	}
	var names []Value
	for i, name := range c.names {
		if missing&(1<<i) == 0 {
			names = append(names, name)
		}
	}
	shape := value.NewShape(names)
	if free != nil {
		free.Store(&pair[uint32, *value.Shape]{key: missing, value: shape})
	}
	return shape
}

//go:noinline
func (c *constructor) list() eval {
	return func(t *vm.Thread, r value.Frame) Value {
		var few [fewValues]Value
		items := appendInputs(few[:0], c.operands, t, r)
		if c.more != nil && len(items) == 0 {
			items = c.more.charged(t, r, c.site)
		} else if c.more != nil {
			items = append(items, c.more.charged(t, r, c.site)...)
		}
		if bytes := value.TableBytes + len(items)*value.ItemBytes; !t.TryAllocate(bytes) {
			charge(t, bytes, c.site)
		}
		table := value.NewTable(len(items)+c.spareItems, 0)
		table.SetList(items)
		return table.Value()
	}
}

//go:noinline
func (c *constructor) mixed() eval {
	return func(t *vm.Thread, r value.Frame) Value {
		var fewItems, fewKeyed [fewValues]Value
		items, keyed := fewItems[:0], fewKeyed[:0]
		for i := range c.operands {
			if v := c.operands[i].get(t, r); c.isItem[i] {
				items = append(items, v)
			} else {
				keyed = append(keyed, v)
			}
		}
		if c.more != nil {
			items = append(items, c.more.charged(t, r, c.site)...)
		}
		t.Enter(c.site)
		table := t.NewTable(items, keyed)
		t.Leave()
		return table.Value()
	}
}
