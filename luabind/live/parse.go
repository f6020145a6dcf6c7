package live

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/outline"
	"github.com/btlua/btlua/luabind/internal/sandbox"
	"github.com/btlua/btlua/luabind/internal/value"
)

// parseValue reads a Lua literal, and evaluates nothing.
func parseValue(source string) (value.Value, error) {
	literal, err := outline.ParseLiteral(strings.TrimSpace(source))
	if err != nil {
		return value.Value{}, err
	}
	return build(literal)
}

func build(l outline.Literal) (value.Value, error) {
	switch l.Type {
	case outline.TypeTable:
		return buildTable(l)
	case outline.TypeFunction, outline.TypeOpaque:
		return value.Value{}, fmt.Errorf("%s is not data; give a number, string, boolean, bt.vec, table or nil", l)
	case outline.TypeVec:
		return value.Vector(value.Vec{X: l.List[0].Number, Y: l.List[1].Number, Z: l.List[2].Number}), nil
	case outline.TypeStatus:
		status := engine.Success
		for status.String() != l.Text {
			status++
		}
		return value.Status(status), nil
	case outline.TypeString:
		return value.String(l.Text), nil
	case outline.TypeNumber:
		return value.Number(l.Number), nil
	case outline.TypeBool:
		return value.Bool(l.Bool), nil
	}
	return value.Value{}, nil
}

func buildTable(l outline.Literal) (value.Value, error) {
	t := sandbox.NewTable(len(l.List), len(l.Fields))
	for i, item := range l.List {
		v, err := build(item)
		if err != nil {
			return v, err
		}
		sandbox.Set(t, lua.LNumber(i+1), v.Lua())
	}
	for _, field := range l.Fields {
		key, err := build(field.Key)
		if err != nil {
			return key, err
		}
		v, err := build(field.Value)
		if err != nil {
			return v, err
		}
		sandbox.Set(t, key.Lua(), v.Lua())
	}
	return value.FromLua(t), nil
}
