package tree

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
)

// Declaration is what bt.mod returns: how a mod changes the tree, and which mods come before it.
type Declaration struct {
	Needs, After []string
	Change       *lua.LFunction
	File         string
	Line         int
}

// declareMod is bt.mod. It checks its table as a constructor does, but raises at the first mistake.
func declareMod(L *lua.LState) int {
	constructor := Constructor{
		Kind: "mod", Values: []Param{{Name: "function", Type: function}},
		Options: []Param{{Name: "needs", Type: texts, Optional: true}, {Name: "after", Type: texts, Optional: true}},
	}
	n := &Node{}
	call{&constructor, &Module{}, L, n}.construct()
	if n.Name != "" {
		sandbox.Raise(L, &sandbox.Error{Code: CodeUnknownOption, Message: "bt.mod: there is no option \"name\"; a mod has the name of its folder or zip"})
	}
	d := &Declaration{Change: n.Value(0).(*lua.LFunction)}
	d.Needs, _ = Texts(n.Option("needs")) // construct has checked both
	d.After, _ = Texts(n.Option("after"))
	d.File, d.Line = Caller(L)
	L.Push(d)
	return 1
}

// These methods make a Declaration a sandbox object.

func (*Declaration) String() string        { return "bt.mod" }
func (*Declaration) Type() lua.LValueType  { return lua.LTUserData }
func (*Declaration) TypeName() string      { return "mod" }
func (d *Declaration) Holds() []lua.LValue { return []lua.LValue{d.Change} }

func (*Declaration) Index(L *lua.LState, _ lua.LValue) lua.LValue {
	sandbox.Raisef(L, "a bt.mod has no fields; put what other mods may use in a file of its own")
	return lua.LNil
}
