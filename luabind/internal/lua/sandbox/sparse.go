package sandbox

import lua "github.com/yuin/gopher-lua"

// hiddenBytes estimates a hidden metatable.
const hiddenBytes = 1024

// hidden marks a sparse table's metatable, as the metatable of that metatable. It holds the script's own.
type hidden struct{ metatable lua.LValue }

func (hidden) String() string       { return "hidden" }
func (hidden) Type() lua.LValueType { return lua.LTUserData }

// forwardedEvents are those that gopher-lua looks up by itself. A hidden metatable has copies of their handlers.
var forwardedEvents = [...]string{"__add", "__sub", "__mul", "__div", "__pow", "__unm", "__len", "__eq", "__lt", "__le", "__call"}

// bareSparse is the hidden metatable of every sparse table that has none of its own. It is never written.
var bareSparse = newHidden(lua.LNil)

func newHidden(metatable lua.LValue) *lua.LTable {
	mt := NewTable(0, 0)
	mt.Metatable = hidden{metatable}
	mt.RawSetString("__index", goFunction(indexSparse))
	if own, ok := metatable.(*lua.LTable); ok {
		for _, event := range forwardedEvents {
			mt.RawSetString(event, own.RawGetString(event))
		}
	}
	return mt
}

// forwardedHandlers returns the copies that a sparse table has, which its own metatable may since have dropped.
func forwardedHandlers(t *lua.LTable) []lua.LValue {
	if !isSparse(t) || t.Metatable == bareSparse {
		return nil
	}
	handlers := make([]lua.LValue, len(forwardedEvents))
	for i, event := range forwardedEvents {
		handlers[i] = t.Metatable.(*lua.LTable).RawGetString(event)
	}
	return handlers
}

func indexSparse(L *lua.LState) int {
	t, key := L.Get(1).(*lua.LTable), L.Get(2)
	value := t.RawGetH(key)
	if handler := metamethod(t, "__index"); value == lua.LNil && handler.Type() == lua.LTFunction {
		value = callForOne(L, handler, t, key)
	} else if value == lua.LNil && handler != lua.LNil {
		value = L.GetTable(handler, key)
	}
	return pushAll(L, value)
}

func hiddenOf(t *lua.LTable) (hidden, bool) {
	if mt, ok := t.Metatable.(*lua.LTable); ok {
		h, ok := mt.Metatable.(hidden)
		return h, ok
	}
	return hidden{}, false
}

func isSparse(t *lua.LTable) bool {
	_, ok := hiddenOf(t)
	return ok
}

func makeSparse(t *lua.LTable) {
	if isSparse(t) {
		return
	}
	if ArrayLen(t) == 0 {
		// Without an array, Next takes any whole key for a position and starts again.
		t.RawSetInt(1, lua.LNil)
		t.Remove(1)
	}
	hide(t, t.Metatable)
}

func hide(t *lua.LTable, metatable lua.LValue) {
	if t.Metatable = bareSparse; metatable != lua.LNil {
		t.Metatable = newHidden(metatable)
	}
}

// Metatable returns the metatable that a script gave t, or lua.LNil.
func Metatable(t *lua.LTable) lua.LValue {
	if h, ok := hiddenOf(t); ok {
		return h.metatable
	}
	return t.Metatable
}

// setMetatable gives t a metatable, or none with lua.LNil, without checks.
func setMetatable(t *lua.LTable, metatable lua.LValue) {
	if isSparse(t) {
		hide(t, metatable)
	} else {
		t.Metatable = metatable
	}
}
