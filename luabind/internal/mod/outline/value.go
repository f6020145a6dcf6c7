package outline

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Value returns the value that l spells. A function or an opaque value becomes an empty table.
func (l Literal) Value() value.Value {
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
	table := sandbox.NewTable(len(l.List), len(l.Fields))
	for i, item := range l.List {
		sandbox.Set(table, value.Number(float64(i+1)).Lua(), item.Value().Lua())
	}
	for _, field := range l.Fields {
		sandbox.Set(table, field.Key.Value().Lua(), field.Value.Value().Lua())
	}
	return value.FromLua(table)
}
