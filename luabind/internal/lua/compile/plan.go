package compile

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
)

// The prices of the source, in steps. Any other statement or expression costs one.
const (
	callSteps     = 6
	passSteps     = 4 // of a loop
	iteratorSteps = 4 // for each pass of a generic for
	keySteps      = 3 // for a key that is not a name
	tableSteps    = 32
	fieldSteps    = 2 // of a constructor
	closureSteps  = 24
	concatSteps   = 12 // for each operand
	powerSteps    = 8

	// The price of a call covers a function of freeSteps that calls nothing.
	freeSteps = 24

	// Steps are charged ahead, for a stretch of statements of about segmentSteps. A branch that costs
	// no more than cheapBranch is paid for with the statements around it, taken or not.
	segmentSteps, cheapBranch = 128, 32
)

// plan is what the source of a function says, whatever is constant. All its variants follow it, so
// they are charged alike and keep the same values when they wait.
type plan struct {
	entrySteps int
	// steps has the charge before a statement, and passSteps that for each pass of a loop.
	steps, passSteps map[ast.Stmt]int

	// ordinals numbers the calls in the order in which they end.
	ordinals map[*ast.FuncCallExpr]int
	// lastUse is how many calls can have ended before a variable is used for the last time.
	lastUse map[*scope.Variable]int
	// varargs stands for ... in lastUse. It is nil if the function has no use for them.
	varargs *scope.Variable

	nodes int
	// single is set if the function always returns one value.
	single bool
	// straight is set if it has no loop and makes no function.
	straight bool
	room     map[*ast.TableExpr]*room
}

type planner struct {
	*plan
	file     *scope.File
	declared int                      // variables so far
	inLoop   map[*scope.Variable]bool // those that the innermost loop uses
	tables   map[*scope.Variable]*room
}

func newPlan(source *scope.Function) *plan {
	p := planner{file: source.File, declared: len(source.Params), tables: map[*scope.Variable]*room{}, plan: &plan{
		steps: map[ast.Stmt]int{}, passSteps: map[ast.Stmt]int{}, ordinals: map[*ast.FuncCallExpr]int{},
		lastUse: map[*scope.Variable]int{}, room: map[*ast.TableExpr]*room{}, single: alwaysReturns(source.Expr.Stmts), straight: true,
	}}
	if source.Vararg() {
		p.declared++
	}
	p.entrySteps = p.block(source.Expr.Stmts)
	if len(p.ordinals) == 0 && p.entrySteps <= freeSteps {
		p.entrySteps = 0
	}
	p.nodes += 1 + len(source.Params) + len(source.Upvalues)
	return p.plan
}

func alwaysReturns(stmts []ast.Stmt) bool {
	if len(stmts) == 0 {
		return false
	}
	switch last := stmts[len(stmts)-1].(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.IfStmt:
		return alwaysReturns(last.Then) && alwaysReturns(last.Else)
	}
	return false
}

// block returns the steps that are to be charged before it starts.
func (p *planner) block(stmts []ast.Stmt) (ahead int) {
	var start ast.Stmt
	steps := 0
	for _, s := range stmts {
		if steps > segmentSteps {
			start, steps = s, 0
		}
		steps += p.statement(s)
		if start == nil {
			ahead = steps
		} else {
			p.steps[start] = steps
		}
	}
	return ahead
}

func (p *planner) branch(stmts []ast.Stmt) int {
	steps := p.block(stmts)
	if steps <= cheapBranch {
		return steps
	}
	p.steps[stmts[0]] = steps
	return 0
}

// loop plans what pass does. A variable from outside that it uses is needed until the loop ends.
func (p *planner) loop(s ast.Stmt, pass func() int) {
	outer, declared := p.inLoop, p.declared
	p.inLoop, p.straight = map[*scope.Variable]bool{}, false
	p.declare(s)
	p.passSteps[s] = passSteps + pass()
	used := p.inLoop
	p.inLoop = outer
	for v := range used {
		if v.Ordinal < declared {
			p.use(v)
		}
	}
}

func (p *planner) declare(s ast.Stmt) {
	for _, v := range p.file.Declared[s] {
		p.declared = v.Ordinal + 1
	}
}

func (p *planner) use(v *scope.Variable) {
	p.lastUse[v] = len(p.ordinals)
	if p.inLoop != nil {
		p.inLoop[v] = true
	}
}

