package mod

import (
	"slices"
	"strings"
	"sync"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// firstIndex names the frozen tables of a mod as saves of version 1 do.
// A table has a number, which holds for this fingerprint only, and a label such as "tree.M.prices",
// which is the way to it from a root and usually outlasts an edit of the mod.
type firstIndex struct {
	prefix, main string // as in a function's file name
	tables       []vm.FrozenTable
	byLabel      func() map[string]*value.Table // holds nil for a label that two tables have
}

// maxLabelSteps keeps the labels of a long chain of tables short.
const maxLabelSteps = 8

func (m *Mod) indexFirstFrozen() *firstIndex {
	f := &firstIndex{prefix: m.Folder.Prefix(), main: m.main, tables: m.Env.FirstFrozenTables()}
	f.byLabel = sync.OnceValue(f.indexLabels)
	return f
}

func (f *firstIndex) label(id int) string {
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

func (f *firstIndex) indexLabels() map[string]*value.Table {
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

// FirstFrozenTable finds the table that version 1 named in the mod with the given fingerprint, or nil.
func (m *Mod) FirstFrozenTable(fingerprint uint64, id int, label string) *value.Table {
	if !m.Frozen {
		return nil
	}
	index := m.firstFrozen()
	if fingerprint == m.Fingerprint && id < len(index.tables) && index.label(id) == label {
		return index.tables[id].Table
	}
	return index.byLabel()[label]
}
