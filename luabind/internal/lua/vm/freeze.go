package vm

import (
	"fmt"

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
	tables    []FrozenTable
	index     map[*value.Table]int
	functions []*value.Function
	seen      map[Value]bool
}

// Freeze makes every table and variable that the globals and the roots reach read-only.
// No script may be running. A later call freezes more.
func (e *Env) Freeze(roots ...Root) {
	if e.frozen.index == nil {
		e.frozen.index, e.frozen.seen = map[*value.Table]int{}, map[Value]bool{}
	}
	f := freezer{frozenState: &e.frozen}
	f.reach(e.Globals.Value(), -1, "_G")
	for _, root := range roots {
		f.reach(root.Value, -1, root.Name)
	}
	f.reach(e.Strings.Value(), -1, "string")
	for i := 0; i < len(f.queue); i++ {
		f.visit(f.queue[i])
	}
}

// FrozenTables lists the frozen tables, parents first, in an order that depends only on the script.
func (e *Env) FrozenTables() []FrozenTable { return e.frozen.tables }

// FrozenFunctions lists the functions that Freeze has reached, builtins too.
func (e *Env) FrozenFunctions() []*value.Function { return e.frozen.functions }

// IsFrozen reports whether Freeze has reached a table, a function or an object.
func (e *Env) IsFrozen(v Value) bool { return e.frozen.seen[v] }

// freezer walks breadth first, so each table is known by its shortest path.
type freezer struct {
	*frozenState
	queue []reached
}

type reached struct {
	value  Value
	parent int
	step   string
	file   string
	held   bool
}

func (f *freezer) reach(v Value, parent int, step string) {
	f.add(reached{value: v, parent: parent, step: step})
}

func (f *freezer) add(r reached) {
	if cell := r.value.Cell(); cell != nil {
		cell.Frozen, r.value = true, cell.Held
	}
	if r.value.Mutable() && !f.seen[r.value] {
		f.seen[r.value] = true
		f.queue = append(f.queue, r)
	}
}

func (f *freezer) visit(r reached) {
	if table, ok := r.value.Table(); ok {
		f.visitTable(table, r)
	} else if fn := r.value.Function(); fn != nil {
		f.functions = append(f.functions, fn)
		for i, upvalue := range fn.Upvalues {
			next := reached{value: upvalue, parent: r.parent, step: r.step, file: r.file}
			if proto := CodeOf(fn).Proto; proto != nil {
				next.step, next.file = proto.Upvalues[i].Name, proto.Chunk.Name
			}
			f.add(next)
		}
	} else if holder, ok := r.value.Object().(value.Holder); ok {
		for _, held := range holder.Holds() {
			f.add(reached{held, r.parent, r.step, r.file, true})
		}
	}
}

func (f *freezer) visitTable(table *value.Table, r reached) {
	if !table.Frozen() {
		table.Freeze()
	}
	index := len(f.tables)
	f.index[table] = index
	f.tables = append(f.tables, FrozenTable{table, r.parent, r.step, r.file, r.held})
	for key, v := range table.All() {
		f.reach(key, index, "(key)")
		if v.Mutable() {
			f.reach(v, index, key.String())
		}
	}
	f.reach(table.Metatable().Value(), index, "(metatable)")
}

const whereStateBelongs = "it is frozen once loading ends, because all agents share it; state belongs in bb or c.mem"

func frozenError(what string) *Error {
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
		return frozenError(name)
	case table == e.Globals || table.GetString("_G") == table.Value():
		err := frozenError("the global " + Quote(key))
		err.Message += ", and a temporary needs `local`"
		return err
	}
	return frozenError("the field " + Quote(key) + " of " + name)
}
