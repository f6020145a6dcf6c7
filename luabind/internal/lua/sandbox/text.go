package sandbox

import (
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// longestShown is how much of a script's string a message quotes.
const longestShown = 60

// NumberText prints a number as Lua 5.1 does, with "%.14g". Every NaN is "nan".
func NumberText(f float64) string {
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case f != 0 && math.Abs(f) < 1e14 && f == math.Trunc(f):
		return strconv.FormatInt(int64(f), 10)
	}
	return strconv.FormatFloat(f, 'g', 14, 64)
}

// plainText is tostring without __tostring. It shows no address.
func plainText(v lua.LValue) string {
	switch v := v.(type) {
	case lua.LNumber:
		return NumberText(float64(v))
	case lua.LString, lua.LBool, Object:
		return v.String()
	}
	return v.Type().String()
}

// describe shows a key or name in a message.
func describe(v lua.LValue) string {
	text, ok := v.(lua.LString)
	if !ok {
		return plainText(v)
	}
	if len(text) > longestShown {
		text = text[:longestShown] + "..."
	}
	quoted := strconv.Quote(string(text))
	return "'" + quoted[1:len(quoted)-1] + "'"
}

// toText is tostring.
func toText(L *lua.LState, v lua.LValue) lua.LValue {
	if handler := metamethod(v, "__tostring"); handler != lua.LNil {
		return callForOne(L, handler, v)
	}
	if v.Type() == lua.LTString {
		return v
	}
	text := argText(L, v)
	chargeString(L, len(text))
	return lua.LString(text)
}

// numberTextInstructions is the price of printing a number.
const numberTextInstructions = 8

// argText is plainText, charged for.
func argText(L *lua.LState, v lua.LValue) string {
	if text, ok := v.(lua.LString); ok {
		return string(text)
	}
	spend(L, numberTextInstructions)
	return plainText(v)
}

// toNumber reads a number, or a string that spells one.
func toNumber(L *lua.LState, v lua.LValue) (float64, bool) {
	switch v := v.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		spend(L, 2+len(v))
		return syntax.ParseNumber(string(v))
	}
	return 0, false
}

// textBuilder builds a string within the limits.
type textBuilder struct {
	L    *lua.LState
	text strings.Builder
}

func (b *textBuilder) add(part string) {
	vm := From(b.L)
	if len(part) > vm.limits.StringBytes-b.text.Len() {
		Raise(b.L, vm.tooLong())
	}
	must(b.L, vm.charge(len(part)))
	b.text.WriteString(part)
}

func (b *textBuilder) value() lua.LValue {
	chargeString(b.L, 0)
	return lua.LString(b.text.String())
}
