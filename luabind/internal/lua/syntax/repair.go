package syntax

import (
	"math"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
)

const (
	// The compiler searches its constants one by one, so it is shown only this many per function.
	plainConstants = 200
	maxMethodNames = 2000
	// The compiler holds about 17 KB for each function until the file is done.
	maxFunctions = 20000
	// A jump spans at most 131,071 instructions, and the compiler does not check backward ones.
	maxLoopNodes = 15000
	// The compiler keeps a jump's label in the same few bits, unchecked, and takes up to four labels for a branch.
	maxBranches = 32000
	// The compiler searches the locals in scope, those of outer functions included, for every name.
	maxLocalsInScope = 1000
)

// repairer builds the repaired copy of one file.
type repairer struct {
	file       *scope.File
	guards     *Guards
	nesting    int
	function   *function
	compiled   []*Function
	marks      []mark
	operations map[int][]ast.Expr
	layouts    map[string]lua.LValue

	locals               int // in scope, with those of outer functions
	depth, nodes, tables int
}

// function is the state of the function being repaired.
type function struct {
	*Function
	source      *scope.Function
	outer       *function
	firstLocal  int
	loops       int
	constants   map[lua.LValue]bool
	upvalues    map[*scope.Variable]int // in the order in which they are met
	methodNames int
	branches    int
	usesVarargs bool
}

func newRepairer(file *scope.File, nesting int, guards *Guards) *repairer {
	return &repairer{
		file: file, guards: guards, nesting: nesting, compiled: make([]*Function, len(file.Functions)),
		operations: map[int][]ast.Expr{}, layouts: map[string]lua.LValue{},
	}
}

// enter makes source the function being repaired.
func (r *repairer) enter(source *scope.Function) *function {
	r.function = &function{
		Function: &Function{Ordinal: source.Ordinal, Itself: -1}, source: source, outer: r.function, firstLocal: r.locals,
		constants: map[lua.LValue]bool{}, upvalues: map[*scope.Variable]int{},
	}
	r.compiled[source.Ordinal] = r.function.Function
	return r.function
}

// declare brings variables into scope. It returns the statements that put the shared ones in cells.
func (r *repairer) declare(variables []*scope.Variable, line int) []ast.Stmt {
	r.locals += len(variables)
	var boxing []ast.Stmt
	for _, v := range variables {
		if v.Shared() {
			t := &temporaries{line: line}
			t.setLocal(v.Name, r.guard(r.guards.NewCell, line, name(v.Name, line)), line)
			boxing = append(boxing, do(line, t.body...))
		}
	}
	return boxing
}

// resolve returns the variable of a name, or nil for a global, and notes its use.
func (r *repairer) resolve(ident *ast.IdentExpr) *scope.Variable {
	v := r.file.Uses[ident]
	for f := r.function; v != nil && f.source != v.Function; f = f.outer {
		if _, met := f.upvalues[v]; met {
			break
		}
		f.upvalues[v] = len(f.upvalues)
	}
	return v
}

// descend counts one level of recursion; the caller decrements depth.
func (r *repairer) descend(line int) {
	r.nodes++
	r.depth++
	if r.depth/linksPerLevel > r.nesting {
		panic(tooDeep(line, r.nesting))
	}
	if r.locals > maxLocalsInScope {
		refuse(line, "over %d local variables are in scope; put some in a table", maxLocalsInScope)
	}
}

// plain reports whether a constant can be given to gopher-lua's compiler as it is. The others are passed as
// markers, and added when linking.
func (r *repairer) plain(value lua.LValue) bool {
	constants := r.function.constants
	if len(constants) < plainConstants {
		constants[value] = true
	}
	return constants[value]
}

func (r *repairer) text(s string, line int) ast.Expr {
	if !r.plain(lua.LString(s)) {
		return r.hiddenConstant(lua.LString(s), line)
	}
	return at(line, &ast.StringExpr{Value: s})
}

func (r *repairer) number(f float64, line int) ast.Expr {
	unwritable := math.IsNaN(f) || math.IsInf(f, 0) || f == 0 && math.Signbit(f)
	if unwritable || !r.plain(lua.LNumber(f)) {
		return r.hiddenConstant(lua.LNumber(f), line)
	}
	return at(line, &ast.NumberExpr{Value: strconv.FormatFloat(f, 'g', -1, 64)})
}

// guard calls one of the Guards, for one result.
func (r *repairer) guard(fn lua.LValue, line int, args ...ast.Expr) *ast.FuncCallExpr {
	return at(line, &ast.FuncCallExpr{Func: r.hiddenConstant(fn, line), Args: args, AdjustRet: true})
}

func (r *repairer) guardStmt(fn lua.LValue, line int, args ...ast.Expr) ast.Stmt {
	return at(line, &ast.FuncCallStmt{Expr: r.guard(fn, line, args...)})
}

// branch counts a loop, an if, a comparison or a logical operator.
func (r *repairer) branch(line int) {
	r.function.branches++
	if r.function.branches > maxBranches {
		refuse(line, "one function or file has over %d conditions and loops; split it", maxBranches)
	}
}

func (r *repairer) or(left, right ast.Expr) ast.Expr {
	r.branch(right.Line())
	return at(right.Line(), &ast.LogicalOpExpr{Operator: "or", Lhs: left, Rhs: right})
}

func at[N ast.PositionHolder](line int, node N) N {
	node.SetLine(line)
	return node
}

func name(text string, line int) ast.Expr { return at(line, &ast.IdentExpr{Value: text}) }

func local(line int, names []string, values ...ast.Expr) ast.Stmt {
	return at(line, &ast.LocalAssignStmt{Names: names, Exprs: values})
}

func do(line int, body ...ast.Stmt) ast.Stmt {
	block := at(line, &ast.DoBlockStmt{Stmts: body})
	block.SetLastLine(line)
	return block
}
