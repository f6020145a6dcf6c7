package outline

import "github.com/btlua/btlua/luabind/internal/lua/words"

// PrintableLines escapes in s what a terminal could take for a command. Tabs and newlines stay.
func PrintableLines(s string) string {
	return words.Escape(s, "", func(character string) string {
		if character == "\t" || character == "\n" {
			return character
		}
		return words.GoEscape(character)
	})
}
