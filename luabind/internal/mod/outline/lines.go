package outline

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// PrintableLines escapes in s what a terminal could take for a command. Tabs and newlines stay.
func PrintableLines(s string) string {
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == '\t' || r == '\n' || r != utf8.RuneError && strconv.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		}
		s = s[size:]
	}
	return b.String()
}
