package scope

import "github.com/yuin/gopher-lua/ast"

// File is the resolved form of a file.
type File struct {
	// Functions has the file's own code first, then each function in the order in which it starts.
	Functions []*Function
	// ByExpr finds a function by its syntax.
	ByExpr map[*ast.FunctionExpr]*Function
	// Uses has no entry for a global.
	Uses map[*ast.IdentExpr]*Variable
	// Declared lists the variables of each local statement and for loop, and each function's parameters.
	Declared map[ast.PositionHolder][]*Variable
	// Probes are the reads of a global that give nil, and no error, if it was never set.
	Probes map[*ast.IdentExpr]bool
}

// Function is a function as it is written.
type Function struct {
	File    *File
	Expr    *ast.FunctionExpr
	Ordinal int       // its index in File.Functions
	Parent  *Function // nil for the file's own code
	// Params begin with self in a method.
	Params []*Variable
	// Upvalues are the variables of outer functions that it or a function inside it uses, in the
	// order of their first use. Their names differ.
	Upvalues []*Variable
	// Arg is the table that Lua makes of `...`, or nil if the function does not use it.
	Arg     *Variable
	ArgLine int

	variables int
	captures  map[*Variable]bool
}

// Vararg reports whether the function takes `...`.
func (f *Function) Vararg() bool { return f.Expr.ParList.HasVargs }

// Variable is one declared local or parameter.
type Variable struct {
	Name     string
	Function *Function // that declares it
	Ordinal  int       // among that function's variables
	// Captured is set if an inner function uses the variable, and Assigned if any statement but
	// its declaration gives it a value.
	Captured, Assigned bool

	assignedInside bool
	isArg          bool
	block          int
}

// Shared reports whether the variable lives in a value.Cell. Closures copy the value of any other.
func (v *Variable) Shared() bool { return v.Captured && v.Assigned }

// Varies reports whether the variable's value depends on the path taken. If not, it is only ever
// assigned in the block that declares it, so the last assignment above a use gives its value.
func (v *Variable) Varies() bool { return v.assignedInside || v.Shared() }

// IsLocalFunction tells `local function f` from `local f = function`.
func IsLocalFunction(s *ast.LocalAssignStmt) bool { return s.LastLine() != 0 }

// Spreads reports whether e gives all its values when it comes last in a list.
func Spreads(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}

// ConcatOperands returns the operands of a chain of `..`.
func ConcatOperands(e ast.Expr) []ast.Expr {
	var operands []ast.Expr
	for {
		link, ok := e.(*ast.StringConcatOpExpr)
		if !ok {
			return append(operands, e)
		}
		operands, e = append(operands, link.Lhs), link.Rhs
	}
}

// Operands returns the expressions directly inside e, in the order of evaluation. A function has none.
func Operands(e ast.Expr) []ast.Expr {
	switch e := e.(type) {
	case *ast.TableExpr:
		var operands []ast.Expr
		for _, field := range e.Fields {
			if field.Key != nil {
				operands = append(operands, field.Key)
			}
			operands = append(operands, field.Value)
		}
		return operands
	case *ast.FuncCallExpr:
		if e.Func == nil {
			return append([]ast.Expr{e.Receiver}, e.Args...)
		}
		return append([]ast.Expr{e.Func}, e.Args...)
	case *ast.AttrGetExpr:
		return []ast.Expr{e.Object, e.Key}
	case *ast.LogicalOpExpr:
		return []ast.Expr{e.Lhs, e.Rhs}
	case *ast.RelationalOpExpr:
		return []ast.Expr{e.Lhs, e.Rhs}
	case *ast.StringConcatOpExpr:
		return ConcatOperands(e)
	case *ast.ArithmeticOpExpr:
		return []ast.Expr{e.Lhs, e.Rhs}
	case *ast.UnaryMinusOpExpr:
		return []ast.Expr{e.Expr}
	case *ast.UnaryNotOpExpr:
		return []ast.Expr{e.Expr}
	case *ast.UnaryLenOpExpr:
		return []ast.Expr{e.Expr}
	}
	return nil
}
