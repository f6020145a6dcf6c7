package game

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/outline"
	"github.com/btlua/btlua/luabind/internal/sandbox"
	"github.com/btlua/btlua/luabind/internal/value"
)

// ValueOf returns the value that l spells. A function or an opaque value becomes an empty table.
func ValueOf(l outline.Literal) value.Value {
	switch l.Type {
	case outline.TypeNil:
		return value.Value{}
	case outline.TypeBool:
		return value.Bool(l.Bool)
	case outline.TypeNumber:
		return value.Number(l.Number)
	case outline.TypeString:
		return value.String(l.Text)
	case outline.TypeVec:
		return value.Vector(value.Vec{X: l.List[0].Number, Y: l.List[1].Number, Z: l.List[2].Number})
	case outline.TypeStatus:
		for _, status := range []engine.Status{engine.Success, engine.Failure, engine.Running, engine.Blocked} {
			if status.String() == l.Text {
				return value.Status(status)
			}
		}
	}
	table := sandbox.NewTable(len(l.List), len(l.Fields))
	for i, item := range l.List {
		sandbox.Set(table, value.Number(float64(i+1)).Lua(), ValueOf(item).Lua())
	}
	for _, field := range l.Fields {
		sandbox.Set(table, ValueOf(field.Key).Lua(), ValueOf(field.Value).Lua())
	}
	return value.FromLua(table)
}
