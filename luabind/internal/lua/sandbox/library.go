package sandbox

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
)

// library is a table of the allow-list, or the globals themselves if it has no name.
// Its members have no state, so all Envs share them.
type library struct {
	name    string
	members []member
}

type member struct {
	name  string
	value lua.LValue
}

func function(name string, fn lua.LGFunction) member { return member{name, builtin(name, fn)} }

var libraries = []library{baseLibrary(), mathLibrary(), stringLibrary(), tableLibrary()}

var builtinNames = func() map[*lua.LFunction]string {
	names := map[*lua.LFunction]string{}
	for _, lib := range libraries {
		for _, m := range lib.members {
			if fn, ok := m.value.(*lua.LFunction); ok && lib.name != "" {
				names[fn] = lib.name + "." + m.name
			} else if ok {
				names[fn] = m.name
			}
		}
	}
	return names
}()

// newGlobalsMetatable returns a metatable that scripts can neither get nor replace.
func newGlobalsMetatable() *lua.LTable {
	mt := NewTable(0, 0)
	mt.RawSetString("__index", goFunction(undefinedGlobal))
	mt.RawSetString("__metatable", lua.LFalse)
	mt.RawSetString(nilGlobals, NewTable(0, 0))
	return mt
}

// nilGlobals is the field of that metatable which lists the globals that were set to nil, and so are defined.
const nilGlobals = "nil"

func definedAsNil(globals *lua.LTable) *lua.LTable {
	return metamethod(globals, nilGlobals).(*lua.LTable)
}

// maxHintCandidates bounds the work of a spelling hint.
const maxHintCandidates = 500

func undefinedGlobal(L *lua.LState) int {
	globals, key := L.Get(1).(*lua.LTable), L.Get(2)
	name, _ := key.(lua.LString)
	if definedAsNil(globals).RawGetString(string(name)) != lua.LNil {
		return pushAll(L, lua.LNil)
	}
	if reason := WhyAbsent(string(name)); reason != "" {
		Raisef(L, "%s is not available: %s", describe(key), reason)
	}
	var names []string
	for known, _ := globals.Next(lua.LNil); known != lua.LNil && len(names) < maxHintCandidates; known, _ = globals.Next(known) {
		text, _ := known.(lua.LString)
		names = append(names, string(text))
	}
	spend(L, len(names)*min(len(name), longestShown))
	hint := suggest.Hint(string(name), names)
	if name == "bt" {
		hint = `; add local bt = require "bt" at the top of the file`
	} else if hint == "" {
		hint = "; check the spelling, or declare it with `local` above this line"
	}
	Raisef(L, "undefined global %s%s", describe(key), hint)
	return 0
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
