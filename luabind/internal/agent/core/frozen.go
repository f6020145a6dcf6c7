package core

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
)

// frozenIndex names the frozen tables of a mod, for saves. It is filled when first needed.
type frozenIndex struct {
	env          *sandbox.Env
	prefix, main string // as in a function's file name
	tables       []sandbox.FrozenTable
	ids          map[*lua.LTable]int
	byLabel      map[string]*lua.LTable // nil for a label that two tables have
}

// maxLabelSteps keeps the labels of a long chain of tables short.
const maxLabelSteps = 8

func (f *frozenIndex) ready() *frozenIndex {
	if f.ids == nil {
		f.tables, f.ids = f.env.FrozenTables(), map[*lua.LTable]int{}
		for id, t := range f.tables {
			f.ids[t.Table] = id
		}
	}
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

func (f *frozenIndex) labelled(label string) *lua.LTable {
	if f.ready().byLabel == nil {
		f.byLabel = map[string]*lua.LTable{}
		for id, t := range f.tables {
			name := f.label(id)
			if _, taken := f.byLabel[name]; taken {
				t.Table = nil
			}
			f.byLabel[name] = t.Table
		}
	}
	return f.byLabel[label]
}

// FrozenName returns a frozen table's number in this tree, and a label that may outlast an edit.
func (p *Program) FrozenName(t *lua.LTable) (id int, label string, ok bool) {
	if !p.mod.isFrozen(t) {
		return 0, "", false
	}
	index := p.mod.frozenTables.ready()
	id = index.ids[t]
	return id, index.label(id), true
}

// FrozenTable finds the table that FrozenName named in the tree with the given fingerprint, or nil.
func (p *Program) FrozenTable(fingerprint uint64, id int, label string) *lua.LTable {
	index := p.mod.frozenTables.ready()
	if fingerprint == p.mod.fingerprint && id < len(index.tables) && index.label(id) == label {
		return index.tables[id].Table
	}
	return index.labelled(label) // also where a later release has numbered the same tables anew
}

func (m *mod) frozenSelf(t *lua.LTable) *lua.LTable {
	if m.isFrozen(t) {
		return t
	}
	return nil
}
