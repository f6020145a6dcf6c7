package agent

import (
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// transplant copies an agent's values from a mod to its next version. A frozen value becomes its
// namesake. One that has none is copied, as is all that the agent made. A function can be copied only
// if its file is unchanged.
type transplant struct {
	old, next *loadedMod
	binding   *host.Binding
	copier    vm.Copier
	unfilled  []func()
}

func newTransplant(old, next *loadedMod, binding *host.Binding) *transplant {
	t := &transplant{old: old, next: next, binding: binding}
	t.copier = vm.Copier{Env: old.Env, Replace: t.replace}
	return t
}

// namesake returns what stands for v without being a copy of it, or nil.
func (t *transplant) namesake(v value.Value) value.Value {
	switch {
	case v.IsHost(), ObjectName(v) != 0, vm.BuiltinName(v) != "", t.binding.FunctionName(v) != "":
		return v
	case t.old.IsFrozen(v):
		id, name := t.old.FrozenName(v)
		return t.next.FrozenValue(t.old.Fingerprint, id, name)
	}
	return value.Value{}
}

func (t *transplant) hasNamesake(v value.Value) bool { return !t.namesake(v).IsNil() }

// codeOf returns what a copy of a function runs, or nil.
func (t *transplant) codeOf(fn *value.Function) *vm.Code {
	code := vm.CodeOf(fn)
	if code.Proto == nil {
		if IsBuiltinClosure(fn) {
			return code
		}
		return nil
	}
	if origin, ok := t.old.OriginOf(code.Proto); ok && t.next.ProtoAt(origin) != nil {
		return t.next.ProtoAt(origin).Code
	}
	return nil
}

// IsBuiltinClosure reports whether fn runs the code of a builtin, as the iterator of gmatch does.
func IsBuiltinClosure(fn *value.Function) bool {
	builtin := vm.Builtin(vm.CodeOf(fn).Name)
	return builtin != nil && builtin.Code == fn.Code
}

func (t *transplant) isLost(v value.Value) bool {
	return !v.IsTable() && !t.hasNamesake(v) && (!v.IsFunction() || t.codeOf(v.AsFunction()) == nil)
}

// replace makes the copies that the copier would not make. They are filled afterwards, as they may
// lead back to themselves.
func (t *transplant) replace(v value.Value) (value.Value, bool) {
	if namesake := t.namesake(v); !namesake.IsNil() {
		return namesake, true
	}
	table, isTable := v.Table()
	cell, fn := v.Cell(), v.Function()
	switch {
	case isTable && table.Frozen():
		copied := value.NewTableLike(table)
		t.unfilled = append(t.unfilled, func() { copied.CopyFrom(table, t.copier.Copy) })
		return copied.Value(), true
	case cell != nil && cell.Frozen:
		copied := &value.Cell{Frozen: true}
		t.unfilled = append(t.unfilled, func() { copied.Held = t.copier.Copy(cell.Held) })
		return copied.Value(), true
	case fn != nil && t.codeOf(fn) != nil:
		copied := value.NewFunction(t.codeOf(fn), len(fn.Upvalues))
		t.unfilled = append(t.unfilled, func() {
			for i, upvalue := range fn.Upvalues {
				copied.Upvalues[i] = t.copier.Copy(upvalue)
			}
		})
		return copied.Value(), true
	}
	return v, false
}

// move returns what stands for a key's value, or else says why the key is dropped. prefix names its board.
func (t *transplant) move(prefix string, e Entry) (moved value.Value, dropped string) {
	if lost, steps := Search(e.Value, t.isLost, t.hasNamesake); !lost.IsNil() {
		what := value.Describe(lost)
		if steps != "" {
			what += " in " + prefix + e.Name + steps
		}
		return value.Value{}, prefix + e.Name + ", which holds " + what
	}
	moved = t.copier.Copy(e.Value)
	for i := 0; i < len(t.unfilled); i++ {
		t.unfilled[i]()
	}
	t.unfilled = nil
	return moved, ""
}
