package session

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
)

// Input is a key to set or an event to send, before update Tick.
type Input struct {
	Name  string
	Value value.Value
	Tick  int
}

// fresh returns a copy of the value, for one agent.
func (i Input) fresh() value.Value {
	copied, _ := vm.Copy(i.Value)
	return copied
}

var (
	tickLike    = regexp.MustCompile(`^([-+]?[0-9]+(\.[0-9]*)?)?$`)
	literalLike = regexp.MustCompile(`^\s*([{"']|(bt\.)?vec\s*\(|bt\.[A-Z]+$)`)
)

// ParseSet reads key=value[@tick].
func ParseSet(text string) (Input, error) {
	if !strings.Contains(text, "=") {
		return Input{}, errors.New("write key=value, or key=value@tick")
	}
	return ParseSend(text)
}

// ParseSend reads event[=payload][@tick].
func ParseSend(text string) (input Input, err error) {
	input.Tick = 1
	if at := strings.LastIndexByte(text, '@'); at >= 0 && (tickLike.MatchString(text[at+1:]) || !endsInText(text[:at])) {
		tick, err := strconv.ParseInt(text[at+1:], 10, 32)
		if err != nil || tick < 1 {
			return input, errors.New("after @ comes the number of an update, counted from 1; put quotes around text that has an @")
		}
		input.Tick, text = int(tick), text[:at]
	}
	name, source, hasValue := strings.Cut(text, "=")
	input.Name = strings.TrimSpace(name)
	switch {
	case input.Name == "":
		return input, errors.New("the name is missing")
	case strings.Contains(name, "@"):
		return input, errors.New("the update comes last, as in name=value@3")
	case hasValue:
		input.Value, err = parseValue(source)
	}
	return input, err
}

// endsInText reports whether an @ after name=value can be part of the value.
func endsInText(text string) bool {
	_, source, hasValue := strings.Cut(text, "=")
	_, err := outline.ParseLiteral(source)
	return hasValue && err != nil
}

// parseValue takes what neither is nor starts like a literal as text.
func parseValue(source string) (value.Value, error) {
	literal, err := outline.ParseLiteral(source)
	switch {
	case source == "":
		return value.Value{}, errors.New(`the value is missing; nil clears a key, and "" is empty text`)
	case err == nil && literal.IsData():
		return literal.Value(), nil
	case !literalLike.MatchString(source):
		return value.String(source), nil
	case err == nil:
		err = errors.New("a table can hold only data")
	}
	return value.Value{}, fmt.Errorf("the value cannot be read: %w", err)
}
