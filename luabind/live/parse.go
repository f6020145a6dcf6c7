package live

import (
	"errors"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/game"
	"github.com/btlua/btlua/luabind/internal/outline"
	"github.com/btlua/btlua/luabind/internal/value"
)

// parseValue reads a Lua literal, and evaluates nothing.
func parseValue(source string) (value.Value, error) {
	literal, err := outline.ParseLiteral(strings.TrimSpace(source))
	if err != nil {
		return value.Value{}, err
	}
	if hasStandIn(literal) {
		return value.Value{}, errors.New("that is not data; give a number, string, boolean, bt.vec, table or nil")
	}
	return game.ValueOf(literal), nil
}

func hasStandIn(l outline.Literal) bool {
	return l.Type == outline.TypeFunction || l.Type == outline.TypeOpaque || slices.ContainsFunc(l.List, hasStandIn) ||
		slices.ContainsFunc(l.Fields, func(f outline.Field) bool { return hasStandIn(f.Key) || hasStandIn(f.Value) })
}
