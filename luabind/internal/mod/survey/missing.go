package survey

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
)

// Missing is a field that a frozen table lacks. Either the leaf calls it or computes with it, or
// the table is a module such as bt, which refuses to be asked.
type Missing struct {
	Use
	Table *lua.LTable
	Owner string // what the source calls the table, or ""
}

// operand surveys an expression that must not be nil. Only a path such as CONFIG.speed counts as
// missing: a local may hold one of several tables, told apart by a test that the walk cannot follow.
func (w *walk) operand(e ast.Expr) set {
	if field, ok := e.(*ast.AttrGetExpr); ok && w.isModulePath(field) && w.step() {
		return w.attribute(field, true)
	}
	return w.expr(e)
}

func (w *walk) isModulePath(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.IdentExpr:
		return w.active.names.Uses[e] == nil
	case *ast.AttrGetExpr:
		_, isNamed := e.Key.(*ast.StringExpr)
		return isNamed && w.isModulePath(e.Object)
	}
	return false
}

// attribute surveys object[key], which is needed if nil would be an error.
func (w *walk) attribute(e *ast.AttrGetExpr, needed bool) set {
	object, key := w.expr(e.Object), w.expr(e.Key)
	result := w.index(object, key, e.Line())
	table, isTable := object.constant().(*lua.LTable)
	name, isName := key.constant().(lua.LString)
	if !isTable || !isName || !w.env.IsFrozen(table) || sandbox.Get(table, name) != lua.LNil {
		return result
	}
	found := note{use: Use{string(name), w.active.file(), e.Line()}}
	if (needed && result.constant() == lua.LNil || w.isStrict(table)) && !w.noted[found] {
		missing := Missing{Use: found.use, Table: table}
		if owner, ok := e.Object.(*ast.IdentExpr); ok {
			missing.Owner = owner.Value
		}
		w.noted[found], w.report.Missing = true, append(w.report.Missing, missing)
	}
	return result
}

// isStrict reports whether t is a module whose __index is the runtime's, which only raises.
func (w *walk) isStrict(t *lua.LTable) bool {
	meta, ok := sandbox.Metatable(t).(*lua.LTable)
	if !ok || t == w.env.Globals() || meta.RawGetString("__metatable") != lua.LFalse {
		return false
	}
	index, ok := meta.RawGetString("__index").(*lua.LFunction)
	return ok && index.IsG && w.env.Builtin(index) == ""
}
