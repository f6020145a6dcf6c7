package luagen

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// namer hands out distinct names. It maps each taken name to the last suffix tried for it.
type namer map[string]int

func (taken namer) fresh(preferred string) string {
	name := preferred
	for taken[name] > 0 {
		taken[preferred]++
		name = fmt.Sprintf("%s_%d", preferred, taken[preferred])
	}
	taken[name] = 1
	return name
}

// slug returns the start of a title in lower-case ASCII letters, digits and Chinese characters,
// with an underscore between words. File systems neither fold nor decompose any of these.
func slug(title string) string {
	return joinWords(title, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !unicode.Is(unicode.Unified_Ideograph, r)
	})
}

// functionName is slug for a placeholder, whose name may have the letters of any script.
func functionName(title string) string {
	return joinWords(title, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) })
}

func joinWords(title string, isGap func(rune) bool) string {
	words := strings.FieldsFunc(strings.ToLower(title), isGap)
	return strings.TrimSuffix(fmt.Sprintf("%.40s", strings.Join(words, "_")), "_")
}

// moduleName names a further tree's module. The prefix keeps it apart from main, leaves, the
// standard library and Windows' device names, and `btlua test` must not take it for a test.
func moduleName(title string) string {
	name := strings.TrimSuffix("tree_"+slug(title), "_")
	if strings.HasSuffix(name, "_test") {
		name += "_tree"
	}
	return name
}

// field returns the expression that indexes a table by key.
func field(table, key string) string {
	if words.IsName(key) {
		return table + "." + key
	}
	return table + "[" + words.LuaQuote(key) + "]"
}
