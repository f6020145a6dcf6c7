package words

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The invisible characters that are part of ordinary text.
const (
	nonJoiner, joiner = '\u200C', '\u200D' // between the parts of an emoji, and in Persian or Indic words
	blackFlag         = '\U0001F3F4'       // with tags after it, the flag of a region such as Wales
	firstTag, lastTag = '\U000E0020', '\U000E007F'
	maxFlagTags       = 8
)

// visibleAt returns the size of the character at s[at:], and whether it can be shown as it is. That is
// false for a byte that is no UTF-8, a control character, and whatever could hide or reorder text.
func visibleAt(s string, at int) (size int, visible bool) {
	r, size := utf8.DecodeRuneInString(s[at:])
	switch {
	case r == joiner || r == nonJoiner:
		before, _ := utf8.DecodeLastRuneInString(s[:at])
		after, _ := utf8.DecodeRuneInString(s[at+size:])
		return size, isJoinable(before) && isJoinable(after)
	case isTag(r):
		recent := s[max(0, at-maxFlagTags*utf8.UTFMax):at]
		return size, strings.HasSuffix(strings.TrimRightFunc(recent, isTag), string(blackFlag))
	}
	return size, r != utf8.RuneError && unicode.IsGraphic(r)
}

func isTag(r rune) bool { return firstTag <= r && r <= lastTag }

func isJoinable(r rune) bool {
	return r > unicode.MaxASCII && r != utf8.RuneError && unicode.IsPrint(r)
}

// Escape returns s with each character that cannot be shown, or is among always, replaced by what
// escape gives for it.
func Escape(s, always string, escape func(character string) string) string {
	var b strings.Builder
	for at := 0; at < len(s); {
		size, visible := visibleAt(s, at)
		character := s[at : at+size]
		if !visible || strings.Contains(always, character) {
			character = escape(character)
		}
		b.WriteString(character)
		at += size
	}
	return b.String()
}

// GoEscape spells a character as it would stand in a Go string.
func GoEscape(character string) string {
	quoted := strconv.Quote(character)
	return quoted[1 : len(quoted)-1]
}

// Quote is strconv.Quote, but leaves joined emoji and wide spaces as they are.
func Quote(s string) string { return `"` + Escape(s, `"\`, GoEscape) + `"` }
