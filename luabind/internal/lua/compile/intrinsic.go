package compile

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// An intrinsic is a builtin that compiled code does in place for the usual arguments, where the
// builtin charges nothing but what is charged here. For any others it calls the builtin.
type intrinsic struct {
	function Value
	site     *vm.Site
}

func (b intrinsic) call(t *vm.Thread, r value.Frame, args ...Value) Value {
	t.EnterFrom(b.site, r)
	v := t.CallOne(b.function, args...)
	t.Leave()
	return v
}

// intrinsic compiles a call for so many results, if it can be done in place.
func (u *unit) intrinsic(callee Value, args []operand, wanted, line int) ([]operand, bool) {
	name := vm.BuiltinName(callee)
	if name == "" {
		return nil, false
	}
	b := intrinsic{callee, u.site(line)}
	switch count := len(args); {
	case name == "select" && count == 2 && args[1].form == varargs:
		o, ok := b.selection(args[0], args[1].register, wanted)
		return u.asResults(o, wanted, ok)
	case name == "ipairs" && count == 1 && wanted == 3 && args[0].form != varargs:
		return []operand{known(vm.NextItem), b.entries(args[0]), known(value.Int(0))}, true
	case name == "pairs" && count == 1 && wanted == 3 && args[0].form != varargs:
		return []operand{known(vm.Next), b.entries(args[0]), {}}, true
	case count == 0 || args[count-1].spreads():
		return nil, false
	case name == "table.insert" && count == 2 && wanted == 0:
		u.settle()
		u.emit(b.insert(args[0], args[1]))
		return nil, true
	case name == "assert" && count <= 2 && wanted == 0:
		u.settle()
		u.emit(b.assert(args))
		return nil, true
	}
	o, ok := u.singleResult(b, name, args)
	return u.asResults(o, wanted, ok)
}

// asResults gives so many results of a call that has one, if ok.
func (u *unit) asResults(o operand, wanted int, ok bool) ([]operand, bool) {
	switch {
	case !ok:
		return nil, false
	case wanted != 0:
		return append([]operand{o}, make([]operand, max(wanted-1, 0))...), true
	case o.form == computed:
		u.settle()
		u.inTemporary(o)
	}
	return nil, true
}

// singleResult compiles the builtins that always give one value.
func (u *unit) singleResult(b intrinsic, name string, args []operand) (operand, bool) {
	code := vm.CodeOf(b.function.AsFunction())
	switch count := len(args); {
	case code.Unary != nil && count == 1:
		return b.unary(name, code.Unary, args[0]), true
	case code.Binary != nil && count == 2:
		return b.binary(name, code.Binary, args[0], args[1]), true
	case name == "type" && count == 1 && args[0].form == constant:
		return u.text(args[0].value.Type()), true
	case name == "type" && count == 1:
		return computedBy(&typeOf{args[0], u.typeNames}), true
	case name == "setmetatable" && count == 2:
		return b.setMetatable(args[0], args[1]), true
	case name == "rawget" && count == 2:
		return b.rawGet(args[0], args[1]), true
	case name == "bt.vec" && count <= 3:
		return b.vec(args), true
	}
	return operand{}, false
}

// entries is the table that pairs or ipairs walks.
//
//go:noinline
func (b intrinsic) entries(o operand) operand {
	if o.form == constant && o.value.IsTable() {
		return o
	}
	_, more := splitList([]operand{o})
	in := inputOf(pick(more != nil, o, register(o.register)))
	return closure(func(t *vm.Thread, r value.Frame) Value {
		v := in.get(t, r)
		if v.IsTable() {
			return v
		}
		args := []Value{v}
		if more != nil {
			args = more.charged(t, r, b.site)
		}
		t.EnterFrom(b.site, r)
		v = t.All(t.Call(b.function, args...))[1]
		t.Leave()
		return v
	})
}

// selection compiles select("#", ...), and select(n, ...) for one result.
//
//go:noinline
func (b intrinsic) selection(index operand, from, wanted int) (operand, bool) {
	rest := &spread{from, true}
	if text, _ := index.name(); text == "#" {
		return closure(func(t *vm.Thread, r value.Frame) Value { return value.Int(len(rest.charged(t, r, b.site))) }), true
	}
	if wanted != 1 {
		return operand{}, false
	}
	in := inputOf(index)
	return closure(func(t *vm.Thread, r value.Frame) Value {
		n, values := in.get(t, r), rest.charged(t, r, b.site)
		if n.IsNumber() && n.Float() >= 1 && n.Float() <= float64(len(values)) {
			return values[int(n.Float())-1]
		}
		return b.call(t, r, append([]Value{n}, values...)...)
	}), true
}

