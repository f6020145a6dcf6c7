package leaf

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
)

func (u *unit) local(s *ast.LocalAssignStmt) (top int) {
	mark, variables := u.top, u.active.names.Declared[s]
	values := u.exactly(len(variables), s.Exprs)
	if len(values) == 1 && values[0].form == computed {
		u.top = mark // its temporaries are dead by the time that it is stored
	}
	for i, v := range variables {
		top = max(top, u.declare(v, values[i]))
	}
	return top
}

// declare gives a variable its first value, and returns how many registers must stay taken for it.
func (u *unit) declare(v *scope.Variable, o operand) (top int) {
	if v.Varies() {
		o = inRegister(u.copy(o).reg)
		o.variable = &variable{captured: v.Captured}
	} else {
		o = u.snapshot(o)
	}
	u.active.locals[v] = o
	switch o.form {
	case register:
		return int(o.reg) + 1
	case function, record: // it may refer to any of them
		return u.top
	}
	return 0
}

// target is the left side of an assignment to a field.
type target struct{ object, key operand }

func (u *unit) assign(s *ast.AssignStmt) (top int) {
	targets := make([]target, len(s.Lhs))
	for i, lhs := range s.Lhs {
		t := &targets[i]
		if field, ok := lhs.(*ast.AttrGetExpr); ok {
			t.object, t.key = u.pair(field.Object, field.Key)
		}
		u.hold(&t.object)
		u.hold(&t.key)
	}
	values := u.exactly(len(targets), s.Rhs)
	u.release(2 * len(targets))
	if len(targets) > 1 {
		for i, t := range targets {
			targets[i] = target{u.snapshot(t.object), u.snapshot(t.key)}
		}
		for i, v := range values {
			values[i] = u.snapshot(v)
		}
	}
	for i := len(targets) - 1; i >= 0; i-- {
		if name, ok := s.Lhs[i].(*ast.IdentExpr); ok {
			top = max(top, u.assignName(name, values[i]))
		} else {
			u.block.cost++
			u.store(targets[i].object, targets[i].key, values[i], s.Lhs[i].Line())
		}
	}
	return top
}

func (u *unit) assignName(name *ast.IdentExpr, o operand) (top int) {
	v := u.active.names.Uses[name]
	if v == nil {
		u.refuse("it assigns to %s, which is frozen; keep state in bb or c.mem", name.Value)
	}
	if !v.Varies() {
		return u.declare(v, o)
	}
	local := u.active.lookUp(v)
	if local.variable.held > 0 {
		u.refuse("it changes %s in the middle of an expression that uses it; make the call on a line of its own", name.Value)
	}
	u.move(local.reg, o)
	return 0
}
