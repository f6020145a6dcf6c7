package compile

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// iterating is a generic for. Its variables are in the registers from control on, and there are
// always two at least. Loops over ipairs and pairs call no iterator.
type iterating struct {
	loop
	iterator, state input
	control, count  int
}

func (u *unit) genericFor(s *ast.GenericForStmt) {
	const stateSize = 3
	variables := u.source.File.Declared[s]
	state := u.list(s.Exprs, stateSize)
	for i, o := range state {
		if i == stateSize-1 || o.form != constant && !o.stable {
			state[i] = u.inTemporary(o)
		}
		u.push(state[i])
	}
	l := &iterating{iterator: inputOf(state[0]), state: inputOf(state[1]), control: state[2].register, count: max(len(variables), 2)}
	u.reserve(l.count - 1)
	u.emitLoop(s, &l.loop, l.start(), nil, func() {
		for i, v := range variables {
			if i == 0 {
				u.declare(v, u.reserve(1), operand{form: inRegister, register: l.control, stable: true})
			} else {
				u.declare(v, l.control+i, register(l.control+i))
			}
		}
		u.statements(s.Stmts)
	})
	u.pop(stateSize)
}

//go:noinline
func (l *iterating) start() eval {
	return func(t *vm.Thread, r value.Frame) Value {
		iterator, state, control := l.iterator.get(t, r), l.state.get(t, r), r.At(l.control)
		if !state.IsTable() || l.count > 2 {
			return l.call(t, r, iterator, state)
		}
		table := state.AsTable()
		if iterator == vm.Next {
			return l.overEntries(t, r, table)
		}
		if iterator != vm.NextItem || !control.IsNumber() || !vm.IsSmallWhole(control.Float()) {
			return l.call(t, r, iterator, state)
		}
		for i := int(control.Float()) + 1; ; i++ {
			var item Value
			if place := table.Item(i); place != nil {
				item = *place
			} else if !table.EndsAt(i - 1) {
				item = table.GetInt(i)
			}
			if item.IsNil() {
				return l.after(t, r)
			}
			control.SetFloat(float64(i))
			r.At(l.control + 1).Put(item)
			spend(t, l.steps, l.site)
			if outcome := l.body(t, r); outcome != passEnded() {
				return l.leave(outcome, t, r)
			}
		}
	}
}

func (l *iterating) overEntries(t *vm.Thread, r value.Frame, table *value.Table) Value {
	var cursor value.Cursor
	if last := *r.At(l.control); !last.IsNil() {
		t.Enter(l.site)
		t.ChargeText(last)
		t.Leave()
		cursor = table.CursorAfter(last)
	}
	for {
		key, v, skipped := table.Next(&cursor)
		if key.IsNil() {
			spend(t, skipped, l.site)
			return l.after(t, r)
		}
		r.At(l.control).Put(key)
		r.At(l.control + 1).Put(v)
		spend(t, l.steps+skipped, l.site)
		if outcome := l.body(t, r); outcome != passEnded() {
			return l.leave(outcome, t, r)
		}
	}
}

func (l *iterating) call(t *vm.Thread, r value.Frame, iterator, state Value) Value {
	variables := r.From(l.control).Values(l.count)
	for {
		t.EnterFrom(l.site, r)
		if iterator.IsTable() {
			t.CheckIterator(iterator)
		}
		t.Spend(callSteps)
		spreadOver(variables, t, t.CallWithTwo(iterator, state, variables[0]))
		t.Leave()
		if variables[0].IsNil() {
			return l.after(t, r)
		}
		spend(t, l.steps, l.site)
		if outcome := l.body(t, r); outcome != passEnded() {
			return l.leave(outcome, t, r)
		}
	}
}

// spreadOver puts the values of a result in registers, and nil in those that are left.
func spreadOver(registers []Value, t *vm.Thread, result Value) {
	var values []Value
	if result == vm.Many() {
		values = t.Results
	} else if !result.IsSignal() {
		values = []Value{result}
	}
	for i := range registers {
		if i < len(values) {
			registers[i] = values[i]
		} else {
			registers[i] = Value{}
		}
	}
}
