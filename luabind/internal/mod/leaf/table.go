package leaf

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// table compiles a constructor.
func (u *unit) table(e *ast.TableExpr) operand {
	if u.mayStayUnmade(e) {
		return u.record(e)
	}
	var exprs []ast.Expr
	var keys []int // where each key stands in exprs
	last := one
	for _, field := range e.Fields {
		if last = field.Key == nil; field.Key != nil {
			keys, exprs = append(keys, len(exprs)), append(exprs, field.Key)
		}
		exprs = append(exprs, field.Value)
	}
	if len(exprs) > maxOperands {
		u.refuse("it builds a large table each time that it runs; build it outside the leaf")
	}
	values, at := u.gather(u.list(exprs, last)), u.place(e.Line())
	u.block.cost++
	return computedBy(func(f *Frame) value.Value {
		t, err := construct(f.VM, values.load(f), keys)
		if err != nil {
			at.raise(err)
		}
		return value.FromLua(t)
	})
}

// construct makes a table of values, in which a key and its value stand at each of keys. As in the
// interpreter, a positional value wins over a key for the same place.
func construct(vm *sandbox.VM, values []value.Value, keys []int) (*lua.LTable, *sandbox.Error) {
	count := len(values) - 2*len(keys)
	if err := vm.Allocate(syntax.TableBytes + count*syntax.SlotBytes); err != nil {
		return nil, err
	}
	t := sandbox.NewTable(count, len(keys))
	for i, position := 0, 1; i < len(values); i++ {
		if slices.Contains(keys, i) {
			i++
			continue
		}
		t.RawSetInt(position, values[i].Lua())
		position++
	}
	for _, i := range keys {
		if n, ok := values[i].Number(); ok && isPosition(n, count) {
			continue
		}
		if err := vm.Store(t, values[i].Lua(), values[i+1].Lua()); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// appendItem compiles table.insert(list, item).
func (u *unit) appendItem(callee, list, item operand, e *ast.FuncCallExpr) {
	l, in, slow, callable := u.input(list), u.input(item), u.callFallback(e, list, item), callee.value
	u.emit(func(next eval) eval {
		return func(f *Frame) value.Value {
			list, item := l.get(f), in.get(f)
			f.Volatile = true
			// A store that fails changes nothing, so the interpreter can try again for the message.
			if t, ok := list.Table(); !ok || f.VM.Store(t, lua.LNumber(t.Len()+1), item.Lua()) != nil {
				slow.call(f, callable, list, item)
			}
			return next(f)
		}
	})
}
