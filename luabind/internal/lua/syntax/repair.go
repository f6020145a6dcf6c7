package syntax

import (
	"math"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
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
	guards     *Guards
	nesting    int
	function   *function
	locals     []string         // in scope, outermost first
	declared   map[string][]int // name -> its places in locals
	marks      []mark
	operations map[int][]ast.Expr

	depth, nodes, calls, functions int
}

// function is the state of the function being repaired.
type function struct {
	source      *ast.FunctionExpr
	firstLocal  int
	loopLocal   int // the first local of the innermost loop, or -1
	argLocal    int // the place of the implicit `arg`, or -1
	outer       *function
	constants   map[lua.LValue]bool
	upvalues    map[int]bool
	methodNames int
	branches    int
	usesArg     bool
	usesVarargs bool
}

func newFunction(source *ast.FunctionExpr, firstLocal int) *function {
	return &function{
		source: source, firstLocal: firstLocal, loopLocal: -1, argLocal: -1,
		constants: map[lua.LValue]bool{}, upvalues: map[int]bool{},
	}
}

type scope int

const (
	globalScope scope = iota
	upvalueScope
	localScope
)

func (r *repairer) declare(names ...string) {
	for _, name := range names {
		r.declared[name] = append(r.declared[name], len(r.locals))
		r.locals = append(r.locals, name)
	}
}

// forget ends the scope of all locals but the first count.
func (r *repairer) forget(count int) {
	for _, name := range r.locals[count:] {
		r.declared[name] = r.declared[name][:len(r.declared[name])-1]
	}
	r.locals = r.locals[:count]
}

// resolve says where a name lives, and notes its use.
func (r *repairer) resolve(name string) scope {
	places := r.declared[name]
	if len(places) == 0 {
		return globalScope
	}
	place, owner := places[len(places)-1], r.function
	for ; place < owner.firstLocal; owner = owner.outer {
		owner.upvalues[place] = true
	}
	owner.usesArg = owner.usesArg || place == owner.argLocal
	if owner != r.function {
		return upvalueScope
	}
	return localScope
}

// descend counts one level of recursion; the caller decrements depth.
func (r *repairer) descend(line int) {
	r.nodes++
	r.depth++
	if r.depth/linksPerLevel > r.nesting {
		panic(tooDeep(line, r.nesting))
	}
	if len(r.locals) > maxLocalsInScope {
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

// withAllocation makes the table or closure e charge its bytes to the script's budget. nodes is the size of e.
// `Allocate(bytes) or e` holds no register while e runs, but it jumps over e, so large code gets `Allocate(bytes,
// e)`.
func (r *repairer) withAllocation(bytes int, e ast.Expr, nodes int) ast.Expr {
	line := e.Line()
	price := r.hiddenConstant(lua.LNumber(bytes), line)
	if nodes > maxLoopNodes || r.function.branches > maxBranches/4 {
		return r.guard(r.guards.Allocate, line, price, e)
	}
	return r.or(r.guard(r.guards.Allocate, line, price), e)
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
