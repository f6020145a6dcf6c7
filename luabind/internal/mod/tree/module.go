package tree

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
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
	Table  *lua.LTable
	NewVec *lua.LFunction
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
	m := &Module{Table: sandbox.NewTable(0, 40), NewVec: GoFunction(value.NewVec)}
	for _, c := range Constructors() {
		m.Table.RawSetString(string(c.Kind), asConstructor(GoFunction(func(L *lua.LState) int {
			node := &Node{Kind: string(c.Kind), functionName: m.FunctionName}
			node.File, node.Line = Caller(L)
			call{&c, m, L, node}.construct()
			node.measure()
			L.Push(bounded(L, node))
			return 1
		})))
	}
	for _, status := range []engine.Status{engine.Success, engine.Failure, engine.Running, engine.Blocked} {
		m.Table.RawSetString(strings.ToUpper(status.String()), value.Status(status).Lua())
	}
	m.Table.RawSetString("mod", asConstructor(GoFunction(declareMod)))
	m.Table.RawSetString("vec", m.NewVec)
	m.Table.RawSetString("key", GoFunction(keyFunction))
	Strict(m.Table, "bt")
	return m
}

// Strict makes reading an unknown field of a module an error with a spelling hint.
func Strict(module *lua.LTable, name string) {
	meta := sandbox.NewTable(0, 2)
	meta.RawSetString("__metatable", lua.LFalse)
	meta.RawSetString("__index", GoFunction(func(L *lua.LState) int {
		var names []string
		for _, field := range Fields(module) {
			names = append(names, field.Name)
		}
		sandbox.Raisef(L, "%s has no field %s%s", name, value.Describe(L.Get(2)), suggest.Hint(Text(L.Get(2)), names))
		return 0
	}))
	module.Metatable = meta
}

// GoFunction wraps fn for any Env.
func GoFunction(fn lua.LGFunction) *lua.LFunction { return &lua.LFunction{IsG: true, GFunction: fn} }

// Caller returns the innermost line outside the standard library: the one that a modder can mend.
func Caller(L *lua.LState) (file string, line int) {
	frames := sandbox.Callers(L)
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
func bounded(L *lua.LState, n *Node) *Node {
	if n.depth > engine.MaxDepth {
		sandbox.Raise(L, &sandbox.Error{Code: CodeTooDeep, Message: fmt.Sprintf("the tree is more than %d nodes deep, which is the limit; flatten it", engine.MaxDepth)})
	}
	if n.size > engine.MaxNodes {
		sandbox.Raise(L, &sandbox.Error{Code: CodeTooLarge, Message: fmt.Sprintf("the tree has more than %d nodes, which is the limit; a subtree counts once for each place it stands in", engine.MaxNodes)})
	}
	return n
}

func (m *Module) report(L *lua.LState, n *Node, code, message string) {
	if !m.Collect || len(m.Complaints) == problem.MaxReported {
		sandbox.Raise(L, &sandbox.Error{Code: code, Message: message})
	}
	m.Complaints = append(m.Complaints, Complaint{n, problem.Error{Code: code, File: n.File, Line: n.Line, Message: message}})
}

func charge(L *lua.LState, items int) {
	vm := sandbox.From(L)
	if err := vm.Spend(items * itemInstructions); err != nil {
		sandbox.Raise(L, err)
	}
	if err := vm.Allocate(nodeBytes + items*itemBytes); err != nil {
		sandbox.Raise(L, err)
	}
}

// Modules returns the modules that this package offers to require, by name.
func (m *Module) Modules() map[string]func() lua.LValue {
	return map[string]func() lua.LValue{"bt": func() lua.LValue { return m.Table }, "bt.patch": m.patchModule, "bt.internal.library": libraryModule}
}
