package syntax

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

const (
	// A line with more operations than this gets no suspects.
	maxLineOperations = 64
	maxPathSteps      = 6
	maxPathStep       = 40
)

func (r *repairer) note(e ast.Expr) {
	if line := e.Line(); len(r.operations[line]) <= maxLineOperations {
		r.operations[line] = append(r.operations[line], e)
	}
}

// Failure describes an operation that met a wrong operand.
type Failure struct {
	Op   string // "index", "call", "..", "#", "neg", "<" for any ordering, or an arithmetic operator
	Key  string // for "index": the key, if it is a string
	Side int    // for arithmetic: 0 if the left operand is wrong, 1 if the right one is
}

// Suspects returns the source text of the operands on a line that may have caused f.
// It returns none unless it can spell them all.
func (u *Unit) Suspects(line int, f Failure) []string {
	operations := u.operations[line]
	if len(operations) > maxLineOperations {
		return nil
	}
	var suspects []string
	for _, operation := range operations {
		for _, operand := range f.operands(operation) {
			if f.Op != "index" && f.Op != "call" && isPlain(operand) {
				continue
			}
			text := path(operand, maxPathSteps)
			if text == "" {
				return nil
			}
			if !slices.Contains(suspects, text) {
				suspects = append(suspects, text)
			}
		}
	}
	return suspects
}

// isPlain reports whether e gives a number or a string, metamethods aside.
func isPlain(e ast.Expr) bool {
	switch e.(type) {
	case *ast.NumberExpr, *ast.StringExpr, *ast.ArithmeticOpExpr, *ast.UnaryMinusOpExpr, *ast.UnaryLenOpExpr, *ast.StringConcatOpExpr:
		return true
	}
	return false
}

// operands returns those operands of e that could fail in the way of f.
func (f Failure) operands(e ast.Expr) []ast.Expr {
	switch e := e.(type) {
	case *ast.AttrGetExpr:
		if key, constant := e.Key.(*ast.StringExpr); f.Op == "index" && (!constant || key.Value == f.Key) {
			return []ast.Expr{e.Object}
		}
	case *ast.FuncCallExpr:
		switch {
		case f.Op == "index" && e.Func == nil && e.Method == f.Key:
			return []ast.Expr{e.Receiver}
		case f.Op == "call" && e.Func == nil:
			return []ast.Expr{&ast.AttrGetExpr{Object: e.Receiver, Key: &ast.StringExpr{Value: e.Method}}}
		case f.Op == "call":
			return []ast.Expr{e.Func}
		}
	case *ast.ArithmeticOpExpr:
		if f.Op == e.Operator {
			return []ast.Expr{e.Lhs, e.Rhs}[f.Side : f.Side+1]
		}
	case *ast.RelationalOpExpr:
		if f.Op == "<" && e.Operator != "==" && e.Operator != "~=" {
			return []ast.Expr{e.Lhs, e.Rhs}
		}
	case *ast.StringConcatOpExpr:
		if f.Op == ".." {
			return concatOperands(e)
		}
	case *ast.UnaryMinusOpExpr:
		if f.Op == "neg" {
			return []ast.Expr{e.Expr}
		}
	case *ast.UnaryLenOpExpr:
		if f.Op == "#" {
			return []ast.Expr{e.Expr}
		}
	}
	return nil
}

// path spells a chain of names, fields and calls, or returns "".
func path(e ast.Expr, steps int) string {
	var head ast.Expr
	var tail string
	switch e := e.(type) {
	case *ast.IdentExpr:
		tail = e.Value
	case *ast.AttrGetExpr:
		head, tail = e.Object, keyText(e.Key)
	case *ast.FuncCallExpr:
		head, tail = e.Func, "(...)"
		if head == nil {
			head, tail = e.Receiver, ":"+e.Method+"(...)"
		}
	}
	if len(tail) > maxPathStep || steps == 0 {
		return ""
	}
	if head == nil {
		return tail
	}
	if start := path(head, steps-1); start != "" {
		return start + tail
	}
	return ""
}

func keyText(key ast.Expr) string {
	switch key := key.(type) {
	case *ast.StringExpr:
		if words.IsWord(key.Value) {
			return "." + key.Value
		}
		return "[" + strconv.Quote(key.Value[:min(len(key.Value), maxPathStep)]) + "]"
	case *ast.NumberExpr:
		return "[" + key.Value + "]"
	case *ast.IdentExpr:
		return "[" + key.Value + "]"
	}
	return "[...]"
}