//go:noinline
func (b intrinsic) insert(list, item operand) link {
	return func(next eval) eval {
		into, in := inputOf(list), inputOf(item)
		return func(t *vm.Thread, r value.Frame) Value {
			list, v := into.get(t, r), in.get(t, r)
			if list.IsTable() && isStorable(v) && !list.AsTable().Frozen() && list.AsTable().HasRoom() && t.TryAllocate(value.ItemBytes) {
				list.AsTable().Push(v)
			} else {
				b.call(t, r, list, v)
			}
			return next(t, r)
		}
	}
}

//go:noinline
func (b intrinsic) assert(args []operand) link {
	return func(next eval) eval {
		inputs := inputsOf(args)
		return func(t *vm.Thread, r value.Frame) Value {
			var both [2]Value
			for i := range inputs {
				both[i] = inputs[i].get(t, r)
			}
			if both[0].Truthy() {
				return next(t, r)
			}
			t.EnterFrom(b.site, r)
			raised := t.InvokeAtTop(b.function, both[:len(inputs)])
			t.Leave()
			return raised
		}
	}
}

//go:noinline
func (b intrinsic) setMetatable(object, metatable operand) operand {
	first, second := inputOf(object), inputOf(metatable)
	return closure(func(t *vm.Thread, r value.Frame) Value {
		v, meta := first.get(t, r), second.get(t, r)
		if !v.IsTable() || !meta.IsTable() || v.AsTable().Frozen() || v.AsTable().Metatable() != nil {
			return b.call(t, r, v, meta)
		}
		v.AsTable().SetMetatable(meta.AsTable())
		return v
	})
}

//go:noinline
func (b intrinsic) rawGet(object, key operand) operand {
	first, second := inputOf(object), inputOf(key)
	return closure(func(t *vm.Thread, r value.Frame) Value {
		v, key := first.get(t, r), second.get(t, r)
		if !v.IsTable() || key.IsLongText() {
			return b.call(t, r, v, key)
		}
		return v.AsTable().Get(key)
	})
}

//go:noinline
func (b intrinsic) vec(args []operand) operand {
	zero, count := known(value.Int(0)), len(args)
	parts := [...]operand{zero, zero, zero}
	copy(parts[:], args)
	if !slices.ContainsFunc(args, func(o operand) bool { return !o.isNumber() }) {
		return known(value.Vector(value.Vec{X: parts[0].value.Float(), Y: parts[1].value.Float(), Z: parts[2].value.Float()}))
	}
	in := [3]input(inputsOf(parts[:]))
	return closure(func(t *vm.Thread, r value.Frame) Value {
		x, y, z := in[0].get(t, r), in[1].get(t, r), in[2].get(t, r)
		if !x.IsNumber() || !y.IsNumber() || !z.IsNumber() {
			return b.call(t, r, []Value{x, y, z}[:count]...)
		}
		return t.Vec(value.Vec{X: x.Float(), Y: y.Float(), Z: z.Float()})
	})
}

// typeNames has the result of type for each value.Kind.
type typeNames [value.KindObject + 1]Value

func (c *Compiler) newTypeNames() *typeNames {
	var names typeNames
	for kind := range names {
		names[kind] = c.intern(value.String(value.Kind(kind).Type()))
	}
	return &names
}

// typeOf is type(x).
type typeOf struct {
	of    operand
	names *typeNames
}

//go:noinline
func (n *typeOf) eval() eval {
	in, names := inputOf(n.of), n.names
	return func(t *vm.Thread, r value.Frame) Value { return names[in.get(t, r).Kind()] }
}

// equals compiles type(x) == name.
//
//go:noinline
func (n *typeOf) equals(name Value) operand {
	var kinds uint32
	for kind, candidate := range n.names {
		if candidate.RawEqual(name) {
			kinds |= 1 << kind
		}
	}
	return computedBy(test(func(then, otherwise eval) eval {
		in := inputOf(n.of)
		return func(t *vm.Thread, r value.Frame) Value {
			if kinds>>in.get(t, r).Kind()&1 != 0 {
				return then(t, r)
			}
			return otherwise(t, r)
		}
	}))
}
