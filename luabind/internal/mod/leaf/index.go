package leaf

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// access reads or writes a field of an object that is only known at run time.
type access struct {
	site *host.Site // nil unless the key is a constant string
	slow *fallback
}

func (u *unit) site(key operand) *host.Site {
	name, ok := key.text()
	if !ok {
		return nil
	}
	if u.sites[name] == nil {
		u.sites[name] = u.binding.Site(name)
	}
	return u.sites[name]
}

func (u *unit) index(object, key operand, line int) operand {
	switch {
	case object.form == blackboard:
		return u.readBlackboard(key, line)
	case object.form == context:
		return u.readContext(key)
	case object.form == record:
		return object.fields.get(key)
	case object.form == memory && u.spec.Mem != nil:
		return u.readMemory(key, line)
	case object.form == constant && key.form == constant:
		if v, ok := u.frozenField(object.value, key.value); ok {
			return known(v)
		}
	}
	name, _ := key.text()
	axis, isAxis := axisOf(name)
	if v, ok := object.value.Vec(); ok && isAxis {
		return known(component(v, axis))
	}
	o, a := u.input(object), &access{u.site(key), u.fallback(line, "t, k", "return t[k]")}
	result := operand{form: computed, among: u.fieldsOf(object, key)}
	switch k := key.value; {
	case isAxis:
		result.eval = func(f *Frame) value.Value {
			object := o.get(f)
			if v, ok := object.Vec(); ok {
				return component(v, axis)
			}
			return a.read(f, object, k)
		}
	case a.site != nil && result.among == nil: // most likely a field of the host
		result.eval = func(f *Frame) value.Value {
			object := o.get(f)
			if v, ok := a.site.Get(f.Caller, object); ok {
				f.Volatile = true
				return v
			}
			return a.read(f, object, k)
		}
	case isScalar(key):
		result.eval = func(f *Frame) value.Value { return a.read(f, o.get(f), k) }
	default:
		k := u.input(key)
		result.eval = func(f *Frame) value.Value { return a.read(f, o.get(f), k.get(f)) }
	}
	return result
}

func (a *access) read(f *Frame, object, key value.Value) value.Value {
	switch object.Kind() {
	case value.KindHost:
		f.Volatile = true
		if a.site != nil {
			if v, ok := a.site.Get(f.Caller, object); ok {
				return v
			}
		}
	case value.KindTable:
		if m := object.Mirror(); m != nil {
			if v := m.Get(key); !v.IsNil() {
				return v
			}
		} else if v := rawGet(f, object, key); !v.IsNil() {
			return v
		}
		if v, ok := inherited(f, object, key); ok {
			return v
		}
	}
	return a.slow.run(f, object, key)
}

// inherited finds a key that a table lacks, unless that takes a call of __index.
func inherited(f *Frame, table, key value.Value) (value.Value, bool) {
	t, _ := table.Table()
	for range maxIndexChain {
		meta, ok := sandbox.Metatable(t).(*lua.LTable)
		if !ok {
			return value.Value{}, true
		}
		index := meta.RawGetString("__index")
		if t, ok = index.(*lua.LTable); !ok {
			return value.Value{}, index == lua.LNil
		}
		if v := sandbox.Get(t, key.Lua()); v != lua.LNil {
			return value.FromLua(v), true
		}
	}
	return value.Value{}, false
}

func rawGet(f *Frame, table, key value.Value) value.Value {
	if m := table.Mirror(); m != nil {
		return m.Get(key)
	}
	f.Volatile = true
	t, _ := table.Table()
	if n, ok := key.Number(); ok && n == float64(int32(n)) {
		if v := t.RawGetInt(int(n)); v != lua.LNil { // without boxing the key
			return value.FromLua(v)
		}
	}
	return value.FromLua(sandbox.Get(t, key.Lua()))
}

func hasMetatable(v value.Value) bool {
	t, ok := v.Table()
	return ok && sandbox.Metatable(t) != lua.LNil
}

// store compiles object[key] = v.
func (u *unit) store(object, key, v operand, line int) {
	switch {
	case object.form == blackboard:
		u.writeBlackboard(key, v, line)
	case object.form == context:
		u.refuse("it assigns to a field of c; keep state in c.mem or bb")
	case object.form == memory && u.spec.Mem != nil:
		u.writeMemory(key, v, line)
	default:
		o, k, in := u.input(object), u.input(key), u.input(v)
		a := &access{u.site(key), u.fallback(line, "t, k, v", "t[k] = v")}
		u.emit(func(next eval) eval {
			return func(f *Frame) value.Value {
				a.write(f, o.get(f), k.get(f), in.get(f))
				return next(f)
			}
		})
	}
}

func (a *access) write(f *Frame, object, key, v value.Value) {
	f.Volatile = true
	if t, ok := object.Table(); ok && sandbox.Metatable(t) == lua.LNil {
		if err := f.VM.Store(t, key.Lua(), v.Lua()); err != nil {
			a.slow.raise(err)
		}
	} else if a.site == nil || !a.site.Set(f.Caller, object, v) {
		a.slow.run(f, object, key, v)
	}
}

func (u *unit) length(o operand, line int) operand {
	if o.form == record {
		return o.fields.length()
	}
	if text, ok := o.text(); ok {
		return known(value.Number(float64(len(text))))
	}
	if t, _ := o.value.Table(); o.value.Mirror() != nil && sandbox.Metatable(t) == lua.LNil {
		return known(value.Number(float64(t.Len())))
	}
	in, slow := u.input(o), u.fallback(line, "a", "return #a")
	return computedBy(func(f *Frame) value.Value {
		v := in.get(f)
		if t, ok := v.Table(); ok && sandbox.Metatable(t) == lua.LNil {
			f.Volatile = f.Volatile || v.Mirror() == nil
			return value.Number(float64(t.Len()))
		}
		if text, ok := v.Text(); ok {
			return value.Number(float64(len(text)))
		}
		return slow.run(f, v)
	})
}
