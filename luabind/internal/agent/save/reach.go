package save

import (
	"fmt"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// Before an Encoder writes anything, it finds the objects that its values reach, and refuses those that a
// save cannot hold.

// reach numbers v if the frame must hold it.
func (e *Encoder) reach(v value.Value) {
	number, known := e.numbers[v]
	if known && e.reachedAgain != nil {
		e.reachedAgain(number)
	}
	if known || !v.Mutable() || e.isNamed(v) {
		return
	}
	if !e.canHold(v) {
		e.refuse(v, nil)
		return
	}
	if e.numbers == nil {
		e.numbers = map[value.Value]int{}
	}
	e.numbers[v], e.objects = len(e.objects), append(e.objects, object{value: v})
}

func (e *Encoder) isFrozen(v value.Value) bool {
	return e.Program != nil && e.Program.Mod().IsFrozen(v)
}

func (e *Encoder) gameFunction(v value.Value) string {
	if e.Program == nil || !v.IsFunction() {
		return ""
	}
	if e.AnyClass {
		return e.Program.Binding().DynamicName(v)
	}
	return e.Program.Binding().FunctionName(v)
}

// isNamed reports whether v is written without what it holds.
func (e *Encoder) isNamed(v value.Value) bool {
	if v.IsTable() || v.IsHost() {
		return v.IsHost() || v.IsTable() && e.isFrozen(v)
	}
	return e.isFrozen(v) || vm.BuiltinName(v) != "" || agent.ObjectName(v) != 0 || e.gameFunction(v) != ""
}

func (e *Encoder) canHold(v value.Value) bool {
	fn := v.Function()
	switch {
	case fn == nil:
		return v.IsTable() || v.Cell() != nil
	case vm.CodeOf(fn).Proto == nil:
		return agent.IsBuiltinClosure(fn)
	}
	_, ok := e.originOf(fn)
	return ok
}

func (s *Scope) originOf(fn *value.Function) (mod.Origin, bool) {
	if s.Program == nil || fn == nil || vm.CodeOf(fn).Proto == nil {
		return mod.Origin{}, false
	}
	return s.Program.Mod().OriginOf(vm.CodeOf(fn).Proto)
}

// open reaches what an object holds. It does not follow deleted keys.
func (e *Encoder) open(i int) {
	switch v := e.objects[i].value; v.Kind() {
	case value.KindCell:
		e.reach(v.AsCell().Held)
	case value.KindFunction:
		for _, upvalue := range v.AsFunction().Upvalues {
			e.reach(upvalue)
		}
	default:
		e.objects[i].contents = v.AsTable().Contents()
		for key, item := range v.AsTable().All() {
			e.reach(key)
			e.reach(item)
		}
		e.reach(v.AsTable().Metatable().Value())
	}
}

// refuse notes that v cannot be saved, with its path. cause is the codec's error, or nil.
func (e *Encoder) refuse(v value.Value, cause error) {
	for i := 0; e.err == nil && !e.deleted && i < len(e.values); i++ {
		found, steps := agent.Search(e.values[i], v.RawEqual, e.isNamed)
		if found.IsNil() {
			continue
		}
		e.refused = i + 1
		if cause != nil {
			e.err = fmt.Errorf("%s: %w", e.places[i].Spell(steps), cause)
		} else {
			e.err = agent.Unsavable(e.places[i].Spell(steps), v)
		}
	}
}
