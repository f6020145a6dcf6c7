package mod

import (
	"slices"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
)

// frozenIndex names the frozen tables of a mod, so that a save can refer to one without copying it.
// A table has a number, which holds for this fingerprint only, and a label such as "tree.M.prices",
// which is the way to it from a root and usually outlasts an edit of the mod.
type frozenIndex struct {
	prefix, main string // as in a function's file name
	tables       []vm.FrozenTable
	ids          map[*value.Table]int
	byLabel      func() map[string]*value.Table // holds nil for a label that two tables have
}

// maxLabelSteps keeps the labels of a long chain of tables short.
const maxLabelSteps = 8

func (m *Mod) indexFrozenTables() *frozenIndex {
	f := &frozenIndex{prefix: m.Folder.Prefix(), main: m.main, tables: m.Env.FrozenTables(), ids: map[*value.Table]int{}}
	for id, t := range f.tables {
		f.ids[t.Table] = id
	}
	f.byLabel = sync.OnceValue(f.indexLabels)
	return f
}

func (f *frozenIndex) label(id int) string {
	var steps []string
	for ; id >= 0 && len(steps) < maxLabelSteps; id = f.tables[id].Parent {
		step := f.tables[id].Step
		if file := strings.TrimPrefix(f.tables[id].File, f.prefix); file != "" && file != f.main {
			step = file + ":" + step // each module may have its own M
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return strings.Join(steps, ".")
}

func (f *frozenIndex) indexLabels() map[string]*value.Table {
	byLabel := map[string]*value.Table{}
	for id, t := range f.tables {
		label := f.label(id)
		if _, taken := byLabel[label]; taken {
			t.Table = nil
		}
		byLabel[label] = t.Table
	}
	return byLabel
}

// IsFrozen reports whether t is one of the mod's constant tables.
func (m *Mod) IsFrozen(t *value.Table) bool { return m.Frozen && m.Env.IsFrozen(t) }

// FrozenName returns a frozen table's number and label. It is not ok for any other table.
func (m *Mod) FrozenName(t *value.Table) (id int, label string, ok bool) {
	if !m.IsFrozen(t) {
		return 0, "", false
	}
	index := m.frozenTables()
	id = index.ids[t]
	return id, index.label(id), true
}

// FrozenTable finds the table that FrozenName named in the mod with the given fingerprint, or nil.
func (m *Mod) FrozenTable(fingerprint uint64, id int, label string) *value.Table {
	index := m.frozenTables()
	if fingerprint == m.Fingerprint && id < len(index.tables) && index.label(id) == label {
		return index.tables[id].Table
	}
	return index.byLabel()[label] // also where a later release has numbered the same tables anew
}
