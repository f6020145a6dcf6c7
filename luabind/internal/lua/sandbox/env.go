package sandbox

import (
	"slices"
	"sync"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// Env holds one mod's globals and libraries.
type Env struct {
	globals *lua.LTable
	strings *lua.LTable // the methods of strings
	chunks  sync.Map    // name -> *Chunk, for the hints in errors

	frozen         map[*lua.LTable]int // -> its index in frozenTables
	frozenTables   []FrozenTable
	frozenUpvalues map[*lua.Upvalue]bool
}

// NewEnv returns the allowed globals, without `require`.
func NewEnv() *Env {
	e := &Env{globals: NewTable(0, 32)}
	for _, lib := range libraries {
		table := e.globals
		if lib.name != "" {
			table = NewTable(0, len(lib.members))
			e.globals.RawSetString(lib.name, table)
		}
		for _, m := range lib.members {
			table.RawSetString(m.name, m.value)
		}
	}
	e.strings = e.globals.RawGetString("string").(*lua.LTable)
	e.globals.RawSetString("_G", e.globals)
	e.globals.Metatable = newGlobalsMetatable()
	return e
}

// Globals returns the table of globals. A script that reads an undefined one gets an error.
func (e *Env) Globals() *lua.LTable { return e.globals }

// IsDefined reports whether a script may read a global: it has a value, or was set to nil.
func (e *Env) IsDefined(name string) bool {
	return e.globals.RawGetString(name) != lua.LNil || definedAsNil(e.globals).RawGetString(name) != lua.LNil
}

// Function returns the main function of a chunk.
func (e *Env) Function(c *Chunk) *lua.LFunction {
	e.chunks.Store(c.Name, c)
	return &lua.LFunction{Env: e.globals, Proto: c.unit.Main}
}

// Source returns a function as written, with `self` first among a method's parameters, or nil for a Go function.
func (e *Env) Source(fn *lua.LFunction) *ast.FunctionExpr { return syntax.Source(fn.Proto) }

// Builtin returns the name of a library function, such as "math.floor" or "ipairs", or "".
func (e *Env) Builtin(fn *lua.LFunction) string { return builtinNames[fn] }

// Relocated returns a copy of a Lua function whose errors read as if all of it stood on one line of file.
func (e *Env) Relocated(fn *lua.LFunction, file string, line int) *lua.LFunction {
	moved := *fn
	moved.Proto = relocate(fn.Proto, file, line)
	return &moved
}

func relocate(p *lua.FunctionProto, file string, line int) *lua.FunctionProto {
	moved := *p
	moved.SourceName, moved.LineDefined, moved.LastLineDefined = file, line, line
	moved.DbgSourcePositions = slices.Repeat([]int{line}, len(p.Code))
	moved.FunctionPrototypes = nil
	for _, inner := range p.FunctionPrototypes {
		moved.FunctionPrototypes = append(moved.FunctionPrototypes, relocate(inner, file, line))
	}
	return &moved
}

// Upvalue returns the outer variable of that name which fn uses.
func Upvalue(fn *lua.LFunction, name string) (lua.LValue, bool) {
	if fn.Proto != nil {
		if i := slices.Index(fn.Proto.DbgUpvalues, name); i >= 0 {
			return fn.Upvalues[i].Value(), true
		}
	}
	return lua.LNil, false
}
