package mod

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// looks are digests by which a frozen value is known again after an edit. Saves hold them.
type looks struct {
	whole uint32 // of a table's contents or a function's text; never 0
	names uint32 // of a table's name or id, or else of its strings; 0 if it has none
}

// A digest covers so many entries, and tables so far inside each other.
const lookedEntries, lookedDepth = 256, 3

func (a looks) sameWhole(b looks) bool { return a.whole == b.whole }
func (a looks) sameNames(b looks) bool { return a.names == b.names && a.names != 0 }

// likeness is 2 for the same contents, 1 for the same names, and otherwise 0.
func (a looks) likeness(b looks) int {
	switch {
	case a.sameWhole(b):
		return 2
	case a.sameNames(b):
		return 1
	}
	return 0
}

func (f *frozenIndex) looksOf(id int) looks {
	frozen := &f.values[id]
	if frozen.looks.whole == 0 {
		entries := lookedEntries
		frozen.looks = looks{f.digest(frozen.value, lookedDepth, &entries) | 1, digestNames(frozen.value)}
	}
	return frozen.looks
}

func digestText(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }

// digest adds up the entries of a table, so that their order does not count.
func (f *frozenIndex) digest(v value.Value, depth int, entries *int) (sum uint32) {
	switch {
	case v.IsFunction() && vm.CodeOf(v.AsFunction()).Proto != nil:
		return f.digestFunction(v.AsFunction(), depth, entries)
	case v.IsTable() && depth > 0:
		for key, item := range v.AsTable().All() {
			*entries--
			if *entries < 0 {
				break
			}
			sum += digestText(fmt.Sprint(f.digest(key, 0, entries), f.digest(item, depth-1, entries)))
		}
		return sum
	case v.IsTable():
		return 0
	}
	return digestText(value.Describe(v))
}

// digestFunction covers the lines of a function, without the punctuation of a list around them, and
// the plain values that it has captured.
func (f *frozenIndex) digestFunction(fn *value.Function, depth int, entries *int) (sum uint32) {
	proto := vm.CodeOf(fn).Proto
	if f.lines[proto.Chunk] == nil {
		f.lines[proto.Chunk] = strings.Split(f.mod.Source(proto.Chunk.Name), "\n")
	}
	lines := f.lines[proto.Chunk]
	first := min(max(proto.Line, 1), len(lines)) - 1
	for _, line := range lines[first:min(max(proto.LastLine, first+1), len(lines), first+lookedEntries)] {
		sum = 31*sum + digestText(strings.Trim(line[:min(len(line), lookedEntries)], " \t\r,;"))
	}
	for _, upvalue := range fn.Upvalues {
		if depth > 0 && !upvalue.Mutable() {
			sum = 31*sum + f.digest(upvalue, 0, entries)
		}
	}
	return sum
}

func digestNames(v value.Value) (sum uint32) {
	table, ok := v.Table()
	if !ok {
		return 0
	}
	for _, key := range []string{"id", "name"} {
		if name := table.GetString(key); name.IsString() {
			return digestText(value.Describe(name))
		}
	}
	entries := 0
	for key, item := range table.All() {
		entries++
		if entries > lookedEntries {
			break
		}
		if item.IsString() && !key.Mutable() {
			sum += digestText(value.Describe(key) + value.Describe(item))
		}
	}
	return sum
}
