package tree

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
)

// libraryModule makes "bt.internal.library": what the standard library needs so that its
// constructors complain as those of "bt" do. stdlib/types/library.lua describes it.
func libraryModule() lua.LValue {
	module := sandbox.NewTable(0, 3)
	module.RawSetString("export", GoFunction(export))
	module.RawSetString("hint", GoFunction(spellingHint))
	module.RawSetString("refuse", GoFunction(refuseAtCaller))
	return module
}

// export puts a Go function before each constructor. A tail call of a Lua function, as in
// `return move.to { ... }`, would lose the modder's line; one of a Go function keeps it.
func export(L *lua.LState) int {
	constructors := Fields(L.Get(2))
	module := sandbox.NewTable(0, len(constructors))
	for _, constructor := range constructors {
		charge(L, 1)
		module.RawSetString(constructor.Name, asConstructor(L.NewClosure(forward, constructor.Value)))
	}
	Strict(module, Text(L.Get(1)))
	L.Push(module)
	return 1
}

func forward(L *lua.LState) int {
	L.Insert(L.Get(lua.UpvalueIndex(1)), 1)
	L.Call(L.GetTop()-1, 1)
	return 1
}

func spellingHint(L *lua.LState) int {
	var names []string
	for _, name := range List(L.Get(2)) {
		charge(L, stepsPerNearHit/itemInstructions)
		names = append(names, Text(name))
	}
	L.Push(lua.LString(suggest.Hint(Text(L.Get(1)), names)))
	return 1
}

func refuseAtCaller(L *lua.LState) int {
	code, message := Text(L.Get(1)), Text(L.Get(2))
	if code != CodeUnknownOption && code != CodeMissing {
		code = CodeWrongType
	}
	file, line := Caller(L)
	frames := sandbox.Callers(L)
	frames = frames[max(0, slices.Index(frames, sandbox.Frame{File: file, Line: line})):]
	sandbox.Raise(L, &sandbox.Error{Code: code, File: file, Line: line, Message: message, Traceback: frames})
	return 0
}
