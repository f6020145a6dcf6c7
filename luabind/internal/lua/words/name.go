package words

// IsName reports whether s can name a Lua variable or field.
func IsName(s string) bool {
	switch s {
	case "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in",
		"local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while":
		return false
	}
	return IsWord(s)
}

// IsWord reports whether s is a Lua name or a keyword.
func IsWord(s string) bool { return s != "" && !IsDigit(s[0]) && Length(s) == len(s) }

// Length counts the leading letters, digits and underscores of s.
func Length(s string) int {
	for i := range len(s) {
		if c := s[i]; c != '_' && !IsDigit(c) && (c|0x20 < 'a' || c|0x20 > 'z') {
			return i
		}
	}
	return len(s)
}

// IsDigit reports whether c is one of 0 to 9.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }
