package mod

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/btlua/btlua/engine/varint"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// A save refers to a frozen table, function or node without copying it: by a number, which holds for
// this fingerprint only, and by a name that outlasts edits of the mod.
//
// The name lists a few ways to the value. A way starts at a module or at a variable of a file, and
// follows keys. An edited mod follows the same keys, whichever aliases it has gained. Where a step does
// not tell one value from others, as with the items of a list, their contents decide. If the ways lead
// to different values and none is clearly the one, the reference is lost, which the restore reports.

const (
	// maxWays is how many ways a name lists, and maxSteps how long each may be.
	maxWays, maxSteps = 4, 16
	// maxFound bounds how many names of other versions a mod remembers.
	maxFound = 4096
)

// The steps that do not name what they lead to.
const stepItem, stepKey = "[]", "(key)"

// edge is a step from a frozen value, or from noParent.
type edge struct {
	parent int
	step   string
}

const noParent = -1

type frozenValue struct {
	value value.Value
	edges []edge // that lead to it; the first is that of its shortest way
	name  string // once it was asked for
	looks looks
}

// frozenIndex is the graph of all that is frozen, in an order that depends only on the source.
type frozenIndex struct {
	mod      *Mod
	values   []frozenValue
	ids      map[value.Value]int
	children map[edge][]int

	mu    sync.Mutex // guards the names, the looks and the following
	found map[string]value.Value
	lines map[*vm.Chunk][]string
}

func (m *Mod) indexFrozen(roots []vm.Root) *frozenIndex {
	f := &frozenIndex{
		mod: m, ids: map[value.Value]int{}, children: map[edge][]int{},
		found: map[string]value.Value{}, lines: map[*vm.Chunk][]string{},
	}
	f.reach(edge{noParent, "_G"}, m.Env.Globals.Value())
	for _, root := range roots {
		f.reach(edge{noParent, root.Name}, root.Value)
	}
	f.reach(edge{noParent, "(strings)"}, m.Env.Strings.Value())
	for id := 0; id < len(f.values); id++ {
		f.visit(id)
	}
	return f
}

func (f *frozenIndex) reach(by edge, v value.Value) {
	if cell := v.Cell(); cell != nil {
		v = cell.Held
	}
	if !v.Mutable() || v.IsHost() || vm.BuiltinName(v) != "" {
		return
	}
	id, ok := f.ids[v]
	if !ok {
		id = len(f.values)
		f.ids[v], f.values = id, append(f.values, frozenValue{value: v})
	}
	reached := &f.values[id]
	if slices.Contains(reached.edges, by) {
		return
	}
	f.children[by] = append(f.children[by], id)
	if len(reached.edges) < maxWays {
		reached.edges = append(reached.edges, by)
	}
}

func (f *frozenIndex) visit(id int) {
	switch v := f.values[id].value; v.Kind() {
	case value.KindTable:
		for key, item := range v.AsTable().All() {
			f.reach(edge{id, stepKey}, key)
			if item.Mutable() {
				f.reach(edge{id, stepTo(v.AsTable(), key)}, item)
			}
		}
		f.reach(edge{id, "(metatable)"}, v.AsTable().Metatable().Value())
	case value.KindFunction:
		proto := vm.CodeOf(v.AsFunction()).Proto
		for i, upvalue := range v.AsFunction().Upvalues {
			if proto == nil {
				f.reach(edge{id, stepItem}, upvalue)
			} else {
				f.reach(edge{noParent, f.mod.variableName(proto, i)}, upvalue)
			}
		}
	default:
		if holder, ok := v.Object().(value.Holder); ok {
			by := edge{noParent, "(" + words.Cut(v.String(), value.ShortText) + ")"}
			for _, held := range holder.Holds() {
				f.reach(by, held)
			}
		}
	}
}

func stepTo(t *value.Table, key value.Value) string {
	index, isNumber := key.Number()
	switch {
	case key.Mutable(), isNumber && index >= 1 && index <= float64(t.Len()) && index == math.Floor(index):
		return stepItem
	case key.IsString() && value.IsShortWord(key.String()):
		return "." + key.String()
	}
	return "[" + value.Describe(key) + "]"
}

// variableName puts the file before a name, unless that is the main one: each module may have its own M.
func (m *Mod) variableName(proto *vm.Proto, upvalue int) string {
	if file := m.files[proto.Chunk].File; file != m.main {
		return file + ":" + proto.Upvalues[upvalue].Name
	}
	return proto.Upvalues[upvalue].Name
}

// link is a step of a way, with what tells its end from the others that the step leads to.
type link struct {
	step         string
	place, count int
	looks        looks
}

// ways returns the ways to a value that do not pass any of the values below it.
func (f *frozenIndex) ways(id int, below []int, tries *int) (ways [][]link) {
	below = append(below, id)
	for _, by := range f.values[id].edges {
		*tries--
		if *tries < 0 || len(below) > maxSteps || slices.Contains(below, by.parent) {
			continue
		}
		starts := [][]link{nil}
		if by.parent != noParent {
			starts = f.ways(by.parent, below, tries)
		}
		last := link{by.step, slices.Index(f.children[by], id), len(f.children[by]), f.looksOf(id)}
		for _, start := range starts {
			ways = append(ways, append(slices.Clip(start), last))
		}
	}
	return ways[:min(len(ways), maxWays)]
}

func (f *frozenIndex) name(id int) string {
	if f.values[id].name == "" {
		tries := maxWays * maxSteps
		f.values[id].name = encodeWays(f.values[id].value.Kind(), f.ways(id, nil, &tries))
	}
	return f.values[id].name
}

// frozenSorts are what a name starts with. Their order is stored.
var frozenSorts = [...]string{"table", "function", "node"}

func encodeWays(kind value.Kind, ways [][]link) string {
	sort := map[value.Kind]uint64{value.KindFunction: 1, value.KindObject: 2}[kind]
	out := varint.Append(nil, sort, uint64(len(ways)))
	for _, way := range ways {
		out = varint.Append(out, uint64(len(way)))
		for _, l := range way {
			out = varint.Append(varint.AppendText(out, l.step), uint64(l.place), uint64(l.count), uint64(l.looks.whole), uint64(l.looks.names))
		}
	}
	return string(out)
}

// decodeWays returns none for a name that is damaged.
func decodeWays(name string) [][]link {
	r := varint.Reader{Rest: []byte(name)}
	r.UpTo(uint64(len(frozenSorts) - 1))
	ways := make([][]link, r.UpTo(maxWays))
	for i := range ways {
		ways[i] = make([]link, r.UpTo(maxSteps))
		for k := range ways[i] {
			ways[i][k] = link{r.Text(), int(r.UpTo(math.MaxInt32)), int(r.UpTo(math.MaxInt32)), looks{uint32(r.UpTo(math.MaxUint32)), uint32(r.UpTo(math.MaxUint32))}}
		}
	}
	if r.Finish() != nil || slices.ContainsFunc(ways, func(way []link) bool { return len(way) == 0 }) {
		return nil
	}
	return ways
}

// follow returns the value at the end of one step.
func (f *frozenIndex) follow(parent int, l link) (id int, ok bool) {
	ends := f.children[edge{parent, l.step}]
	if len(ends) == 1 && l.count == 1 && l.step != stepItem && l.step != stepKey {
		return ends[0], true
	}
	atPlace := len(ends) == l.count && l.place < len(ends)
	for _, isAlike := range []func(looks, looks) bool{looks.sameWhole, looks.sameNames} {
		alike := slices.DeleteFunc(slices.Clone(ends), func(id int) bool { return !isAlike(f.looksOf(id), l.looks) })
		switch {
		case len(alike) == 1:
			return alike[0], true
		case len(alike) > 1 && atPlace && slices.Contains(alike, ends[l.place]):
			return ends[l.place], true
		case len(alike) > 1:
			return 0, false
		}
	}
	if atPlace && l.looks.names == 0 { // it was edited where it stands
		return ends[l.place], true
	}
	return 0, false
}

// find returns the value that the ways of another version lead to, or nil.
func (f *frozenIndex) find(ways [][]link) value.Value {
	scores := map[int]int{}
	for _, way := range ways {
		id, ok := noParent, true
		for k := 0; ok && k < len(way); k++ {
			id, ok = f.follow(id, way[k])
		}
		if ok {
			scores[id] = 1 + max(scores[id], maxWays*f.looksOf(id).likeness(way[len(way)-1].looks))
		}
	}
	ids := slices.SortedFunc(maps.Keys(scores), func(a, b int) int { return scores[b] - scores[a] })
	if len(ids) == 0 || len(ids) > 1 && scores[ids[0]] == scores[ids[1]] {
		return value.Value{}
	}
	return f.values[ids[0]].value
}

// IsFrozen reports whether v is a table, a function or a node that the mod made while loading.
func (m *Mod) IsFrozen(v value.Value) bool {
	if !m.Frozen || !v.Mutable() || v.IsTable() && !v.AsTable().Frozen() {
		return false
	}
	_, ok := m.frozen().ids[v]
	return ok
}

// FrozenName returns the number and the name of a value that IsFrozen.
func (m *Mod) FrozenName(v value.Value) (id int, name string) {
	f := m.frozen()
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.ids[v], f.name(f.ids[v])
}

// FrozenValue finds the value that FrozenName named in the mod with the given fingerprint, or nil.
func (m *Mod) FrozenValue(fingerprint uint64, id int, name string) value.Value {
	if !m.Frozen {
		return value.Value{}
	}
	f := m.frozen()
	f.mu.Lock()
	defer f.mu.Unlock()
	if fingerprint == m.Fingerprint && id < len(f.values) && f.name(id) == name {
		return f.values[id].value
	}
	v, ok := f.found[name] // also where a later release has numbered the same values anew
	if !ok {
		v = f.find(decodeWays(name))
		if len(f.found) < maxFound {
			f.found[name] = v
		}
	}
	return v
}

// FrozenLabel spells the first way in a name, as in "WEAPONS[2].ammo".
func FrozenLabel(name string) string {
	ways := decodeWays(name)
	if len(ways) == 0 {
		return "?"
	}
	var label strings.Builder
	for _, l := range ways[0] {
		if l.step == stepItem {
			l.step = fmt.Sprintf("[%d]", l.place+1)
		}
		label.WriteString(l.step)
	}
	return label.String()
}

// FrozenSort says what a name stands for.
func FrozenSort(name string) string {
	r := varint.Reader{Rest: []byte(name)}
	return frozenSorts[r.UpTo(uint64(len(frozenSorts)-1))]
}
