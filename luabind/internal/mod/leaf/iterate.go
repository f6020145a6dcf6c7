package leaf

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// iteration is a generic for.
type iteration struct {
	*body
	first, count uint8     // the registers of its variables; at least two
	step         *fallback // calls the iterator
}

func (u *unit) genericFor(s *ast.GenericForStmt) {
	call, ok := s.Exprs[0].(*ast.FuncCallExpr)
	if !ok || len(s.Exprs) > 1 || call.Func == nil || call.AdjustRet {
		u.iterate(s, u.exactly(3, s.Exprs))
		return
	}
	callee := u.expr(call.Func)
	name := u.builtinName(callee)
	if name != "ipairs" && name != "pairs" || len(call.Args) != 1 || len(s.Names) > 2 {
		u.iterate(s, u.adjust(u.call(callee, nil, call, all), 3))
		return
	}
	subject := u.pack(u.list(call.Args, all))
	if subject.form == blackboard {
		u.refuse("it loops over all of bb; loop over a list of keys")
	}
	if passes, ok := u.knownPasses(name, subject); ok {
		u.unroll(s, s.Stmts, passes)
		return
	}
	in, start, it := u.input(subject), u.callFallback(call, subject), u.iteration(s)
	overTable := it.overPairs
	if name == "ipairs" {
		overTable = it.overItems
	}
	iterator := callee.value
	u.emit(func(next eval) eval {
		return func(f *Frame) value.Value {
			v := in.get(f)
			if v.Kind() == value.KindTable {
				return after(f, overTable(f, v), next)
			}
			var state [3]value.Value
			copy(state[:], start.call(f, iterator, v))
			return after(f, it.byCalls(f, state[0], state[1], state[2]), next)
		}
	})
}

// knownPasses lists the passes of a short loop over a frozen table or a record.
func (u *unit) knownPasses(iterator string, subject operand) (passes [][]operand, ok bool) {
	if subject.form == record {
		if iterator != "ipairs" || len(subject.fields.items) > u.unrollRoom {
			return nil, false
		}
		return subject.fields.passes(), true
	}
	table := subject.value
	entries, ok := u.entries(table, u.unrollRoom)
	if iterator == "pairs" {
		for _, entry := range entries {
			passes = append(passes, []operand{known(entry.Key), known(entry.Value)})
		}
		return passes, ok
	}
	for i := range entries {
		key := value.Number(float64(i + 1))
		item, _ := u.frozenField(table, key)
		if item.IsNil() {
			break
		}
		passes = append(passes, []operand{known(key), known(item)})
	}
	return passes, ok
}

func (u *unit) iteration(s *ast.GenericForStmt) *iteration {
	variables := u.active.names.Declared[s]
	names := strings.Join(parameters(len(variables)), ", ")
	it := &iteration{count: uint8(max(len(variables), 2)), step: u.fallback(s.Line(), "f, s, c", "for "+names+" in f, s, c do return "+names+" end")}
	it.first = u.reserve(int(it.count))
	it.body = u.loopBody(s.Line(), func() {
		for i, v := range variables {
			u.declare(v, inRegister(it.first+uint8(i)))
		}
		u.statements(s.Stmts)
	})
	return it
}

// iterate compiles a loop whose iterator, unless it is next, runs in the interpreter.
func (u *unit) iterate(s *ast.GenericForStmt, state []operand) {
	iterator, subject, control, it := u.input(state[0]), u.input(state[1]), u.input(state[2]), u.iteration(s)
	isNext := u.builtinName(state[0]) == "next" && len(s.Names) <= 2
	u.emit(func(next eval) eval {
		return func(f *Frame) value.Value {
			step, table, start := iterator.get(f), subject.get(f), control.get(f)
			if isNext && table.Kind() == value.KindTable && start.IsNil() {
				return after(f, it.overPairs(f, table), next)
			}
			return after(f, it.byCalls(f, step, table, start), next)
		}
	})
}

func (it *iteration) visit(f *Frame, key, item value.Value) value.Value {
	f.regs[it.first], f.regs[it.first+1] = key, item
	return it.pass(f)
}

// overMirrored visits the Items of the table's mirror, if it has one.
func (it *iteration) overMirrored(f *Frame, table value.Value) (v value.Value, visited int) {
	v = again
	if m := table.Mirror(); m != nil {
		for ; visited < len(m.Items) && v.Is(again); visited++ {
			v = it.visit(f, value.Number(float64(visited+1)), m.Items[visited])
		}
	}
	return v, visited
}

func (it *iteration) overItems(f *Frame, table value.Value) value.Value {
	v, visited := it.overMirrored(f, table)
	for i := float64(visited + 1); v.Is(again); i++ {
		item := rawGet(f, table, value.Number(i))
		if item.IsNil() {
			break
		}
		v = it.visit(f, value.Number(i), item)
	}
	return v
}

func (it *iteration) overPairs(f *Frame, table value.Value) value.Value {
	v, _ := it.overMirrored(f, table)
	if m := table.Mirror(); m != nil {
		for i := 0; i < len(m.Entries) && v.Is(again); i++ {
			v = it.visit(f, m.Entries[i].Key, m.Entries[i].Value)
		}
		return v
	}
	f.Volatile = true
	t, _ := table.Table()
	for key, item := sandbox.Next(t, lua.LNil); key != lua.LNil; key, item = sandbox.Next(t, key) {
		if v = it.visit(f, value.FromLua(key), value.FromLua(item)); !v.Is(again) {
			break
		}
	}
	return v
}

func (it *iteration) byCalls(f *Frame, iterator, subject, control value.Value) value.Value {
	v, regs := again, f.regs[it.first:][:it.count]
	for v.Is(again) {
		results := it.step.results(f, iterator, subject, control)
		clear(regs)
		copy(regs, results)
		if control = regs[0]; control.IsNil() {
			break
		}
		v = it.pass(f)
	}
	return v
}
