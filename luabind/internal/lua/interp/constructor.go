package interp

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// tableSteps is the price of making a table, besides its operands.
const tableSteps = 96

// constructor makes the tables of one syntax.Layout.
type constructor struct {
	syntax.Layout
	names []value.Value // by field
	// shape is set if the constructor starts with a few different names, and has no other keys.
	shape *value.Shape
}

func constructorGuard(layout syntax.Layout) lua.LValue {
	c := &constructor{Layout: layout, names: make([]value.Value, len(layout.Fields))}
	isRecord := len(layout.Fields) > 0 && len(layout.Fields) <= value.MaxSharedKeys
	for i, field := range layout.Fields {
		c.names[i] = value.String(field.Name)
		isRecord = isRecord && field.Kind == syntax.Named && slices.Index(layout.Fields, field) == i
	}
	if isRecord {
		c.shape = value.NewShape(c.names)
	}
	return guard(func(f *fiber) int {
		if c.Batches == 1 {
			return f.push(c.finish(f.t, f.args(1)))
		}
		b := &builder{constructor: c}
		return b.add(f, 1)
	})
}

// finish makes a table of all the operands.
func (c *constructor) finish(t *vm.Thread, operands []value.Value) value.Value {
	t.Spend(tableSteps)
	t.ChargeValues(len(operands))
	if count := len(c.Fields); c.shape != nil && len(operands) == count && !slices.Contains(operands, value.Value{}) {
		t.Allocate(value.TableBytes + count*value.FieldBytes)
		record := value.NewRecord(c.shape, 0, 0)
		for slot, v := range operands {
			*record.Field(slot) = v.Keep()
		}
		return record.Value()
	}
	if len(c.Fields) == 0 {
		return t.NewTable(operands, nil).Value()
	}
	items, keyed := make([]value.Value, 0, 16), make([]value.Value, 0, 16)
	for i, field := range c.Fields {
		switch field.Kind {
		case syntax.Item:
			items = append(items, operands[0])
		case syntax.Named:
			keyed = append(keyed, c.names[i], operands[0])
		case syntax.Keyed:
			keyed, operands = append(keyed, operands[0], operands[1]), operands[1:]
		}
		operands = operands[1:]
	}
	return t.NewTable(append(items, operands...), keyed).Value()
}

// builder collects the batches of a constructor. Calling it adds one.
type builder struct {
	userdata
	constructor *constructor
	batches     int
	operands    []value.Value // kept, because a task may wait between two batches
}

// add takes the arguments from the nth on.
func (b *builder) add(f *fiber, n int) int {
	f.waive(1)
	for _, v := range f.args(n) {
		b.operands = append(b.operands, v.Keep())
	}
	b.batches++
	if b.batches == b.constructor.Batches {
		return f.push(b.constructor.finish(f.t, b.operands))
	}
	f.L.Push(b)
	return 1
}
