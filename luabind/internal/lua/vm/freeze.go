package vm

import (
	"fmt"
	"sync"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// Root is a value from which freezing starts.
type Root struct {
	Name  string
	Value Value
}

// FrozenTable is a frozen table and the way by which it was first reached.
type FrozenTable struct {
	Table  *value.Table
	Parent int    // the index of the nearest table on the way, or -1
	Step   string // a root's name, a key or an upvalue's name
	File   string // where Step is an upvalue's name, or ""
	held   bool   // an object holds it, so Step names that object
}

type frozenState struct {
	walk
	index     map[*value.Table]int // in tables
	functions []*value.Function

	firstRoots  []Root
	firstOnce   sync.Once
	firstTables []FrozenTable
}

// Freeze makes every table and variable that the globals and the roots reach read-only.
// No script may be running. A later call freezes more.
func (e *Env) Freeze(roots ...Root) {
	f := &e.frozen
	if f.index == nil {
		f.index, f.seen, f.firstRoots = map[*value.Table]int{}, map[Value]bool{}, roots
	}
	f.start(e, roots)
	known := classes{}
	for i := 0; i < len(f.queue); i++ {
		r := f.queue[i]
		f.visit(r)
		if fn := r.value.Function(); fn != nil {
			f.functions = append(f.functions, fn)
			freezeCells(fn)
		}
		table, ok := r.value.Table()
		if !ok {
			continue
		}
		f.index[table] = len(f.tables) - 1
		if table.Frozen() { // other goroutines may be reading it
			continue
		}
		if table.GetString("_G") != r.value {
			known.prepare(table)
		}
		table.Freeze()
	}
	f.queue = nil
}

func freezeCells(fn *value.Function) {
	for _, upvalue := range fn.Upvalues {
		if cell := upvalue.Cell(); cell != nil && !cell.Frozen {
			cell.Frozen = true
		}
	}
}

// FrozenTables lists the frozen tables, parents first, in an order that depends only on the script.
func (e *Env) FrozenTables() []FrozenTable { return e.frozen.tables }

// FrozenFunctions lists the functions that Freeze has reached, builtins too.
func (e *Env) FrozenFunctions() []*value.Function { return e.frozen.functions }

// IsFrozen reports whether Freeze has reached a table, a function or an object.
func (e *Env) IsFrozen(v Value) bool { return e.frozen.seen[v] }

// walk goes breadth first, so each table is known by its shortest path.
type walk struct {
	tables []FrozenTable
	seen   map[Value]bool
	queue  []reached
}

type reached struct {
	value  Value
	parent int
	step   string
	file   string
	held   bool
}

func (w *walk) start(e *Env, roots []Root) {
	w.reach(e.Globals.Value(), -1, "_G")
	for _, root := range roots {
		w.reach(root.Value, -1, root.Name)
	}
	w.reach(e.Strings.Value(), -1, "string")
}

func (w *walk) reach(v Value, parent int, step string) {
	w.add(reached{value: v, parent: parent, step: step})
}

func (w *walk) add(r reached) {
	if cell := r.value.Cell(); cell != nil {
		r.value = cell.Held
	}
	if r.value.Mutable() && !w.seen[r.value] {
		w.seen[r.value] = true
		w.queue = append(w.queue, r)
	}
}

func (w *walk) visit(r reached) {
	if table, ok := r.value.Table(); ok {
		w.visitTable(table, r)
	} else if fn := r.value.Function(); fn != nil {
		for i := range fn.Upvalues {
			w.visitUpvalue(fn, i, r)
		}
	} else if holder, ok := r.value.Object().(value.Holder); ok {
		for _, held := range holder.Holds() {
			w.add(reached{held, r.parent, r.step, r.file, true})
		}
	}
}

func (w *walk) visitUpvalue(fn *value.Function, i int, r reached) {
	next := reached{value: fn.Upvalues[i], parent: r.parent, step: r.step, file: r.file}
	if proto := CodeOf(fn).Proto; proto != nil {
		next.step, next.file = proto.Upvalues[i].Name, proto.Chunk.Name
	}
	w.add(next)
}

func (w *walk) visitTable(table *value.Table, r reached) {
	index := len(w.tables)
	w.tables = append(w.tables, FrozenTable{table, r.parent, r.step, r.file, r.held})
	for key, v := range table.All() {
		w.reach(key, index, "(key)")
		if v.Mutable() {
			w.reach(v, index, key.String())
		}
	}
	w.reach(table.Metatable().Value(), index, "(metatable)")
}

const whereStateBelongs = "it is frozen once loading ends, because all agents share it; state belongs in bb or c.mem, or in c.shared for a whole group"

// FrozenError refuses a change to something that was made while loading.
func FrozenError(what string) *Error {
	return &Error{Message: fmt.Sprintf("cannot change %s: %s", what, whereStateBelongs)}
}

// frozenTableError refuses a change. The key is nil when the whole table would change.
func (e *Env) frozenTableError(table *value.Table, key Value) *Error {
	name := "a module-level table"
	if index, ok := e.frozen.index[table]; ok {
		if found := e.frozen.tables[index]; found.held {
			name = "a table that a node was given, such as c.args"
		} else if len(found.Step) <= longestShown && words.IsWord(found.Step) {
			name = "the table '" + found.Step + "'"
		}
	}
	switch {
	case key.IsNil():
		return FrozenError(name)
	case table == e.Globals || table.GetString("_G") == table.Value():
		err := FrozenError("the global " + Quote(key))
		err.Message += ", and a temporary needs `local`"
		return err
	}
	return FrozenError("the field " + Quote(key) + " of " + name)
}
