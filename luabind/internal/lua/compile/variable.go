package compile

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// declare brings a variable into scope with a first value. It may use the register own.
func (u *unit) declare(v *scope.Variable, own int, first operand) {
	place := register(own)
	switch {
	case v.Shared():
		place.form = inCell
		u.emitStore(own, u.newCell(first))
	case !v.Assigned && (first.form == constant || first.stable):
		place = first
	default:
		place.stable, place.likely = !v.Assigned, first.likely
		u.emitStore(own, first)
	}
	u.variables[v] = place
	u.keepLive(vm.LocalID{Role: vm.RoleVariable, Index: v.Ordinal}, v.Name, place, u.plan.lastUse[v])
}

// newCell only notes its bytes. A cell outlives its frame only in a closure, which is charged.
//
//go:noinline
func (u *unit) newCell(first operand) operand {
	in := inputOf(first)
	return closure(func(t *vm.Thread, r value.Frame) Value {
		cell := &value.Cell{Held: in.get(t, r).Keep()}
		t.Note(vm.CellBytes)
		return cell.Value()
	})
}

func upvalue(r value.Frame, index int) Value { return r.At(0).AsFunction().Upvalues[index] }

//go:noinline
func (u *unit) readVariable(v *scope.Variable) operand {
	place := u.variables[v]
	switch index := place.register; {
	case place.form == constant && v.Shared():
		return known(u.intern(place.value.AsCell().Held))
	case place.form != inUpvalue:
		return place
	case v.Shared():
		return closure(func(_ *vm.Thread, r value.Frame) Value { return upvalue(r, index).AsCell().Held })
	default:
		return closure(func(_ *vm.Thread, r value.Frame) Value { return upvalue(r, index) })
	}
}

// captured is what a closure keeps of a variable: its cell, or its value.
//
//go:noinline
func (u *unit) captured(v *scope.Variable) operand {
	switch place := u.variables[v]; place.form {
	case inCell:
		return register(place.register)
	case inUpvalue:
		index := place.register
		return closure(func(_ *vm.Thread, r value.Frame) Value { return upvalue(r, index) })
	default:
		return place
	}
}

//go:noinline
func (u *unit) assignVariable(v *scope.Variable, o operand, line int) {
	place := u.variables[v]
	if place.form == inRegister {
		u.emitStore(place.register, o)
		return
	}
	cell, in, site, name := inputOf(u.captured(v)), inputOf(o), u.site(line), v.Name
	u.emit(func(next eval) eval {
		return func(t *vm.Thread, r value.Frame) Value {
			v, cell := in.get(t, r), cell.get(t, r).AsCell()
			if cell.Frozen {
				t.Enter(site)
				t.SetCell(cell, name, v)
				t.Leave()
			} else {
				cell.Held = v.Keep()
			}
			return next(t, r)
		}
	})
}

//go:noinline
func (u *unit) readGlobal(e *ast.IdentExpr) operand {
	env, key := u.chunk.Env, u.text(e.Value).value
	if env.IsDefined(e.Value) || u.source.File.Probes[e] {
		return known(env.Globals.GetName(key))
	}
	site := u.site(e.Line())
	return closure(func(t *vm.Thread, _ value.Frame) Value {
		t.Enter(site)
		return env.Global(t, key) // it raises, since the globals are frozen
	})
}

//go:noinline
func (u *unit) assignGlobal(e *ast.IdentExpr, o operand) {
	env, key, in, site := u.chunk.Env, u.text(e.Value).value, inputOf(o), u.site(e.Line())
	u.emit(func(next eval) eval {
		return func(t *vm.Thread, r value.Frame) Value {
			v := in.get(t, r)
			t.EnterFrom(site, r)
			env.SetGlobal(t, key, v)
			t.Leave()
			return next(t, r)
		}
	})
}

// newClosure compiles a function expression. itself is the variable of a local function, or nil.
//
//go:noinline
func (u *unit) newClosure(e *ast.FunctionExpr, itself *scope.Variable) operand {
	source := u.source.File.ByExpr[e]
	upvalues, constants, own := make([]input, len(source.Upvalues)), make([]Value, len(source.Upvalues)), -1
	for i, v := range source.Upvalues {
		var kept operand
		if v == itself {
			own = i
		} else {
			kept = u.captured(v)
		}
		upvalues[i], constants[i] = inputOf(kept), value.None()
		if kept.form == constant && v != itself {
			constants[i] = kept.value
		}
	}
	var code value.Code = u.forUpvalues(u.chunk.Protos[source.Ordinal], constants).code
	bytes, site := vm.FunctionBytes+len(upvalues)*vm.UpvalueBytes, u.site(e.Line())
	return closure(func(t *vm.Thread, r value.Frame) Value {
		if !t.TryAllocate(bytes) {
			charge(t, bytes, site)
		}
		fn := value.NewFunction(code, len(upvalues))
		for i := range upvalues {
			fn.Upvalues[i] = upvalues[i].get(t, r).Keep()
		}
		if own >= 0 {
			fn.Upvalues[own] = fn.Value()
		}
		return fn.Value()
	})
}

// readVarargs compiles ... for so many values.
//
//go:noinline
func (u *unit) readVarargs(count int) []operand {
	from := u.varargs
	if count == all {
		return []operand{{form: varargs, register: from}}
	}
	operands := make([]operand, count)
	for i := range operands {
		operands[i] = closure(func(_ *vm.Thread, r value.Frame) Value {
			if values := r.At(from).AsRange(); i < len(values) {
				return values[i]
			}
			return Value{}
		})
	}
	return operands
}

// argTable is the table that Lua makes of ..., unless the function uses ... as well.
//
//go:noinline
func (u *unit) argTable() operand {
	if u.plan.varargs != nil {
		return operand{}
	}
	from, key, site := u.varargs, u.text("n").value, u.site(u.source.Expr.Line())
	return closure(func(t *vm.Thread, r value.Frame) Value {
		values := r.At(from).AsRange()
		t.Enter(site)
		t.Spend(tableSteps + len(values))
		table := t.NewTable(values, []Value{key, value.Int(len(values))})
		t.Leave()
		return table.Value()
	})
}
