package tree

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Declaration is what bt.mod returns: how a mod changes the tree, and which mods come before it.
type Declaration struct {
	Needs, After []string
	Change       value.Value
	File         string
	Line         int
}

// declareMod is bt.mod. It checks its table as a constructor does, but raises at the first mistake.
func declareMod(t *vm.Thread, args vm.Args) value.Value {
	constructor := Constructor{
		Kind: "mod", Values: []Param{{Name: "function", Type: function}},
		Options: []Param{{Name: "needs", Type: texts, Optional: true}, {Name: "after", Type: texts, Optional: true}},
	}
	n := &Node{}
	call{&constructor, &Module{}, t, args, n}.construct()
	if n.Name != "" {
		t.Raise(&vm.Error{Code: CodeUnknownOption, Message: "bt.mod: there is no option \"name\"; a mod has the name of its folder or zip"})
	}
	d := &Declaration{Change: n.Value(0)}
	d.Needs, _ = Texts(n.Option("needs")) // construct has checked both
	d.After, _ = Texts(n.Option("after"))
	d.File, d.Line = Caller(t)
	return value.FromObject(d)
}

// These methods make a Declaration a value.Object.

func (*Declaration) String() string         { return "bt.mod" }
func (*Declaration) TypeName() string       { return "mod" }
func (d *Declaration) Holds() []value.Value { return []value.Value{d.Change} }

func (*Declaration) Index(t *vm.Thread, _ value.Value) value.Value {
	t.Raisef("a bt.mod has no fields; put what other mods may use in a file of its own")
	return value.Value{}
}
