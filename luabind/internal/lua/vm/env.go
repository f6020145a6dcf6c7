package vm

import (
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Env holds one mod's globals. Package lib makes one with the libraries in it.
type Env struct {
	Globals *value.Table
	// Strings has the methods of strings.
	Strings *value.Table
	// Bit is the library bit, even if the mod has given the global another value.
	Bit *value.Table
	// Chunks are the files that it has loaded, in order.
	Chunks []*Chunk
	// FirstMaths selects Go's own powers, logarithms and trigonometry, which recordings of format 1 need.
	FirstMaths bool

	setToNil map[string]bool // globals that are defined all the same
	frozen   frozenState
}

// CallerEnv returns the Env of the innermost Lua function that is running.
func (t *Thread) CallerEnv() *Env {
	if t.depth > 0 {
		if s := t.sites[t.depth-1]; s != nil && s.Chunk != nil {
			return s.Chunk.Env
		}
	}
	if callers := t.Callers(1); len(callers) > 0 {
		return callers[0].Chunk.Env
	}
	return t.Env
}

// DropSyntax lets go of the parser's output, once nothing more will be compiled or surveyed.
func (e *Env) DropSyntax() {
	for _, chunk := range e.Chunks {
		for _, proto := range chunk.Protos {
			proto.Syntax = nil
		}
	}
}

// IsDefined reports whether a script may read a global: it has a value, or was set to nil.
func (e *Env) IsDefined(name string) bool {
	return !e.Globals.GetString(name).IsNil() || e.setToNil[name]
}

// SetGlobal assigns a global.
func (e *Env) SetGlobal(t *Thread, name, v Value) {
	t.RawSet(e.Globals, name, v)
	if v.IsNil() && !e.Globals.Frozen() {
		if e.setToNil == nil {
			e.setToNil = map[string]bool{}
		}
		e.setToNil[name.String()] = true
	}
}

// maxHintCandidates bounds the work of a spelling hint.
const maxHintCandidates = 500

// Global reads a global where the source is not probing for it, so one that is not defined raises.
func (e *Env) Global(t *Thread, key Value) Value {
	name := key.String()
	if v := e.Globals.GetName(key); !v.IsNil() || e.setToNil[name] {
		return v
	}
	if reason := WhyAbsent(name); reason != "" {
		t.Raisef("%s is not available: %s", Quote(key), reason)
	}
	var names []string
	for known := range e.Globals.All() {
		text, _ := known.Text()
		names = append(names, text)
		if len(names) == maxHintCandidates {
			break
		}
	}
	t.Spend(len(names) * min(len(name), longestShown) * StepsPerInstruction)
	hint := suggest.Hint(name, names)
	if name == "bt" {
		hint = `; add local bt = require "bt" at the top of the file`
	} else if hint == "" {
		hint = "; check the spelling, or declare it with `local` above this line"
	}
	t.Raisef("undefined global %s%s", Quote(key), hint)
	return Value{}
}

// WhyAbsent explains a global of standard Lua that scripts do not have, or returns "".
func WhyAbsent(name string) string {
	switch name {
	case "io":
		return "a mod cannot read or write files; use print, or require for Lua files"
	case "os":
		return "a mod cannot reach the system or its clock; use c.now and c.dt for time"
	case "debug", "getfenv", "setfenv", "newproxy":
		return "it would reach outside the sandbox"
	case "load", "loadstring", "loadfile", "dofile", "module", "package":
		return "a mod loads code only with require"
	case "coroutine":
		return "use bt.task, whose function can wait"
	case "collectgarbage", "gcinfo":
		return "the game manages memory"
	}
	return ""
}
