package compile

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// itemRead is object[key] for a key that is not known to be a name.
type itemRead struct {
	object, key operand
	site        *vm.Site
}

// indexing is what the closure of an itemRead or of a store reads.
type indexing struct {
	object, key, stored input
	destination
	site *vm.Site
}

func (n *itemRead) eval() eval { return buildItemRead[toCaller](n, destination{}) }

func (n *itemRead) store(register int, next eval) eval {
	return buildItemRead[toRegister](n, destination{register, next})
}

func buildItemRead[S sink](n *itemRead, to destination) eval {
	x := &indexing{object: inputOf(n.object), key: inputOf(n.key), destination: to, site: n.site}
	return bySource(&x.object,
		bySource(&x.key, readItem[fromRegister, fromRegister, S], readItem[fromRegister, fromConstant, S], readItem[fromRegister, fromEval, S]),
		bySource(&x.key, readItem[fromConstant, fromRegister, S], readItem[fromConstant, fromConstant, S], readItem[fromConstant, fromEval, S]),
		bySource(&x.key, readItem[fromEval, fromRegister, S], readItem[fromEval, fromConstant, S], readItem[fromEval, fromEval, S]),
	)(x)
}

//go:noinline
func readItem[A, K source, S sink](x *indexing) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		object, key := read[A](&x.object, t, r), read[K](&x.key, t, r)
		if object.IsTable() && key.IsNumber() {
			if index := int(key.Float()); float64(index) == key.Float() {
				if item := object.AsTable().Item(index); item != nil && item.Truthy() {
					return deliver[S](&x.destination, *item, t, r)
				}
			}
		}
		return deliver[S](&x.destination, x.get(t, r, object, key), t, r)
	}
}

func (x *indexing) get(t *vm.Thread, r value.Frame, object, key Value) Value {
	if object.IsTable() && !key.IsLongText() {
		table := object.AsTable()
		if v := table.Get(key); !v.IsNil() || table.Metatable() == nil {
			return v
		}
	}
	return indexAt(t, r, object, key, x.site)
}

func (u *unit) setItem(object, key, v operand, line int) {
	site := u.site(line)
	u.emit(func(next eval) eval {
		x := &indexing{variableInput(object), inputOf(key), inputOf(v), destination{next: next}, site}
		if isPastEnd(key, object) {
			x.key.eval = pastEnd(object.register, x.key.eval)
		}
		return bySource(&x.object,
			bySource(&x.key, writeItem[fromRegister, fromRegister], writeItem[fromRegister, fromConstant], writeItem[fromRegister, fromEval]),
			nil,
			bySource(&x.key, writeItem[fromEval, fromRegister], writeItem[fromEval, fromConstant], writeItem[fromEval, fromEval]),
		)(x)
	})
}

// isPastEnd reports whether key is #list + 1, for a list in a register.
func isPastEnd(key, list operand) bool {
	sum, ok := key.node.(*arithmetic)
	if !ok || sum.op != vm.Add || !sum.right.is(value.Int(1)) {
		return false
	}
	count, ok := sum.left.node.(*length)
	return ok && list.form == inRegister && count.of.form == inRegister && count.of.register == list.register
}

//go:noinline
func pastEnd(list int, general eval) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		if v := *r.At(list); v.IsTable() && v.AsTable().Metatable() == nil {
			return value.Int(v.AsTable().Len() + 1)
		}
		return general(t, r)
	}
}

//go:noinline
func writeItem[A, K source](x *indexing) eval {
	return func(t *vm.Thread, r value.Frame) Value {
		object, key, v := read[A](&x.object, t, r), read[K](&x.key, t, r), x.stored.get(t, r)
		if object.IsTable() && key.IsNumber() && isStorable(v) {
			if table, index := object.AsTable(), int(key.Float()); float64(index) == key.Float() && !table.Frozen() {
				if item := table.Item(index); item != nil && item.Truthy() {
					item.Put(v)
					return x.next(t, r)
				}
				if index == table.Len()+1 && table.Metatable() == nil && table.HasRoom() && t.TryAllocate(value.ItemBytes) {
					table.Push(v)
					return x.next(t, r)
				}
			}
		}
		x.set(t, r, object, key, v)
		return x.next(t, r)
	}
}

func (x *indexing) set(t *vm.Thread, r value.Frame, object, key, v Value) {
	if !object.IsTable() || object.AsTable().Metatable() != nil || object.AsTable().Frozen() ||
		!key.Truthy() || key.IsLongText() || key.IsNumber() && key.Float() != key.Float() {
		setIndexAt(t, r, object, key, v, x.site)
	} else if cost := object.AsTable().Set(key, v); cost != (value.Cost{}) {
		t.Enter(x.site)
		t.Pay(cost)
		t.Leave()
	}
}

// isStorable reports whether v can simply take the place of another value in a table.
func isStorable(v Value) bool { return v.IsNumber() || !v.IsNil() && !v.Borrowed() }

func setIndexAt(t *vm.Thread, r value.Frame, object, key, v Value, site *vm.Site) {
	t.EnterFrom(site, r)
	t.SetIndex(object, key, v)
	t.Leave()
}
