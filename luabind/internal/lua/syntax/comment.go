package syntax

import "strings"

// plainComments blanks the bracket of each line comment such as `--[=== title`,
// which gopher-lua's scanner takes for a broken long comment.
func plainComments(text string) string {
	if !strings.Contains(text, "--[=") {
		return text
	}
	fixed := []byte(text)
	for at := 0; at < len(text); {
		rest := text[at:]
		comment, isComment := strings.CutPrefix(rest, "--")
		switch long := longBracketLength(comment); {
		case long > 0:
			at += len(rest) - len(comment) + long
		case isComment:
			if strings.HasPrefix(comment, "[") {
				fixed[at+2] = ' '
			}
			at += lineLength(rest)
		case rest[0] == '"' || rest[0] == '\'':
			at += quotedLength(rest)
		default:
			at++
		}
	}
	return string(fixed)
}

// longBracketLength measures the [==[ ]==] that text starts with, or returns 0.
func longBracketLength(text string) int {
	rest, ok := strings.CutPrefix(text, "[")
	if !ok {
		return 0
	}
	inside, ok := strings.CutPrefix(strings.TrimLeft(rest, "="), "[")
	if !ok {
		return 0
	}
	_, after, _ := strings.Cut(inside, "]"+rest[:len(rest)-len(inside)-1]+"]")
	return len(text) - len(after)
}

func lineLength(text string) int {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}

func quotedLength(text string) int {
	end := 1
	for ; end < len(text) && text[end] != text[0]; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	return end + 1
}
