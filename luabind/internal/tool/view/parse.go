package view

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
)

const valueForms = `write a number such as 2.5, true or false, "text" in quotes, bt.vec(1, 2), a table such as { 1, hp = 2 }, or nil`

// parseValue reads a Lua literal, and evaluates nothing. An error says what to write instead.
func parseValue(source string) (value.Value, error) {
	source = strings.TrimSpace(source)
	literal, err := outline.ParseLiteral(source)
	switch lower := strings.ToLower(source); {
	case err == nil && literal.IsData():
		return literal.Value(), nil
	case err == nil:
		err = errors.New("that is not data; " + valueForms)
	case source == "":
		err = errors.New("expected a value; " + valueForms)
	case lower == "true" || lower == "false" || lower == "nil":
		err = fmt.Errorf("expected a value, and Lua spells it %s", lower)
	case looksLikeText(source):
		err = fmt.Errorf("expected a value; text needs quotes, as in %s", words.LuaQuote(source))
	default:
		err = fmt.Errorf("%w; %s", err, valueForms)
	}
	return value.Value{}, err
}

// looksLikeText reports whether source is a few words.
func looksLikeText(source string) bool {
	isOther := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" _-", r)
	}
	first, _ := utf8.DecodeRuneInString(source)
	return len(source) <= maxLabelBytes && unicode.IsLetter(first) && !strings.ContainsFunc(source, isOther)
}
