package tree

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/stdlib"
)

// The codes of a constructor's problems. Those that the engine can find too are the engine's.
const (
	CodeChildCount    = "BT102"
	CodeTooDeep       = "BT110"
	CodeTooLarge      = "BT111"
	CodeUnknownOption = "BT205"
	CodeMissing       = "BT206"
	CodeWrongType     = "BT207"
)

// What one node and each of its items cost a script.
const (
	nodeBytes, itemBytes = 192, 32
	itemInstructions     = 4
)

// Complaint is a problem that a constructor found, with the node that it was making.
type Complaint struct {
	Node    *Node
	Problem problem.Error
}

// Module is one Env's "bt".
type Module struct {
	Table *value.Table
	// Collect makes constructors note their problems and go on, in place of raising the first.
	Collect    bool
	Complaints []Complaint
	// FunctionName gives the name that a leaf takes from its function, so that patches find it.
	FunctionName FunctionNamer
	// Ledger records the patches of mods. It may be nil.
	Ledger *Ledger
}

// NewModule makes the module. Reading a field that it does not have is an error.
func NewModule() *Module {
	m := &Module{Table: value.NewTable(0, 40)}
	for _, c := range Constructors() {
		m.Table.SetString(string(c.Kind), newConstructor("bt."+string(c.Kind), func(t *vm.Thread, args vm.Args) value.Value {
			node := &Node{Kind: c.Kind, functionName: m.FunctionName}
			node.File, node.Line = Caller(t)
			call{&c, m, t, args, node}.construct()
			node.measure()
			return value.FromObject(bounded(t, node))
		}))
	}
	for _, status := range []engine.Status{engine.Success, engine.Failure, engine.Running, engine.Blocked} {
		m.Table.SetString(strings.ToUpper(status.String()), value.Status(status))
	}
	m.Table.SetString("mod", newConstructor("bt.mod", declareMod))
	m.Table.SetString("vec", vm.NewVec)
	m.Table.SetString("key", vm.NewNative("bt.key", keyFunction))
	Strict(m.Table, "bt")
	return m
}

// Strict makes reading an unknown field of a module an error with a spelling hint.
func Strict(module *value.Table, name string) {
	meta := value.NewTable(0, 2)
	meta.SetString("__metatable", value.Bool(false))
	meta.SetString("__index", vm.NewNative(name+".__index", func(t *vm.Thread, args vm.Args) value.Value {
		var names []string
		for _, field := range Fields(module.Value()) {
			names = append(names, field.Name)
		}
		wanted := Text(args.Get(2))
		hint := suggest.Hint(wanted, names)
		if name == "bt" && isLibraryModule(wanted) {
			hint = fmt.Sprintf(`; it is a module, so write local %s = require "bt.%[1]s"`, wanted)
		}
		t.Raisef("%s has no field %s%s", name, value.Describe(args.Get(2)), hint)
		return value.Value{}
	}))
	module.SetMetatable(meta)
}

// isLibraryModule reports whether a mod can require "bt." and that name.
func isLibraryModule(name string) bool {
	_, err := fs.Stat(stdlib.FS(), "bt/"+name+".lua")
	return err == nil || name == "patch"
}

// Caller returns the innermost line outside the standard library: the one that a modder can mend.
func Caller(t *vm.Thread) (file string, line int) {
	frames := t.Traceback()
	for _, frame := range frames {
		if !strings.HasPrefix(frame.File, stdlib.Prefix) {
			return frame.File, frame.Line
		}
	}
	if len(frames) > 0 {
		return frames[0].File, frames[0].Line
	}
	return "", 0
}

// bounded returns n, or raises if it is past the engine's limits.
func bounded(t *vm.Thread, n *Node) *Node {
	if n.depth > engine.MaxDepth {
		t.Raise(&vm.Error{Code: CodeTooDeep, Message: fmt.Sprintf("the tree is more than %d nodes deep, which is the limit; flatten it", engine.MaxDepth)})
	}
	if n.size > engine.MaxNodes {
		t.Raise(&vm.Error{Code: CodeTooLarge, Message: fmt.Sprintf("the tree has more than %d nodes, which is the limit; a subtree counts once for each place it stands in", engine.MaxNodes)})
	}
	return n
}

func (m *Module) report(t *vm.Thread, n *Node, code, message string) {
	if !m.Collect || len(m.Complaints) == problem.MaxReported {
		t.Raise(&vm.Error{Code: code, Message: message})
	}
	m.Complaints = append(m.Complaints, Complaint{n, problem.Error{Code: code, File: n.File, Line: n.Line, Message: message}})
}

func charge(t *vm.Thread, items int) {
	t.Allocate(nodeBytes + items*itemBytes)
	t.Spend(items * itemInstructions * vm.StepsPerInstruction)
}

// Modules returns the modules that this package offers to require, by name.
func (m *Module) Modules() map[string]func() value.Value {
	return map[string]func() value.Value{"bt": func() value.Value { return m.Table.Value() }, "bt.patch": m.patchModule, "bt.internal.library": libraryModule}
}
