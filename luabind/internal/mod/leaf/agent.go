package leaf

import (
	"errors"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

func (u *unit) readBlackboard(key operand, line int) operand {
	if name, ok := key.text(); ok {
		if slot, ok := u.slot(name); ok {
			u.fn.readsUnwatched = u.fn.readsUnwatched || !slot.Watched
			return u.readSlot(slot.Index)
		}
	}
	k, at := u.input(key), u.place(line)
	return computedBy(func(f *Frame) value.Value {
		v, err := f.Runtime.Get(k.get(f))
		if err != nil {
			at.raise(err)
		}
		return v
	})
}

func (u *unit) writeBlackboard(key, v operand, line int) {
	if name, ok := key.text(); ok && !u.spec.Condition {
		if slot, ok := u.slot(name); ok && !slot.Input {
			u.writeSlot(slot, v)
			return
		}
	}
	k, in, at := u.input(key), u.input(v), u.place(line)
	u.emit(func(next eval) eval {
		return func(f *Frame) value.Value {
			if err := f.Runtime.Set(k.get(f), in.get(f)); err != nil {
				at.raise(err)
			}
			return next(f)
		}
	})
}

//go:noinline
func (u *unit) readSlot(i int) operand {
	return operand{
		form:     computed,
		eval:     func(f *Frame) value.Value { return f.Self.Slots.Get(i) },
		test:     func(f *Frame) bool { return f.Self.Slots.Cells[i].Truthy() },
		shortcut: &shortcut{slot: i},
		quiet:    true,
	}
}

func (u *unit) writeSlot(slot Slot, v operand) {
	i, in := slot.Index, u.input(v)
	if slot.Watched {
		u.emit(func(next eval) eval {
			return func(f *Frame) value.Value {
				v, slots := in.get(f), &f.Self.Slots
				if !slots.Get(i).Same(v) {
					f.Dirty = true
				}
				slots.Set(i, v)
				return next(f)
			}
		})
		return
	}
	u.emit(func(next eval) eval {
		general := func(f *Frame) value.Value {
			f.Self.Slots.Set(i, in.get(f))
			return next(f)
		}
		if v.shortcut != nil && v.shortcut.adds {
			return v.shortcut.storeSum(i, general, next)
		}
		return general
	})
}

func memTable(f *Frame) value.Value {
	f.Volatile = true
	return value.FromLua(f.Runtime.MemTable())
}

func (u *unit) readMemory(key operand, line int) operand {
	u.fn.readsUnwatched = true
	if i, ok := u.memorySlot(key); ok {
		return u.readSlot(i)
	}
	k, fields, at := u.input(key), u.spec.Mem, u.place(line)
	return computedBy(func(f *Frame) value.Value { return f.Self.Slots.Get(at.findSlot(fields, k.get(f))) })
}

func (u *unit) writeMemory(key, v operand, line int) {
	if i, ok := u.memorySlot(key); ok {
		u.writeSlot(Slot{Index: i}, v)
		return
	}
	k, in, fields, at := u.input(key), u.input(v), u.spec.Mem, u.place(line)
	u.emit(func(next eval) eval {
		return func(f *Frame) value.Value {
			f.Self.Slots.Set(at.findSlot(fields, k.get(f)), in.get(f))
			return next(f)
		}
	})
}

func (u *unit) memorySlot(key operand) (int, bool) {
	name, isText := key.text()
	i, ok := u.spec.Mem[name]
	return i, isText && ok
}

// findSlot finds a field of c.mem whose name is one of a few that the survey has listed.
func (p *place) findSlot(fields map[string]int, key value.Value) int {
	name, _ := key.Text()
	i, ok := fields[name]
	if !ok {
		p.raise(errors.New("internal error: c.mem has no slot for " + value.Describe(key.Lua())))
	}
	return i
}

func plainRead(e eval) operand { return operand{form: computed, eval: e, quiet: true} }

func (u *unit) readContext(key operand) operand {
	name, ok := key.text()
	if !ok {
		u.refuse("a field of c is chosen as the leaf runs; name it, as in c.dt")
	}
	switch name {
	case "mem":
		return operand{form: memory}
	case "args":
		if u.spec.Args == nil {
			return operand{}
		}
		return known(u.intern(u.spec.Args))
	case "agent":
		u.fn.readsAgent, u.fn.readsUnwatched = true, true
		return inRegister(agentRegister)
	case "id":
		return plainRead(func(f *Frame) value.Value { return value.Number(float64(f.Self.ID)) })
	case "dt":
		return plainRead(func(f *Frame) value.Value {
			f.Volatile = true
			return value.Number(f.Dt.Seconds())
		})
	case "now":
		return plainRead(func(f *Frame) value.Value {
			f.Volatile = true
			return value.Number(f.Now.Seconds())
		})
	}
	u.refuse("it uses c[%s]; outside a task c has mem, args, agent, id, dt and now", value.Describe(lua.LString(name)))
	return operand{}
}
