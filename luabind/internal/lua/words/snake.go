package words

import (
	"strings"
	"unicode"
)

// SnakeCase turns a Go name into its Lua spelling: MaxHP into max_hp, and HPBonus into hp_bonus.
func SnakeCase(name string) string {
	var out strings.Builder
	letters := []rune(name)
	for i, letter := range letters {
		if i > 0 && unicode.IsUpper(letter) && letters[i-1] != '_' {
			beginsWord := i+2 < len(letters) && unicode.IsLower(letters[i+1]) // the s of IDs is no word
			if beginsWord || !unicode.IsUpper(letters[i-1]) {
				out.WriteByte('_')
			}
		}
		out.WriteRune(unicode.ToLower(letter))
	}
	return out.String()
}
