package explain

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// maxOffered is how many known names are listed for one that resembles none.
const maxOffered = 6

// Unknown says that a key or an event is not among the known ones, or returns "" if it is. It also
// reports whether the name looks like a misspelling of one.
func Unknown(name string, known []string) (remark string, isTypo bool) {
	if slices.Contains(known, name) {
		return "", false
	}
	remark = "the tree does not mention " + words.Quote(name)
	if hint := suggest.Hint(name, known); hint != "" {
		return remark + hint, true
	}
	var offered []string
	for _, other := range known[:min(len(known), maxOffered)] {
		offered = append(offered, words.Quote(other))
	}
	if more := len(known) - maxOffered; more > 0 {
		offered = append(offered, words.Count(more, "other"))
	}
	if offered != nil {
		remark += "; it has " + words.List(offered)
	}
	return remark, false
}
