package outline

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Suits reports whether a constructor would take l where it wants a value of type t. An opaque
// value is judged as the string that an import writes in its place.
func (l Literal) Suits(t tree.Type) bool { return t.Accepts(l.convert(true)) }

// Value returns the value that l spells. A function, a key or an opaque value becomes an empty table.
func (l Literal) Value() value.Value { return l.convert(false) }

func (l Literal) convert(standIns bool) value.Value {
	switch {
	case standIns && l.Type == TypeFunction:
		return vm.NewNative("", nil)
	case standIns && l.Type == TypeKey:
		return value.FromObject(tree.NewKey(l.Text))
	case standIns && l.Type == TypeOpaque:
		return value.String(l.Text)
	}
	switch l.Type {
	case TypeNil:
		return value.Value{}
	case TypeBool:
		return value.Bool(l.Bool)
	case TypeNumber:
		return value.Number(l.Number)
	case TypeString:
		return value.String(l.Text)
	case TypeVec:
		return value.Vector(value.Vec{X: l.List[0].Number, Y: l.List[1].Number, Z: l.List[2].Number})
	case TypeStatus:
		for _, status := range []engine.Status{engine.Success, engine.Failure, engine.Running, engine.Blocked} {
			if status.String() == l.Text {
				return value.Status(status)
			}
		}
	}
	table := value.NewTable(len(l.List), len(l.Fields))
	for i, item := range l.List {
		table.SetInt(i+1, item.convert(standIns))
	}
	for _, field := range l.Fields {
		table.Set(field.Key.convert(standIns), field.Value.convert(standIns))
	}
	return table.Value()
}
