package leaf

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// statements compiles stmts into the block in hand, up to the first that control never leaves.
func (u *unit) statements(stmts []ast.Stmt) {
	for _, s := range stmts {
		if u.block.ended {
			return
		}
		u.step("")
		u.line = s.Line()
		start, mark := len(u.block.links), u.top
		u.top = max(mark, u.statement(s))
		u.charge(start, s.Line())
	}
}

// scoped compiles stmts, and frees their locals.
func (u *unit) scoped(stmts []ast.Stmt) {
	mark := u.top
	u.statements(stmts)
	u.top = mark
}

// statement returns how many registers are in use afterwards, or 0 if it has taken none.
func (u *unit) statement(s ast.Stmt) (top int) {
	switch s := s.(type) {
	case *ast.LocalAssignStmt:
		return u.local(s)
	case *ast.AssignStmt:
		return u.assign(s)
	case *ast.FuncCallStmt:
		u.adjust(u.callExpr(s.Expr.(*ast.FuncCallExpr), one), 0)
	case *ast.DoBlockStmt:
		u.scoped(s.Stmts)
	case *ast.IfStmt:
		u.branch(s)
	case *ast.ReturnStmt:
		u.leave(s)
	case *ast.BreakStmt:
		u.breakLoop()
	case *ast.WhileStmt:
		u.while(s)
	case *ast.RepeatStmt:
		u.repeat(s)
	case *ast.NumberForStmt:
		u.numericFor(s)
	case *ast.GenericForStmt:
		u.genericFor(s)
	case *ast.FuncDefStmt:
		u.refuse("it stores a function that it declares; write `local function`, or declare it outside the leaf")
	}
	return 0
}

func (u *unit) branch(s *ast.IfStmt) {
	condition := u.expr(s.Condition)
	if truth, ok := condition.truth(); ok {
		if truth {
			u.scoped(s.Then)
		} else {
			u.scoped(s.Else)
		}
		return
	}
	mark := u.top
	then := u.nested(func() { u.scoped(s.Then) })
	u.top = mark
	otherwise := u.nested(func() { u.scoped(s.Else) })
	u.fork(condition, then, otherwise)
}

func (u *unit) fork(condition operand, then, otherwise *block) {
	holds := u.test(condition)
	u.emit(func(next eval) eval {
		yes, no := then.then(next), otherwise.then(next)
		if s := condition.shortcut; s != nil && s.compares != 0 {
			return s.branch(holds, yes, no)
		}
		return func(f *Frame) value.Value {
			if holds(f) {
				return yes(f)
			}
			return no(f)
		}
	})
	u.block.ended = then.ended && otherwise.ended
}

// chargedAtOnce is how many instructions a metered block may leave uncharged. Deeper blocks
// may leave fewer, so that the sum over a pass stays small.
const chargedAtOnce = 16

// unmeteredSteps is how much of a leaf is too little to meter, if it lies in no loop.
const unmeteredSteps = 1000

// charge meters the work that a block has piled up, before the statement whose links begin at start.
func (u *unit) charge(start, line int) {
	cost := u.block.cost
	if u.loops == 0 && u.used < unmeteredSteps || cost < max(chargedAtOnce-u.block.depth, 2) {
		return
	}
	u.block.cost = 0
	at := u.place(line)
	u.block.links = slices.Insert(u.block.links, start, func(next eval) eval {
		return func(f *Frame) value.Value {
			if err := f.VM.Spend(cost); err != nil {
				at.raise(err)
			}
			return next(f)
		}
	})
}