func (p *planner) statement(s ast.Stmt) (steps int) {
	p.nodes++
	switch s := s.(type) {
	case *ast.LocalAssignStmt:
		steps = len(s.Names) + p.expressions(s.Exprs...)
		p.declare(s)
		p.noteTable(s)
	case *ast.AssignStmt:
		steps = p.assignment(s.Lhs, s.Rhs)
	case *ast.FuncDefStmt:
		steps = p.assignment([]ast.Expr{definedBy(s)}, []ast.Expr{s.Func})
	case *ast.FuncCallStmt:
		steps = p.expressions(s.Expr)
	case *ast.ReturnStmt:
		p.single = p.single && len(s.Exprs) == 1 && !scope.Spreads(s.Exprs[0])
		steps = p.expressions(s.Exprs...)
	case *ast.DoBlockStmt:
		steps = p.block(s.Stmts)
	case *ast.IfStmt:
		steps = p.expressions(s.Condition)
		steps += max(p.branch(s.Then), p.branch(s.Else))
	case *ast.WhileStmt:
		p.loop(s, func() int { return p.expressions(s.Condition) + p.block(s.Stmts) })
	case *ast.RepeatStmt:
		p.loop(s, func() int { return p.block(s.Stmts) + p.expressions(s.Condition) })
	case *ast.NumberForStmt:
		steps = p.expressions(s.Init, s.Limit, s.Step)
		p.loop(s, func() int { return p.block(s.Stmts) })
	case *ast.GenericForStmt:
		steps = p.expressions(s.Exprs...)
		p.loop(s, func() int { return iteratorSteps + len(s.Names) + p.block(s.Stmts) })
	}
	return 1 + steps
}

// definedBy returns the target of a function statement.
func definedBy(s *ast.FuncDefStmt) ast.Expr {
	if s.Name.Func != nil {
		return s.Name.Func
	}
	target := &ast.AttrGetExpr{Object: s.Name.Receiver, Key: &ast.StringExpr{Value: s.Name.Method}}
	target.SetLine(s.Line())
	return target
}

func (p *planner) assignment(targets, values []ast.Expr) int {
	steps := p.expressions(targets...) + p.expressions(values...)
	for _, target := range targets {
		switch target := target.(type) {
		case *ast.IdentExpr:
			p.expressions(target) // a cell is needed after the values' calls
		case *ast.AttrGetExpr:
			p.noteStore(target.Object, target.Key)
		}
	}
	return steps
}

// expressions skips nil entries.
func (p *planner) expressions(list ...ast.Expr) (steps int) {
	for _, e := range list {
		if e != nil {
			p.nodes++
			steps += p.expressions(scope.Operands(e)...)
			steps += p.own(e)
		}
	}
	return steps
}

// own plans an expression whose operands have been planned, and returns its own steps.
func (p *planner) own(e ast.Expr) int {
	switch e := e.(type) {
	case *ast.NilExpr, *ast.TrueExpr, *ast.FalseExpr, *ast.NumberExpr, *ast.StringExpr:
		return 0
	case *ast.IdentExpr:
		if v := p.file.Uses[e]; v != nil {
			p.use(v)
		}
		return 0
	case *ast.Comma3Expr:
		if p.varargs == nil {
			p.varargs = &scope.Variable{Ordinal: -1}
		}
		p.use(p.varargs)
	case *ast.FunctionExpr:
		upvalues := p.file.ByExpr[e].Upvalues
		for _, v := range upvalues {
			p.use(v)
		}
		p.nodes, p.straight = p.nodes+len(upvalues), false
		return closureSteps + len(upvalues)
	case *ast.FuncCallExpr:
		p.ordinals[e] = len(p.ordinals)
		p.noteCall(e)
		return callSteps + len(e.Args)/2
	case *ast.AttrGetExpr:
		if _, named := e.Key.(*ast.StringExpr); !named {
			return keySteps
		}
	case *ast.TableExpr:
		return tableSteps + fieldSteps*len(e.Fields)
	case *ast.StringConcatOpExpr:
		return concatSteps * len(scope.ConcatOperands(e))
	case *ast.ArithmeticOpExpr:
		if e.Operator == "^" {
			return powerSteps
		}
	}
	return 1
}
