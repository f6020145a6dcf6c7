package tree

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// libraryModule makes "bt.internal.library": what the standard library needs so that its
// constructors complain as those of "bt" do. stdlib/types/library.lua describes it.
func libraryModule() value.Value {
	module := value.NewTable(0, 3)
	module.SetString("export", vm.NewNative("export", export))
	module.SetString("hint", vm.NewNative("hint", spellingHint))
	module.SetString("refuse", vm.NewNative("refuse", refuseAtCaller))
	module.SetString("kept", vm.NewNative("kept", kept))
	return module.Value()
}

// export puts a Go function before each constructor. A tail call of a Lua function, as in
// `return move.to { ... }`, would lose the modder's line; one of a Go function keeps it.
func export(t *vm.Thread, args vm.Args) value.Value {
	constructors := Fields(args.Get(2))
	module := value.NewTable(0, len(constructors))
	for _, constructor := range constructors {
		charge(t, 1)
		module.SetString(constructor.Name, newConstructor(constructor.Name, forward, constructor.Value))
	}
	Strict(module, Text(args.Get(1)))
	return module.Value()
}

func forward(t *vm.Thread, args vm.Args) value.Value {
	return t.CallOne(args.Callee().AsFunction().Upvalues[0], args.From(1)...)
}

// keeper is the hooks of a thread that runs a leaf.
type keeper interface {
	Kept(field string) value.Value
}

func kept(t *vm.Thread, args vm.Args) value.Value {
	if leaf, ok := t.Hooks.(keeper); ok {
		t.ChargeText(args.Get(1))
		return leaf.Kept(Text(args.Get(1)))
	}
	return value.Value{}
}

func spellingHint(t *vm.Thread, args vm.Args) value.Value {
	var names []string
	for _, name := range List(args.Get(2)) {
		charge(t, stepsPerNearHit/itemInstructions)
		names = append(names, Text(name))
	}
	return value.String(suggest.Hint(Text(args.Get(1)), names))
}

func refuseAtCaller(t *vm.Thread, args vm.Args) value.Value {
	code, message := Text(args.Get(1)), Text(args.Get(2))
	if code != CodeUnknownOption && code != CodeMissing {
		code = CodeWrongType
	}
	file, line := Caller(t)
	frames := t.Traceback()
	frames = frames[max(0, slices.Index(frames, problem.Position{File: file, Line: line})):]
	t.Raise(&vm.Error{Code: code, File: file, Line: line, Message: message, Traceback: frames})
	return value.Value{}
}
