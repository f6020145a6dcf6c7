package value

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/outline"
	"github.com/btlua/btlua/luabind/internal/sandbox"
)

// FromLiteral returns the value that l spells. A function or an opaque value becomes an empty table.
func FromLiteral(l outline.Literal) Value {
	switch l.Type {
	case outline.TypeNil:
		return Value{}
	case outline.TypeBool:
		return Bool(l.Bool)
	case outline.TypeNumber:
		return Number(l.Number)
	case outline.TypeString:
		return String(l.Text)
	case outline.TypeVec:
		return Vector(Vec{X: l.List[0].Number, Y: l.List[1].Number, Z: l.List[2].Number})
	case outline.TypeStatus:
		for _, status := range []engine.Status{engine.Success, engine.Failure, engine.Running, engine.Blocked} {
			if status.String() == l.Text {
				return Status(status)
			}
		}
	}
	table := sandbox.NewTable(len(l.List), len(l.Fields))
	for i, item := range l.List {
		sandbox.Set(table, Number(float64(i+1)).Lua(), FromLiteral(item).Lua())
	}
	for _, field := range l.Fields {
		sandbox.Set(table, FromLiteral(field.Key).Lua(), FromLiteral(field.Value).Lua())
	}
	return FromLua(table)
}
