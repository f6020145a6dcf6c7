package words

import (
	"fmt"
	"strings"
)

// LuaQuote returns s as a Lua 5.1 string. Printable text stays readable, in any script.
func LuaQuote(s string) string { return `"` + Escape(s, `"\`, luaEscape) + `"` }

func luaEscape(character string) string {
	if strings.Contains("\"\\\n\t", character) {
		return GoEscape(character)
	}
	var b strings.Builder
	for i := range len(character) {
		fmt.Fprintf(&b, `\%03d`, character[i])
	}
	return b.String()
}

// Printable returns s itself if it can be shown on one line as it is, and otherwise s quoted.
func Printable(s string) string {
	if strings.TrimSpace(s) != s || Escape(s, "", luaEscape) != s {
		return LuaQuote(s)
	}
	return s
}

// PrintableLines escapes in s what a terminal could take for a command. Tabs and newlines stay.
func PrintableLines(s string) string {
	return Escape(s, "", func(character string) string {
		if character == "\t" || character == "\n" {
			return character
		}
		return GoEscape(character)
	})
}
