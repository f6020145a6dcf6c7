package survey

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Lints are findings about one function that may be mistakes. Package check decides, as that depends on
// how the function is used and on the rest of the tree.
type Lints struct {
	// Nodes are the lines that call a constructor.
	Nodes []Use
	// Methods are the methods of c that it calls, and Dots those that it calls without passing c.
	Methods, Dots []Use
	// Surplus are the methods of c that it calls with too many arguments.
	Surplus []Use
	// Changes are the keys inside whose value it writes, and Components those whose x, y or z it assigns.
	Changes, Components []Use
	// Updates are the keys that it writes only by computing with their old value.
	Updates []Use
	// Returns are its own return statements that give one of a few constants.
	Returns []Return
}

// Return is a return statement, and all that its first result may be.
type Return struct {
	Use
	Values []value.Value
}

// noteReturn records a return statement whose first result is one of a few constants. It skips a
// returned local, because a test that the walk cannot follow may have ruled out some of its values. It
// also skips a nil that is not written as nil, which may mean that there is no result.
func (w *walk) noteReturn(s *ast.ReturnStmt, results values) {
	if !w.frozen || w.active.caller != nil || w.active.outer != nil || len(s.Exprs) == 0 {
		return
	}
	if name, ok := s.Exprs[0].(*ast.IdentExpr); ok && w.active.local(name) != nil {
		return
	}
	_, isNil := s.Exprs[0].(*ast.NilExpr)
	found := Return{Use: Use{File: w.active.file(), Line: s.Line()}}
	for _, t := range results.at(0) {
		if t.kind != known || t.value.IsNil() && !isNil {
			return
		}
		found.Values = append(found.Values, t.value)
	}
	if found.Values != nil && w.copies == 1 && w.left > 0 {
		w.report.Lints.Returns = append(w.report.Lints.Returns, found)
	}
}

// noteDot records a method of c that is called with a dot, as in c.wait(1).
func (w *walk) noteDot(field *ast.AttrGetExpr, args values) {
	object, isName := field.Object.(*ast.IdentExpr)
	method, isNamed := field.Key.(*ast.StringExpr)
	if isName && isNamed && slices.Equal(w.variable(object), only(context)) && !slices.Contains(args.at(0), thing{kind: context}) {
		w.finding(&w.report.Lints.Dots, method.Value, field.Line())
	}
}

// noteChange surveys a write to a field of object. A nil field stands for any.
func (w *walk) noteChange(object, field set, line int) {
	if len(object) == 1 && object[0].member != "" {
		w.finding(&w.report.MemberChanges, object[0].member, line)
	}
	if len(object) != 1 || object[0].key == "" {
		return
	}
	w.finding(&w.report.Lints.Changes, object[0].key, line)
	if name, _ := field.constant().Text(); object[0].kind == reading && (name == "x" || name == "y" || name == "z") {
		w.finding(&w.report.Lints.Components, object[0].key, line)
	}
}

// noteWrite surveys a write to the blackboard.
func (w *walk) noteWrite(key set, line int, isUpdate bool) {
	if isUpdate {
		w.strings(&w.report.Lints.Updates, key, line)
		return
	}
	for _, t := range key {
		if name, ok := t.value.Text(); ok {
			w.seeded[name] = true
		}
	}
}

// updates reports whether evaluating e always computes with target, a field such as bb.count.
func updates(target, e ast.Expr, isOperand bool) bool {
	switch e := e.(type) {
	case *ast.ArithmeticOpExpr:
		return updates(target, e.Lhs, true) || updates(target, e.Rhs, true)
	case *ast.StringConcatOpExpr:
		return updates(target, e.Lhs, true) || updates(target, e.Rhs, true)
	case *ast.FuncCallExpr:
		return slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return updates(target, arg, false) })
	}
	return isOperand && spelled(e) == spelled(target) && spelled(e) != [2]string{}
}

// spelled returns the two names of a field such as bb.count, or none.
func spelled(e ast.Expr) (names [2]string) {
	if field, ok := e.(*ast.AttrGetExpr); ok {
		object, isName := field.Object.(*ast.IdentExpr)
		if key, isNamed := field.Key.(*ast.StringExpr); isName && isNamed {
			return [2]string{object.Value, key.Value}
		}
	}
	return names
}
