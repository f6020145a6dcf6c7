package sandbox

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// Root is a value from which freezing starts.
type Root struct {
	Name  string
	Value lua.LValue
}

// FrozenTable is a frozen table and the way by which it was first reached.
type FrozenTable struct {
	Table  *lua.LTable
	Parent int    // the index of the nearest table on the way, or -1
	Step   string // a root's name, a key or an upvalue's name
	File   string // where Step is an upvalue's name, or ""
	held   bool   // an object holds it, so Step names that object
}

// holder is an Object that keeps Lua values.
type holder interface{ Holds() []lua.LValue }

// Freeze makes every table and upvalue that the globals and the roots reach read-only.
// No script of the Env may be running. A later call freezes more.
func (e *Env) Freeze(roots ...Root) {
	if e.frozen == nil {
		e.frozen, e.frozenUpvalues = map[*lua.LTable]int{}, map[*lua.Upvalue]bool{}
	}
	f := freezer{env: e, seen: map[lua.LValue]bool{}}
	f.reach(e.globals, -1, "_G")
	for _, root := range roots {
		f.reach(root.Value, -1, root.Name)
	}
	f.reach(e.strings, -1, "string")
	for i := 0; i < len(f.queue); i++ {
		f.visit(f.queue[i])
	}
}

// IsFrozen reports whether Freeze reached t.
func (e *Env) IsFrozen(t *lua.LTable) bool {
	_, ok := e.frozen[t]
	return ok
}

// FrozenTables lists the frozen tables, parents first, in an order that depends only on the script.
func (e *Env) FrozenTables() []FrozenTable { return e.frozenTables }

// freezer walks breadth first, so each table is known by its shortest path.
type freezer struct {
	env   *Env
	seen  map[lua.LValue]bool
	queue []reached
}

type reached struct {
	value  lua.LValue
	parent int
	step   string
	file   string
	held   bool
}

func holdsValues(v lua.LValue) bool {
	switch v.(type) {
	case *lua.LTable, *lua.LFunction, holder:
		return true
	}
	return false
}

func (f *freezer) reach(v lua.LValue, parent int, step string) {
	f.add(reached{value: v, parent: parent, step: step})
}

func (f *freezer) add(r reached) {
	if holdsValues(r.value) && !f.seen[r.value] {
		f.seen[r.value] = true
		f.queue = append(f.queue, r)
	}
}

func (f *freezer) visit(r reached) {
	switch v := r.value.(type) {
	case *lua.LTable:
		f.visitTable(v, r)
	case *lua.LFunction:
		for i, upvalue := range v.Upvalues {
			f.env.frozenUpvalues[upvalue] = true
			next := reached{value: upvalue.Value(), parent: r.parent, step: r.step, file: r.file}
			if v.Proto != nil {
				next.step, next.file = v.Proto.DbgUpvalues[i], v.Proto.SourceName
			}
			f.add(next)
		}
	case holder:
		for _, held := range v.Holds() {
			f.add(reached{held, r.parent, r.step, r.file, true})
		}
	}
}

func (f *freezer) visitTable(t *lua.LTable, r reached) {
	e := f.env
	if e.IsFrozen(t) {
		return
	}
	index := len(e.frozenTables)
	e.frozen[t] = index
	e.frozenTables = append(e.frozenTables, FrozenTable{t, r.parent, r.step, r.file, r.held})
	for key, value := t.Next(lua.LNil); key != lua.LNil; key, value = t.Next(key) {
		f.reach(key, index, "(key)")
		if holdsValues(value) {
			f.reach(value, index, plainText(key))
		}
	}
	f.reach(Metatable(t), index, "(metatable)")
	for _, handler := range forwardedHandlers(t) {
		f.reach(handler, index, "(metatable)")
	}
}

const whereStateBelongs = "it is frozen once loading ends, because all agents share it; state belongs in bb or c.mem"

func frozenError(what string) *Error {
	return &Error{Message: fmt.Sprintf("cannot change %s: %s", what, whereStateBelongs)}
}

// writable refuses a frozen table. The key is nil when the whole table would change.
func (vm *VM) writable(t *lua.LTable, key lua.LValue) *Error {
	index, frozen := vm.env.frozen[t]
	if !frozen {
		return nil
	}
	table := "a module-level table"
	if found := vm.env.frozenTables[index]; found.held {
		table = "a table that a node was given, such as c.args"
	} else if len(found.Step) <= longestShown && words.IsWord(found.Step) {
		table = "the table '" + found.Step + "'"
	}
	switch {
	case key == lua.LNil:
		return frozenError(table)
	case t == vm.env.globals:
		err := frozenError("the global " + describe(key))
		err.Message += ", and a temporary needs `local`"
		return err
	}
	return frozenError("the field " + describe(key) + " of " + table)
}
