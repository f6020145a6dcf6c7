package survey

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Missing is a field that a frozen table lacks. Either the leaf calls it or computes with it, or
// the table is a module such as bt, which refuses to be asked.
type Missing struct {
	Use
	Table *value.Table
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
		return w.active.local(e) == nil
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
	table, isTable := object.constant().Table()
	name, isName := key.constant().Text()
	if !isTable || !isName || !table.Frozen() || !table.GetString(name).IsNil() {
		return result
	}
	found := note{use: Use{name, w.active.file(), e.Line()}}
	if (needed && result.constant().IsNil() || isStrict(table)) && !w.noted[found] {
		missing := Missing{Use: found.use, Table: table}
		if owner, ok := e.Object.(*ast.IdentExpr); ok {
			missing.Owner = owner.Value
		}
		w.noted[found], w.report.Missing = true, append(w.report.Missing, missing)
	}
	return result
}

// isStrict reports whether t is a module whose __index is the runtime's, which only raises.
func isStrict(t *value.Table) bool {
	handler := vm.Metamethod(t.Value(), vm.EventIndex)
	if !handler.IsFunction() || vm.Metamethod(t.Value(), vm.EventMetatable) != value.Bool(false) {
		return false
	}
	return vm.CodeOf(handler.AsFunction()).Proto == nil && vm.BuiltinName(handler) == ""
}
