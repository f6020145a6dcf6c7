package syntax

import (
	"maps"
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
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

// Operands has the text of each operand in a file that an operation can fail on. It keeps no syntax tree.
type Operands struct {
	list  []operand // by line
	texts []string
}

// operand holds indices into Operands.texts.
type operand struct {
	line          int32
	op, key, text int32
	side          uint8
	anyKey        bool
}

func newOperands(operations map[int][]ast.Expr) *Operands {
	o, known := &Operands{}, map[string]int32{}
	number := func(text string) int32 {
		if _, ok := known[text]; !ok {
			known[text], o.texts = int32(len(o.texts)), append(o.texts, text)
		}
		return known[text]
	}
	for _, line := range slices.Sorted(maps.Keys(operations)) {
		if len(operations[line]) > maxLineOperations {
			continue
		}
		for _, operation := range operations[line] {
			eachOperand(operation, func(f Failure, anyKey bool, e ast.Expr) {
				if f.Op == "index" || f.Op == "call" || !isPlain(e) {
					o.list = append(o.list, operand{int32(line), number(f.Op), number(f.Key), number(path(e, maxPathSteps)), uint8(f.Side), anyKey})
				}
			})
		}
	}
	o.list = slices.Clone(o.list)
	return o
}

// Suspects returns the source text of the operands on a line that may have caused f.
// It returns none unless it can spell them all, and they are not too many to look through.
func (o *Operands) Suspects(line int, f Failure) []string {
	first, _ := slices.BinarySearchFunc(o.list, line, func(e operand, line int) int { return int(e.line) - line })
	var suspects []string
	for i, e := range o.list[first:] {
		switch text := o.texts[e.text]; {
		case int(e.line) != line:
			return suspects
		case i > 2*maxLineOperations:
			return nil
		case o.texts[e.op] != f.Op || int(e.side) != f.Side || !e.anyKey && o.texts[e.key] != f.Key:
		case text == "":
			return nil
		case !slices.Contains(suspects, text):
			suspects = append(suspects, text)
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

// eachOperand visits the operands of e with the way in which each could fail.
func eachOperand(e ast.Expr, visit func(f Failure, anyKey bool, operand ast.Expr)) {
	switch e := e.(type) {
	case *ast.AttrGetExpr:
		if key, constant := e.Key.(*ast.StringExpr); constant {
			visit(Failure{Op: "index", Key: key.Value}, false, e.Object)
		} else {
			visit(Failure{Op: "index"}, true, e.Object)
		}
	case *ast.FuncCallExpr:
		callee := e.Func
		if callee == nil {
			visit(Failure{Op: "index", Key: e.Method}, false, e.Receiver)
			callee = &ast.AttrGetExpr{Object: e.Receiver, Key: &ast.StringExpr{Value: e.Method}}
		}
		visit(Failure{Op: "call"}, false, callee)
	case *ast.ArithmeticOpExpr:
		visit(Failure{Op: e.Operator}, false, e.Lhs)
		visit(Failure{Op: e.Operator, Side: 1}, false, e.Rhs)
	case *ast.RelationalOpExpr:
		if e.Operator != "==" && e.Operator != "~=" {
			visit(Failure{Op: "<"}, false, e.Lhs)
			visit(Failure{Op: "<"}, false, e.Rhs)
		}
	case *ast.StringConcatOpExpr:
		for _, operand := range scope.ConcatOperands(e) {
			visit(Failure{Op: ".."}, false, operand)
		}
	case *ast.UnaryMinusOpExpr:
		visit(Failure{Op: "neg"}, false, e.Expr)
	case *ast.UnaryLenOpExpr:
		visit(Failure{Op: "#"}, false, e.Expr)
	}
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
