package view

import (
	"errors"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
)

// parseValue reads a Lua literal, and evaluates nothing.
func parseValue(source string) (value.Value, error) {
	literal, err := outline.ParseLiteral(strings.TrimSpace(source))
	if err != nil {
		return value.Value{}, err
	}
	if !literal.IsData() {
		return value.Value{}, errors.New("that is not data; give a number, string, boolean, bt.vec, table or nil")
	}
	return literal.Value(), nil
}
